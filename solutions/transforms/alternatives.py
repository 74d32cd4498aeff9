"""Right answers in other styles. Every one must earn full marks."""

import math
from itertools import combinations_with_replacement

import numpy as np

from fenshu.course import alternative


@alternative(of="phi_circle")
def circle_rows_in_lists(points):
    return [[1, a * a, b * b] for a, b in points.tolist()]


@alternative(of="phi_circle")
def circle_in_the_points_dtype(X):
    return np.insert(np.square(X), 0, 1, axis=1)


@alternative(of="predict_in_z")
def predict_in_loops(rows, weights):
    labels = []
    for i in range(len(rows)):
        score = 0
        for j in range(len(weights)):
            score += rows[i][j] * weights[j]
        labels.append(1 if score > 0 else -1)
    return labels


@alternative(of="predict_in_z")
def predict_with_exact_sums(Z, w):
    return np.array([2.0 * (math.fsum(terms) > 0) - 1 for terms in Z * w])


@alternative(of="predict_in_z")
def predict_by_mending_signs(Z, w):
    labels = np.sign(np.einsum("nd,d->n", Z.astype(np.longdouble), w)).astype(int)
    labels[labels == 0] = -1
    return labels


@alternative(of="error_rate")
def error_rate_by_counting(guesses, truth):
    return sum(1 for guess, label in zip(guesses, truth) if guess != label) / len(truth)


@alternative(of="error_rate")
def error_rate_from_correlation(predicted, y):
    return (1 - predicted @ y / y.size) / 2


@alternative(of="boundary_kind")
def kind_from_semi_axes(w):
    squared_axes = -w[0] / w[1:]
    real_axes = np.count_nonzero(squared_axes > 0)
    if real_axes < 2:
        return ["constant", "hyperbola"][real_axes]
    return "circle" if np.isclose(*np.sqrt(squared_axes)) else "ellipse"


@alternative(of="boundary_kind")
def kind_from_products(weights):
    c, a, b = weights.tolist()
    if a * c > 0 and b * c > 0:
        return "constant"
    if abs(a - b) < 1e-6:
        return "circle"
    return "ellipse" if a * b > 0 else "hyperbola"


@alternative(of="phi2")
def phi2_in_loops(X):
    Z = np.zeros((len(X), 6))
    for n in range(len(X)):
        column = 0
        for degree in range(3):
            for power in range(degree + 1):
                Z[n][column] = X[n][0] ** (degree - power) * X[n][1] ** power
                column += 1
    return Z


@alternative(of="phi2")
def phi2_in_lists(points):
    return [(1, a, b, a * a, a * b, b * b) for a, b in points.tolist()]


@alternative(of="phi2")
def phi2_from_outer_products(X):
    padded = np.insert(X, 0, 1, axis=1)
    rows, columns = np.triu_indices(3)
    return np.einsum("ni,nj->nij", padded, padded)[:, rows, columns]


@alternative(of="phi2")
def phi2_from_exponents(X):
    exponents = np.array([[0, 0], [1, 0], [0, 1], [2, 0], [1, 1], [0, 2]])
    return np.prod(X[:, None, :].astype(np.longdouble) ** exponents, axis=2)


@alternative(of="phi2")
def phi2_from_combinations(X):
    terms = [term for degree in range(3) for term in combinations_with_replacement(range(2), degree)]
    return np.array([X[:, list(term)].prod(axis=1) for term in terms]).T


@alternative(of="circle_weights")
def circle_of_unit_depth(c, r):
    return [1 - (c[0] / r) ** 2 - (c[1] / r) ** 2, 2 * c[0] / r**2, 2 * c[1] / r**2, -(r**-2), 0, -(r**-2)]


@alternative(of="circle_weights")
def circle_of_unit_length(center, radius):
    distance = np.linalg.norm(center)
    w = np.r_[(radius - distance) * (radius + distance), 2 * center, -1, 0, -1]
    return w / np.linalg.norm(w)


@alternative(of="circle_weights")
def circle_in_tiny_weights(center, radius):
    return -1e-200 * np.r_[center @ center - radius**2, -2 * center, 1, 0, 1]


@alternative(of="tilted_ellipse_weights")
def ellipse_by_matrices():
    first, second = np.array([-3, 1, 1]), np.array([-4, 1, -1])
    form = 2 * np.outer(first, first) + np.outer(second, second) - np.diag([1, 0, 0])
    return (2 * form - np.diag(np.diag(form)))[np.triu_indices(3)]


@alternative(of="tilted_ellipse_weights")
def ellipse_in_thirds():
    return (11, -6.666667, -1.333333, 1, 0.6666667, 1)


@alternative(of="tilted_ellipse_weights")
def ellipse_in_huge_weights():
    return [weight * 1e306 for weight in (33, -20, -4, 3, 2, 3)]


@alternative(of="parabola_weights")
def parabola_halved():
    return [-0.5, 0, 0.5, 1, 0, 0]


@alternative(of="parabola_weights")
def parabola_fitted_to_points():
    x1, x2 = np.random.default_rng(0).normal(size=(2, 20))
    features = np.column_stack([x1**0, x1, x2, x1**2, x1 * x2, x2**2])
    return np.linalg.lstsq(features, 2 * x1**2 + x2 - 1)[0]


@alternative(of="lift_line")
def line_in_a_list(line):
    return [*line, 0, 0, 0]


@alternative(of="lift_line")
def line_of_unit_length(w):
    return np.pad(w / np.linalg.norm(w), (0, 3))


@alternative(of="lift_line")
def line_in_huge_weights(w):
    return 1e200 * np.eye(6, 3) @ w


@alternative(of="pla")
def pla_in_loops(points, labels):
    w = [0.0] * len(points[0])
    settled = False
    while not settled:
        settled = True
        for z, label in zip(points, labels):
            if label * sum(w[j] * z[j] for j in range(len(w))) <= 0:
                w = [w[j] + label * z[j] for j in range(len(w))]
                settled = False
    return w


@alternative(of="pla")
def pla_in_random_order(Z, y):
    rng, w = np.random.default_rng(0), np.zeros(Z.shape[1])
    for _ in range(100):
        wrong = np.flatnonzero(np.sign(Z @ w) != y)
        if wrong.size:
            row = rng.choice(wrong)
            w += y[row] * Z[row]
    return w


@alternative(of="pla")
def pla_on_the_worst_row(Z, y):
    signed, w = Z * y[:, None], np.zeros(Z.shape[1])
    while (signed @ w).min() <= 0:
        w += signed[(signed @ w).argmin()]
    return w / np.linalg.norm(w)


@alternative(of="pla")
def pla_in_batches(Z, y):
    w = np.zeros(Z.shape[1])
    for _ in range(100):
        wrong = y * (Z @ w) <= 0
        w += y[wrong] @ Z[wrong]
    return w


@alternative(of="pla")
def pla_in_small_steps_without_stopping_early(Z, y):
    w = np.zeros(Z.shape[1])
    for _ in range(100):
        for z, label in zip(Z, y):
            if label * z.dot(w) <= 0:
                w += 0.1 * label * z
    return w


@alternative(of="pla")
def pla_from_a_random_start(Z, y):
    w = np.random.default_rng(0).normal(size=Z.shape[1])
    while (wrong := y * (Z @ w) <= 0).any():
        w += y[wrong][-1] * Z[wrong][-1]
    return w


@alternative(of="least_squares")
def by_inverting_the_normal_equations(Z, y):
    return np.linalg.inv(Z.T @ Z) @ Z.T @ y


@alternative(of="least_squares")
def by_pseudoinverse(features, targets):
    return list(np.linalg.pinv(features) @ targets)


@alternative(of="least_squares")
def by_qr(Z, y):
    Q, R = np.linalg.qr(Z)
    return np.linalg.solve(R, Q.T @ y)


@alternative(of="least_squares")
def by_elimination_in_loops(Z, y):
    columns = [*Z.T.tolist(), y.tolist()]
    rows = [[sum(a * b for a, b in zip(left, right)) for right in columns] for left in columns[:-1]]
    for i in range(len(rows)):
        pivot = [entry / rows[i][i] for entry in rows[i]]
        rows = [[entry - row[i] * above for entry, above in zip(row, pivot)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]

import numpy as np


def phi_circle(X):
    """Move points into the space where origin-centred circles are straight lines.

    X: (N, 2) array, float64 or int64, one point (x1, x2) per row.
       N is 1 to 500, and magnitudes are up to 1e6.

    Returns an (N, 3) array whose columns are, in this order: 1, x1², x2².

    >>> phi_circle(np.array([[2.0, -3.0]]))
    array([[1., 4., 9.]])
    """
    return np.column_stack([np.ones(len(X)), np.square(X)])


def predict_in_z(Z, w):
    """Classify transformed points with a linear rule.

    Z: (N, d) float64 array, one point per row. Use it as it is: add no column.
    w: (d,) float64 array of weights.
    N is 1 to 500, d is 1 to 50, and magnitudes are up to 1e3.

    Returns an (N,) array: +1 for each row whose inner product with w is positive,
    and -1 for every other row. A score of exactly 0 gives -1.

    >>> Z = np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 3.0]])
    >>> predict_in_z(Z, np.array([2.0, -1.0]))
    array([ 1, -1, -1])
    """
    return np.where(np.asarray(Z) @ w > 0, 1, -1)


def error_rate(predicted, y):
    """Measure how often the predictions are wrong. On training data this is E_in.

    predicted, y: (N,) int64 arrays of +1 and -1. N is 1 to 500.

    Returns one number from 0 to 1 (not a percentage): the share of positions at
    which the two arrays differ.

    >>> error_rate(np.array([1, 1, -1, -1]), np.array([1, -1, -1, -1]))
    0.25
    """
    return float(np.mean(np.asarray(predicted) != np.asarray(y)))


def boundary_kind(w):
    """Name the curve w0 + w1·x1² + w2·x2² = 0 in the (x1, x2) plane.

    w: (3,) float64 array (w0, w1, w2), the weights for phi_circle. Each has either
       sign and a magnitude of 0.1 to 100, so none is zero.

    Returns one of four strings:
      "circle"     a closed curve whose two semi-axes are exactly equal
      "ellipse"    a closed curve whose two semi-axes differ (never by mere rounding)
      "hyperbola"  an open curve with two branches
      "constant"   no boundary at all: every point of the plane gets the same label
    Which side of the curve is positive does not matter.

    >>> boundary_kind(np.array([0.6, -1.0, -2.0]))
    'ellipse'
    """
    w0, w1, w2 = w
    if np.sign(w1) != np.sign(w2):
        return "hyperbola"
    if np.sign(w0) == np.sign(w1):
        return "constant"
    return "circle" if w1 == w2 else "ellipse"


def phi2(X):
    """Move points into the space where every quadratic curve is flat.

    X: (N, 2) array, float64 or int64, one point (x1, x2) per row.
       N is 1 to 500, and magnitudes are up to 1e6.

    Returns an (N, 6) array whose columns are, in this order:
    1, x1, x2, x1², x1·x2, x2².

    >>> phi2(np.array([[2.0, 3.0]]))
    array([[1., 2., 3., 4., 6., 9.]])
    """
    x1, x2 = np.asarray(X).T
    return np.column_stack([np.ones(len(X)), x1, x2, x1**2, x1 * x2, x2**2])


def circle_weights(center, radius):
    """Find the weights for phi2 whose boundary is a given circle.

    center: (2,) float64 array, magnitudes up to 1e3.
    radius: a positive Python float, 0.1 to 1e3.

    Returns a (6,) array of weights, in the order of phi2's columns. The score must be
    positive inside the circle, zero on it and negative outside.
    Any positive multiple of a right answer is right.

    >>> w = circle_weights(np.array([1.0, 0.0]), 2.0)
    >>> np.sign(phi2(np.array([[1.0, 0.0], [3.0, 0.0], [4.0, 0.0]])) @ w)
    array([ 1.,  0., -1.])
    """
    a, b = center
    return np.array([radius**2 - a**2 - b**2, 2 * a, 2 * b, -1.0, 0.0, -1.0])


def tilted_ellipse_weights():
    """Find the weights for phi2 whose boundary is 2(x1+x2-3)² + (x1-x2-4)² = 1.

    Returns a (6,) array of weights, in the order of phi2's columns. The score must be
    positive OUTSIDE the ellipse, zero on it and negative inside.
    Any positive multiple of a right answer is right.

    >>> np.sign(phi2(np.array([[0.0, 0.0], [3.5, -0.5]])) @ tilted_ellipse_weights())
    array([ 1., -1.])
    """
    return np.array([33.0, -20.0, -4.0, 3.0, 2.0, 3.0])


def parabola_weights():
    """Find the weights for phi2 whose boundary is 2·x1² + x2 = 1.

    Returns a (6,) array of weights, in the order of phi2's columns. The score must be
    positive above the parabola (where x2 is larger), zero on it and negative below.
    Any positive multiple of a right answer is right.

    >>> np.sign(phi2(np.array([[0.0, 2.0], [0.0, 0.0]])) @ parabola_weights())
    array([ 1., -1.])
    """
    return np.array([-1.0, 0.0, 1.0, 2.0, 0.0, 0.0])


def lift_line(w):
    """Express a straight line as weights for phi2.

    w: (3,) float64 array (w0, w1, w2), which scores a point as w0 + w1·x1 + w2·x2.
       Magnitudes are up to 1e3, and w1 and w2 are not both zero.

    Returns a (6,) array of weights, in the order of phi2's columns, whose score has
    the same sign as the line's at every point of the plane.
    Any positive multiple of a right answer is right.

    >>> w = lift_line(np.array([1.0, 1.0, -2.0]))
    >>> np.sign(phi2(np.array([[3.0, 0.0], [0.0, 3.0]])) @ w)
    array([ 1., -1.])
    """
    return np.concatenate([w, np.zeros(3)])


def pla(Z, y):
    """Learn weights that separate the data, by the perceptron learning algorithm.

    Z: (N, d) float64 array, one point per row. Use its columns as they are: add none.
       N is 1 to 500, d is 1 to 50, and magnitudes are up to 1e3.
    y: (N,) int64 array of +1 and -1. The labels may all be the same.

    The data are separable, with a margin of at least a tenth of the length of Z's
    longest row, so PLA started from zero needs at most 100 updates.

    Returns a (d,) array of weights under which every row's score has the sign of its
    label. A score of exactly 0 is a mistake for either label. Any such weights are
    right.

    >>> Z, y = np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, -1])
    >>> np.sign(Z @ pla(Z, y))
    array([ 1., -1.])
    """
    Z, y = np.asarray(Z), np.asarray(y)
    w = np.zeros(Z.shape[1])
    # Far more than the contract needs, yet it ends on data that nothing separates.
    for _ in range(1000):
        mistakes = np.flatnonzero(y * (Z @ w) <= 0)
        if len(mistakes) == 0:
            break
        w += y[mistakes[0]] * Z[mistakes[0]]
    return w


def least_squares(Z, y):
    """Fit weights whose scores are as near to the targets as possible.

    Z: (N, d) float64 array, one point per row. Use its columns as they are: add none.
       d is 1 to 50, N is d to 500, and Z's condition number is under 100, so there
       is exactly one answer.
    y: (N,) float64 array of targets: labels of +1 and -1, or any other numbers.
    Magnitudes are up to 1e3.

    Returns the (d,) array of weights that minimises the sum, over the rows, of the
    squared difference between the row's score and its target.

    >>> Z = np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]])
    >>> least_squares(Z, np.array([1.0, 3.0, 5.0])).round(6)
    array([1., 2.])
    """
    return np.linalg.lstsq(Z, y)[0]


# The lesson's order: phi_circle, predict_in_z, error_rate, concept_radius, boundary_kind,
# concept_separable_in_z, concept_cannot_draw, phi2, circle_weights, tilted_ellipse_weights,
# parabola_weights, lift_line, pla, concept_why_pla_works, least_squares, concept_cubic_dimension,
# concept_tradeoff.
concept_radius = 2.5  # number
concept_separable_in_z = "C"  # one of ABCD
concept_cannot_draw = "ADE"  # several of ABCDEF
concept_why_pla_works = "A"  # one of ABCD
concept_cubic_dimension = 20  # number
concept_tradeoff = "BE"  # several of ABCDE

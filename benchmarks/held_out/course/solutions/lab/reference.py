import numpy as np


def sigmoid(z):
    """The logistic function 1 / (1 + exp(-z)) of every entry.

    z: (N, D), float or int, from -1000 to 1000; N and D are 1 to 50.
    Returns finite floats of the same shape.
    """
    return np.exp(-np.logaddexp(0, -z))


def binary_cross_entropy(y, p):
    """The mean binary cross-entropy, with natural logarithms.

    y: (N,) ints, 0 or 1. p: (N,) predicted probabilities of class 1, from 0 to 1 inclusive. N is 1 to 50.
    Clip p to [1e-7, 1 - 1e-7] first. Returns a number.
    """
    p = np.clip(p, 1e-7, 1 - 1e-7)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def covariance(X):
    """The sample covariance matrix (divide by N - 1) of the columns of X.

    X: (N, D) floats of magnitude up to 100; N is 2 to 50, D is 1 to 50. Returns shape (D, D).
    """
    centered = X - X.mean(axis=0)
    return centered.T @ centered / (len(X) - 1)


def poly_features(x, degree):
    """The matrix whose columns are x**0, x**1, ..., x**degree, with 0**0 = 1.

    x: (N,) floats from -10 to 10; N is 1 to 50. degree: an int from 0 to 8.
    Returns shape (N, degree + 1).
    """
    return x[:, None] ** np.arange(degree + 1)


def central_diff(y, h):
    """Estimate the derivative at every sample of y, whose spacing is h.

    Use central differences inside, a first-order forward difference at the start and a backward one at the end.
    y: (N,), float or int, magnitudes up to 1e3; N is 2 to 50. h: 0.01 to 10. Returns floats of shape (N,).
    """
    d = np.empty(len(y))
    d[1:-1] = (y[2:] - y[:-2]) / (2 * h)
    d[0] = (y[1] - y[0]) / h
    d[-1] = (y[-1] - y[-2]) / h
    return d


def minmax_scale(X):
    """Map each column linearly so that its minimum is 0 and its maximum 1. A constant column becomes zeros.

    X: (N, D), float or int, magnitudes up to 1e3; N and D are 1 to 50. Returns floats of shape (N, D).
    """
    low = X.min(axis=0)
    span = X.max(axis=0) - low
    return (X - low) / np.where(span == 0, 1, span)


def accuracy(scores, labels):
    """The fraction of rows whose highest score is at the true label. A tie predicts the lowest index.

    scores: (N, C) floats of magnitude up to 1e3. labels: (N,) ints from 0 to C - 1.
    N is 1 to 50, C is 2 to 10. Returns a number from 0 to 1.
    """
    return np.mean(scores.argmax(axis=1) == labels)


def ridge_loss(X, y, w, b, lam):
    """The mean squared error of the predictions X @ w + b, plus lam times the sum of the squared weights.

    The bias b is not penalised. X: (N, D), y: (N,), w: (D,) and the number b are floats from -10 to 10.
    N and D are 1 to 50; lam is 0 to 10. Returns a number.
    """
    return np.mean((X @ w + b - y) ** 2) + lam * np.sum(w**2)


def horner(coeffs, x):
    """Evaluate a polynomial at every point of x. The coefficient of the highest power comes first.

    coeffs: (K,) floats from -10 to 10; K is 1 to 8. x: (N,), float or int, from -5 to 5; N is 1 to 50.
    Returns floats of shape (N,).
    """
    value = np.zeros(len(x))
    for c in coeffs:
        value = value * x + c
    return value


def normalize_rows(X):
    """Scale each row to Euclidean length 1. A row of zeros stays zeros.

    X: (N, D), float or int, magnitudes up to 1e3; N and D are 1 to 50. Returns floats of shape (N, D).
    """
    norms = np.linalg.norm(X, axis=1, keepdims=True)
    return X / np.where(norms == 0, 1, norms)

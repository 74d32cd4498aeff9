"""The lesson's synthetic data, the same on every run."""

import numpy as np
from numpy.polynomial.legendre import legvander2d

RADIUS = 0.6**0.5
NOISE = 0.1


def island() -> tuple[np.ndarray, np.ndarray]:
    """Sixty points: +1 inside the circle of RADIUS around the origin, -1 outside."""
    points = np.random.default_rng(4).uniform(-1, 1, (400, 2))
    distance = np.hypot(*points.T)
    # The empty moat gives pla the margin that its contract promises.
    inner, outer = points[distance < 0.57][:30], points[distance > 0.94][:30]
    return np.stack([inner, outer], axis=1).reshape(-1, 2), np.tile([1, -1], 30)


def noisy_oval(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """+1 inside a tilted, off-centre ellipse; each label is then flipped with probability NOISE."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(-1, 1, (count, 2))
    foci = np.array([[-0.45, -0.5], [0.65, 0.4]])
    inside = sum(np.hypot(*(points - focus).T) for focus in foci) < 1.9
    return points, np.where(inside ^ (rng.random(count) < NOISE), 1, -1)


def polynomial_features(points: np.ndarray, degree: int) -> np.ndarray:
    """A basis of the polynomials up to `degree`; for degree 1, simply the constant and the two inputs.

    Legendre polynomials draw the same curves as plain powers and suffer far less from rounding.
    """
    total_degree = np.add.outer(np.arange(degree + 1), np.arange(degree + 1)).ravel()
    every_product = legvander2d(points[:, 1], points[:, 0], [degree, degree])
    return np.ascontiguousarray(every_product[:, total_degree <= degree])

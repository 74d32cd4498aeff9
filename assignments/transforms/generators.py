"""Draws the arguments that a shape and a range cannot describe."""

import numpy as np
from numpy.random import Generator

Arguments = tuple[np.ndarray, ...]


def signs(rng: Generator, shape: int | tuple[int, ...]) -> np.ndarray:
    return rng.choice([-1, 1], shape)


def _any_magnitude(rng: Generator, shape: int | tuple[int, ...], least: float, most: float) -> np.ndarray:
    """Each power of ten is as likely as the next. Three digits keep the numbers readable."""
    drawn = signs(rng, shape) * np.exp(rng.uniform(np.log(least), np.log(most), shape))
    return np.vectorize(lambda number: float(f"{number:.3g}"))(drawn)


def ordinary_points(rng: Generator, size: int) -> Arguments:
    """No zeros, and never as many points as coordinates: those corners belong to other groups."""
    shape = size + 2, 2
    return (signs(rng, shape) * rng.uniform(0.1, 5, shape).round(1 if size <= 3 else 9),)


def one_point(rng: Generator, size: int) -> Arguments:
    return (ordinary_points(rng, size)[0][:1],)


def points_of_mixed_magnitude(rng: Generator, size: int) -> Arguments:
    return (_any_magnitude(rng, (size + 2, 2), 1e-6, 1e6),)


def line_of_mixed_magnitude(rng: Generator) -> Arguments:
    return (_any_magnitude(rng, 3, 1e-3, 1e3),)


def tiny_line(rng: Generator) -> Arguments:
    return (_any_magnitude(rng, 3, 1e-12, 1e-9),)


def small_distant_circle(rng: Generator) -> tuple[np.ndarray, float]:
    center = signs(rng, 2) * np.minimum(rng.uniform(500, 1200, 2).round(2), 1e3)
    return center, float(rng.choice([0.1, 0.125, 0.3, 0.75]))


def tiny_scores(rng: Generator, size: int) -> Arguments:
    d = rng.integers(2, 5)
    return _any_magnitude(rng, (size + 1, d), 1e-10, 1e-8), _any_magnitude(rng, d, 1e-10, 1e-8)


def nearly_cancelling_scores(rng: Generator, size: int) -> Arguments:
    """Terms of up to a million that add up to a thousandth or so."""
    Z, w = rng.uniform(-300, 300, (size + 1, 3)), signs(rng, 3) * rng.uniform(700, 1e3, 3)
    Z[:, -1] += (_any_magnitude(rng, len(Z), 5e-4, 5e-3) - Z @ w) / w[-1]
    return Z, w


def scores_are_clear(Z: np.ndarray, w: np.ndarray) -> bool:
    """Whether no score's sign hangs on rounding."""
    exact = (Z % 1 == 0).all() and (w % 1 == 0).all()
    return bool(exact or (np.abs(Z @ w) > 1e-10 * (np.abs(Z) @ np.abs(w))).all())


def predictions(rng: Generator, size: int) -> Arguments:
    y = signs(rng, size)
    return np.where(rng.random(size) < rng.uniform(0.1, 0.9), -y, y), y


def all_right_or_all_wrong(rng: Generator, size: int) -> Arguments:
    y = signs(rng, size)
    return signs(rng, 1) * y, y


def one_side_constant(rng: Generator, size: int) -> Arguments:
    pair = signs(rng, size), np.full(size, rng.choice([-1, 1]))
    return pair if rng.random() < 0.5 else pair[::-1]


def _conic(rng: Generator, magnitudes: np.ndarray, first_sign: int | None = None) -> Arguments:
    """Signs for three magnitudes, of which the last two differ. Half of the closed curves become circles."""
    first = first_sign or rng.choice([-1, 1])
    pattern = [(1, -1, -1), (1, -1, -1), (1, -1, -1), (1, 1, 1), (1, 1, -1), (1, -1, 1)][rng.integers(6)]
    w = first * np.array(pattern) * magnitudes
    if pattern == (1, -1, -1) and rng.random() < 0.5:
        w[2] = w[1]
    return (w,)


def conic(rng: Generator, first_sign: int | None = None) -> Arguments:
    return _conic(rng, rng.choice(np.arange(1, 100), 3, replace=False) / 10, first_sign)


def extreme_conic(rng: Generator) -> Arguments:
    ends = [0.1, 0.2, 0.9, 99.0, 100.0]
    return _conic(rng, np.array([rng.choice(ends), *rng.choice(ends, 2, replace=False)]))


def nearly_round_conic(rng: Generator) -> Arguments:
    """Two weights that differ by a thousandth: far more than rounding, and too little to see."""
    pair = rng.permutation([1000, 1001]) * rng.choice([1, 2, 35, 990]) / 1e4
    return _conic(rng, np.array([rng.integers(1, 100) / 10, *pair]), first_sign=1)


def conic_of_equal_magnitudes(rng: Generator) -> Arguments:
    first, shared = rng.integers(1, 10, 2) / 2
    return (signs(rng, 3) * np.array([rng.choice([first, shared]), shared, shared]),)


def regression(rng: Generator, size: int, shape: tuple[int, int] | None = None) -> Arguments:
    d = int(rng.integers(2, 3 + size // 2))
    N, d = shape or (d + int(rng.integers(1, size + 1)), d)
    return rng.uniform(-5, 5, (N, d)).round(1), rng.uniform(-5, 5, N).round(1)


def regression_on_labels(rng: Generator, size: int) -> Arguments:
    Z, _ = regression(rng, size)
    Z[:, 0] = 1
    return Z, signs(rng, len(Z)).astype(float)


def square_regression(rng: Generator, size: int) -> Arguments:
    return regression(rng, size, (size + 1, size + 1))


def regression_on_one_column(rng: Generator, size: int) -> Arguments:
    return regression(rng, size, (size, 1))


def large_regression(rng: Generator, size: int) -> Arguments:
    return regression(rng, size, {1: (500, 3), 2: (50, 50), 3: (500, 50)}[size])


def regression_with_zeros(rng: Generator, size: int) -> Arguments:
    """Whole numbers, with rows that repeat."""
    Z, y = (np.round(array / 3) + 0.0 for array in regression(rng, size))
    rows = np.append(np.arange(len(Z)), rng.integers(len(Z), size=2))
    return Z[rows], y[rng.permutation(rows)] * (rng.random() < 0.85) + 0.0


def regression_at_extremes(rng: Generator, size: int) -> Arguments:
    Z, y = regression(rng, size)
    return Z / np.abs(Z).max() * rng.choice([1e-6, 1e-3, 1e3]), y / 5 * rng.choice([1e-3, 1e3])


def barely_conditioned_regression(rng: Generator, size: int) -> Arguments:
    Z, y = regression(rng, size)
    left, _, right = np.linalg.svd(Z, full_matrices=False)
    return (left * np.geomspace(10, 10 / rng.uniform(80, 99), len(right)) @ right).round(3), y


def is_well_conditioned(Z: np.ndarray, y: np.ndarray) -> bool:
    return bool(np.linalg.cond(Z) < 100)

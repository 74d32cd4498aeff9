"""Draws data for `pla`. Every set is built around a known separator, so its margin is certain."""

from collections.abc import Callable

import numpy as np
from generators import Arguments, signs
from numpy.random import Generator

MIN_MARGIN = 0.1
"""As a share of the longest row's length."""

_TRIES = 40


def _rotation(rng: Generator, d: int) -> np.ndarray:
    return np.linalg.qr(rng.normal(size=(d, d)))[0] * signs(rng, d)


def _labelled(rng: Generator, rows: np.ndarray) -> Arguments:
    """From rows that all belong on the positive side. Two or more rows get both labels."""
    y = signs(rng, len(rows))
    y[1:2] = -y[0]
    y = rng.permutation(y)
    return y[:, None] * rows + 0.0, y


def _positive_rows(rng: Generator, N: int, d: int) -> np.ndarray:
    """Rows up to 5 long, many of them near the boundary, with room to be rounded to two decimals."""
    heights = rng.choice([0.11, 0.13, 0.2, 0.5, 0.9], N) * rng.uniform(1, 1.05, N)
    across = rng.normal(size=(N, d - 1))
    widths = np.sqrt(1 - heights**2) * rng.uniform(0.3, 1, N)
    across *= widths[:, None] / np.linalg.norm(across, axis=1, keepdims=True).clip(1e-9)
    return (5 * np.column_stack([heights, across]) @ _rotation(rng, d)).round(2)


def _beyond_regression(draw: Callable[[], Arguments]) -> Arguments:
    """Prefers data that a least-squares fit gets wrong, which most separable data are not."""
    for _ in range(_TRIES):
        Z, y = draw()
        N, d = Z.shape
        if not 1 < d < N or (y * (Z @ np.linalg.lstsq(Z, y)[0])).min() < -0.01:
            break
    return Z, y


def typical(rng: Generator, size: int) -> Arguments:
    d = 2 + int(rng.integers(1 + size // 4))
    return _beyond_regression(lambda: _labelled(rng, _positive_rows(rng, max(size + 2, d + 1), d)))


def large(rng: Generator, size: int) -> Arguments:
    N, d = {1: (8, 50), 2: (500, 5), 3: (500, 50)}[size]
    rows = _positive_rows(rng, N, d)
    # Easy rows first, so that the last ones cannot be skipped.
    easiest_first = np.argsort(-rows @ rows.mean(axis=0))
    return _labelled(rng, rows[easiest_first])


def few_rows_or_columns(rng: Generator, size: int) -> Arguments:
    shapes = [(1, size), (size, 1), (size + 1, size + 1), (3, 2)]
    N, d = shapes[rng.integers(len(shapes))]
    return _beyond_regression(lambda: _labelled(rng, _positive_rows(rng, N, d)))


def one_label(rng: Generator, size: int) -> Arguments:
    Z, y = typical(rng, size)
    label = rng.choice([-1, 1])
    return label * y[:, None] * Z + 0.0, np.full(len(y), label)


def extreme(rng: Generator, size: int) -> Arguments:
    Z, y = typical(rng, size)
    return Z / np.abs(Z).max() * rng.choice([0.2, 1e3]), y


def with_constant_column(rng: Generator, size: int) -> Arguments:
    """Points on both sides of a line that misses the origin."""

    def draw() -> Arguments:
        Z = np.column_stack([np.ones(200), rng.uniform(-2, 2, (200, 2)).round(2)])
        w = np.array([rng.choice([-1, 1]), *rng.normal(size=2)])
        scores = Z @ w / np.linalg.norm(w)
        kept = np.flatnonzero(np.abs(scores) >= 3 * MIN_MARGIN)[: size + 3]
        return Z[kept], np.where(scores[kept] > 0, 1, -1)

    return _beyond_regression(draw)


def on_the_axes(rng: Generator, size: int) -> Arguments:
    """Rows at right angles, so scores of exactly 0 arise, and stay exact under any learning rate."""
    d = 2 + size // 3
    axes = rng.permutation(np.append(np.arange(d), rng.integers(d, size=size - 1)))
    rows = (np.eye(d) * signs(rng, d))[axes] * rng.integers(1, 4, (len(axes), 1))
    return _labelled(rng, rows)


def slow(rng: Generator, size: int) -> Arguments:
    """Data that take 45 to 75 updates in any order.

    Two rows point nearly opposite ways, so the weights zigzag between them. Each further row stands
    just over a right angle from all the others, so it needs an update of its own.
    """
    further = size - 2
    # The separator (1 / height, 0, 1, 1, ...) scores every row 1, and its squared length is 97.
    height = (97 - further) ** -0.5
    width = np.sqrt(1 - height**2)
    rows = np.eye(size)
    rows[:2, :2] = [[height, width], [height, rng.uniform(2.1, 2.3) * height**2 - width]]
    return _labelled(rng, rng.permutation(5 * (rows - 1e-4) @ _rotation(rng, size)))

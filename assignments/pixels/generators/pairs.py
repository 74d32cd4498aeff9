"""Two images, for `l1_distance` and `l2_distance`."""

import numpy as np

from .common import FULL, Arguments, Rng, between, one_of, unequal_lengths, uniform

MOST = 10**6


def _any_shape(rng: Rng, size: int) -> tuple[int, ...]:
    return tuple(between(rng, 1, 2 + size // 4) for _ in range(between(rng, 1, 4)))


def _whole(rng: Rng, shape: tuple[int, ...]) -> Arguments:
    """Values that survive any signed cast, so that a slip with dtypes costs only its own groups."""
    return tuple(rng.integers(0, 20, (2, *shape)).astype(one_of(rng, np.int64, np.float64)))


def vectors(rng: Rng, size: int) -> Arguments:
    return _whole(rng, (size + 1,))


def grey(rng: Rng, size: int) -> Arguments:
    height, width = unequal_lengths(rng, size, 2)
    return _whole(rng, (height, one_of(rng, height, width)))


def colour(rng: Rng, size: int) -> Arguments:
    return _whole(rng, tuple(between(rng, 2, 2 + size // 4) for _ in range(one_of(rng, 3, 4))))


def single_rows(rng: Rng, size: int) -> Arguments:
    return _whole(rng, one_of(rng, (1,), (1, 1), (1, 1, 1, 1), (1, size + 1), (size + 1, 1), (2, 1, size)))


def large(rng: Rng, size: int) -> Arguments:
    return _whole(rng, (32, 32, 3) if size == FULL else one_of(rng, (1025,), (28, 28), (2, 9, 8, 4)))


def unsigned(rng: Rng, size: int) -> Arguments:
    if size == FULL:
        # The greatest total there is, which no 16-bit sum can hold.
        a = rng.choice(np.array([0, 255], np.uint8), (32, 32, 3))
        return a, 255 - a
    return tuple(rng.integers(0, 256, (2, *_any_shape(rng, size)), np.uint8))


def fractions(rng: Rng, size: int) -> Arguments:
    return tuple(uniform(rng, size, one_of(rng, 1, 9), (2, size + 1)))


def huge(rng: Rng, size: int) -> Arguments:
    dtype = one_of(rng, np.int64, np.float64)
    if size == FULL:
        a = rng.choice([-MOST, MOST], 3072)
        return a, -a
    return tuple(rng.integers(-MOST, MOST, (2, size + 1), endpoint=True).astype(dtype))


def close(rng: Rng, size: int) -> Arguments:
    """Distances that are tiny, or tiny beside the values. Even a² - 2ab + b² keeps enough digits."""
    shape = (2, size + 1)
    tiny = rng.integers(-99, 100, shape) / one_of(rng, 1e6, 1e8, 1e9)
    beyond_float32 = (rng.uniform(0.5, 0.99) * MOST + rng.uniform(0, 2000, shape)).round(2)
    exact = MOST - rng.integers(0, 9, shape) / 4
    return tuple((tiny, beyond_float32, exact)[size % 3])


def repeats(rng: Rng, size: int) -> Arguments:
    a, b = rng.integers(-2, 3, (2, size + 2)).astype(one_of(rng, np.int64, np.float64))
    return one_of(rng, (a, b), (a, b), (a, a), (a, 0 * a + 0), (0 * a + 0, b), (a, a[::-1]), (a, 0 - a))


def mixed(rng: Rng, size: int) -> Arguments:
    shape = (2, *_any_shape(rng, size))
    if size == FULL:
        return tuple(rng.uniform(-MOST, MOST, (2, 4, 16, 16, 3)))
    floats = rng.uniform(-1, 1, shape) * one_of(rng, 1e-4, 1, 255, MOST)
    return tuple(one_of(rng, floats, floats, rng.integers(-MOST, MOST, shape)))

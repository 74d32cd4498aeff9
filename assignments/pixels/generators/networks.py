"""Arrays for `relu`, and inputs with layers for `mlp_forward` and `collapse_linear`."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from .common import FULL, READABLE, Arguments, Rng, between, one_of, unequal_lengths

Layers = list[tuple[np.ndarray, np.ndarray]]


def any_rank(rng: Rng, size: int) -> Arguments:
    shape = [between(rng, 1, 2 + size // 6) for _ in range(one_of(rng, 1, 1, 3, 4, 5))]
    return (rng.uniform(-5, 5, shape).round(1) + 0.0,)


def _values(rng: Rng, size: int, *shape: int) -> np.ndarray:
    if size <= READABLE:
        return rng.choice([-2, -1, -0.5, 0.5, 1, 2, 3], shape)
    return rng.uniform(-2, 2, shape)


def _network(rng: Rng, size: int, rows: int, widths: list[int]) -> tuple[np.ndarray, Layers]:
    layers = [(_values(rng, size, out, in_), _values(rng, size, out)) for in_, out in pairwise(widths)]
    return _values(rng, size, rows, widths[0]), layers


def _of_depth(rng: Rng, size: int, depth: int) -> tuple[np.ndarray, Layers]:
    """No layer is square, so a transposed one cannot hide."""
    widths = unequal_lengths(rng, min(size, 5), 2)
    while len(widths) <= depth:
        widths.append(one_of(rng, *(width for width in range(2, 4 + size // 3) if width != widths[-1])))
    return _network(rng, size, between(rng, 2, 2 + size // 3), widths)


def typical(rng: Rng, size: int) -> Arguments:
    return _of_depth(rng, size, between(rng, 2, min(4, size + 1)))


def every_depth(rng: Rng, size: int) -> Arguments:
    return _of_depth(rng, size, 6 if size == FULL else one_of(rng, 1, 1, 1, 5, 6))


def size_one(rng: Rng, size: int) -> Arguments:
    lengths = [one_of(rng, 1, 2, 3) for _ in range(between(rng, 4, 5))]
    lengths[one_of(rng, 0, 0, 1, 2, -1, -1)] = 1
    return _network(rng, size, lengths[0], lengths[1:])


def square(rng: Rng, size: int) -> Arguments:
    width = 2 + size // 3
    return _network(rng, size, one_of(rng, width, width + 1), [width] * between(rng, 3, 4))


def large(rng: Rng, size: int) -> Arguments:
    return _network(rng, FULL, *((50, [50] * 7) if size == FULL else (3, [7, 50, 9, 2])))


def repeats(rng: Rng, size: int) -> Arguments:
    """Zeros, dead units, and a last layer that equals an earlier one."""
    width = 2 + size // 4
    X, *weights = rng.integers(-2, 3, (3, width, width)) * 1.0
    first, second = ((W, rng.integers(-1, 2, width) * 1.0) for W in weights)
    dead, unbiased = (np.zeros((width, width)), -np.ones(width)), (weights[0], np.zeros(width))
    options = [first, first], [first, second, first], [dead, second], [unbiased, second]
    return one_of(rng, X, X, X, np.zeros_like(X)), one_of(rng, *options)


def extremes(rng: Rng, size: int) -> Arguments:
    X, layers = _of_depth(rng, size, 6 if size == FULL else between(rng, 1, 3))
    # `_values` stays within 3, so these reach the greatest magnitudes once clipped.
    scales = (6e3, 600, 600), (6e3, 1, 1), (1e-6, 30, 1e-6), (1e-4, 1, 1e-5)
    inputs, weights, biases = scales[size % 4]
    scaled = [(np.clip(W * weights, -1e3, 1e3), np.clip(b * biases, -1e3, 1e3)) for W, b in layers]
    return np.clip(X * inputs, -1e4, 1e4), scaled


def cancelling(rng: Rng, size: int) -> Arguments:
    """Large inputs with a small difference, which float32 loses."""
    X, layers = _of_depth(rng, size, 2)
    W, b = layers[0]
    W = (2 * W).round()
    W[:, -1] -= W.sum(axis=1)
    return (9990 + X + rng.uniform(0, 1, X.shape)).round(2), [(W, b), layers[1]]


def layers_of(draw: Callable[[Rng, int], Arguments]) -> Callable[[Rng, int], Arguments]:
    return lambda rng, size: draw(rng, size)[1:]

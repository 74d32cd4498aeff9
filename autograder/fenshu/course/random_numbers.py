"""Draws an array's numbers: typical ones, ties or extremes."""

from math import ceil, floor
from typing import Any

import numpy as np

_TYPICAL_SPAN = 10


def within(dtype: np.dtype[Any], low: float, high: float) -> tuple[float, float]:
    """Narrows a range to the numbers that the dtype can hold."""
    if dtype.kind in "fc":
        return low, high
    lowest, highest = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return max(ceil(low), lowest), min(floor(high), highest)


def _around_zero(low: float, high: float, span: float) -> tuple[float, float]:
    """Gives the part of the range, at most `span` wide, that lies nearest to zero."""
    start = max(low, min(-span / 2, high - span))
    return start, min(high, start + span)


def numbers(
    rng: np.random.Generator,
    shape: tuple[int, ...],
    low: float,
    high: float,
    dtype: np.dtype[Any],
    values: str,
    readable: bool,
) -> np.ndarray:
    """`values` is typical, any, ties or extremes. `readable` rounds floats to about two digits of their range."""
    if dtype.kind == "c":
        real, imaginary = (
            numbers(rng, shape, low, high, np.dtype(float), values, readable) for _ in range(2)
        )
        return np.asarray(real + 1j * imaginary).astype(dtype)
    bounds = low, high
    if values == "ties":
        low, high = _around_zero(low, high, 2 if low >= 0 else 4)
        few = np.arange(ceil(low), floor(high) + 1)
        return np.asarray(rng.choice(few if few.size else [low, high], shape)).astype(dtype)
    if values == "typical":
        low, high = _around_zero(low, high, _TYPICAL_SPAN if dtype.kind == "f" else 2 * _TYPICAL_SPAN)
    elif values == "extremes":
        reach = (high - low) / 10
        tiny = _around_zero(low, high, 0.002) if dtype.kind == "f" else bounds
        low, high = [bounds, bounds, (low, low + reach), (high - reach, high), tiny][rng.integers(5)]
    if dtype.kind == "f":
        drawn = np.asarray(rng.uniform(low, high, shape))
        if readable and high > low:
            drawn = np.asarray(np.clip(drawn.round(2 - ceil(np.log10(high - low))), *bounds) + 0.0)
    else:
        drawn = np.asarray(rng.integers(ceil(low), floor(high), shape, endpoint=True))
    # Some of the extreme cases hold the very bounds, which a uniform draw would never reach.
    if values == "extremes" and rng.random() < 0.4 and drawn.size:
        drawn.flat[rng.integers(drawn.size)] = low if low == bounds[0] or high != bounds[1] else high
        if (low, high) == bounds:
            drawn.flat[rng.integers(drawn.size)] = high
    return drawn.astype(dtype)

"""What the generators share."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

Rng = np.random.Generator
Arguments = tuple[Any, ...]
T = TypeVar("T")

READABLE = 3
"""Up to this `size`, numbers are short enough to work through by hand."""
FULL = 12
"""The greatest `size`. A group gets it once, so its costliest case goes there."""


def one_of(rng: Rng, *options: T) -> T:
    return options[rng.integers(len(options))]


def between(rng: Rng, least: int, most: int) -> int:
    return int(rng.integers(least, most, endpoint=True))


def unequal_lengths(rng: Rng, size: int, count: int) -> list[int]:
    """All different and above 1, so that a swapped axis shows and a squeezed one does not."""
    return (2 + rng.permutation(max(size, count))[:count]).tolist()


def uniform(rng: Rng, size: int, reach: float, shape: Sequence[int]) -> np.ndarray:
    values = rng.uniform(-reach, reach, shape)
    return values.round(1) + 0.0 if size <= READABLE else values

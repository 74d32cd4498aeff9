"""CIFAR-10 in memory, whichever format it came from."""

from dataclasses import dataclass

import numpy as np

SIDE = 32


class CifarError(Exception):
    """The data could not be fetched or read. The message says what to do."""


@dataclass(frozen=True)
class Split:
    images: np.ndarray  # (N, 32, 32, 3) uint8
    labels: np.ndarray  # (N,) int64, indices into Cifar.classes


@dataclass(frozen=True)
class Cifar:
    train: Split
    test: Split
    classes: tuple[str, ...]


def evenly_spaced(total: int, wanted: int | None) -> np.ndarray:
    """Indices of a subset. Spacing them keeps every class in it when the images are sorted by class."""
    count = total if wanted is None else min(wanted, total)
    return np.arange(count) * total // count

"""The batch files of the official archives, in their binary and Python versions."""

import io
import pickle
from collections.abc import Mapping
from typing import Any

import numpy as np

from .dataset import SIDE, Cifar, CifarError, Split, evenly_spaced

CLASSES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
TRAIN = tuple(f"data_batch_{number}" for number in range(1, 6))
TEST = ("test_batch",)
FILE_NAMES = {name + suffix for name in TRAIN + TEST for suffix in ("", ".bin")}
_VALUES = 3 * SIDE * SIDE


def from_batches(files: Mapping[str, bytes], train: int | None, test: int | None) -> Cifar:
    return Cifar(_split(files, TRAIN, train), _split(files, TEST, test), CLASSES)


def _split(files: Mapping[str, bytes], names: tuple[str, ...], wanted: int | None) -> Split:
    records = np.concatenate([_records(files, name) for name in names])
    records = records[evenly_spaced(len(records), wanted)]
    planes = records[:, 1:].reshape(-1, 3, SIDE, SIDE)
    return Split(np.ascontiguousarray(planes.transpose(0, 2, 3, 1)), records[:, 0].astype(np.int64))


def _records(files: Mapping[str, bytes], name: str) -> np.ndarray:
    """One row per image: its label, then its red, green and blue planes."""
    if name + ".bin" in files:
        name, parse = name + ".bin", _parse_binary
    elif name in files:
        parse = _parse_pickle
    else:
        raise CifarError(f"The batch {name} is missing. Download the archive again.")
    try:
        records = parse(files[name])
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise CifarError(f"{name} is not a CIFAR-10 batch: {error}") from error
    if not len(records) or records[:, 0].max() >= len(CLASSES):
        raise CifarError(f"{name} is not a CIFAR-10 batch: it must hold images labelled 0 to 9.")
    return records


def _parse_binary(content: bytes) -> np.ndarray:
    return np.frombuffer(content, np.uint8).reshape(-1, 1 + _VALUES)


def _parse_pickle(content: bytes) -> np.ndarray:
    batch = _InertUnpickler(io.BytesIO(content), encoding="bytes").load()
    pixels = np.frombuffer(batch[b"data"].state[-1], np.uint8).reshape(-1, _VALUES)
    return np.column_stack([np.array(batch[b"labels"], np.uint8), pixels])


class _StandIn:
    """Takes the place of a pickled NumPy object, and only keeps its state."""

    def __init__(self, *arguments: object) -> None:
        self.state: Any = None

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _InertUnpickler(pickle.Unpickler):
    """Imports and calls nothing that the file names."""

    _EXPECTED = {("numpy.core.multiarray", "_reconstruct"), ("numpy", "ndarray"), ("numpy", "dtype")}

    def find_class(self, module: str, name: str) -> type:
        if (module, name) not in self._EXPECTED:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which the official files do not")
        return _StandIn

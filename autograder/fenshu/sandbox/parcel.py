"""Cases on their way to a worker. Pickle is three times as quick as the codec, and safe in this direction."""

import io
import pickle
from collections.abc import Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.checks import Case


class Parcel(NamedTuple):
    outline: bytes
    numbers: bytes
    """The data of every array, which the worker uses where it arrives."""


def pack(cases: Sequence[Case]) -> Parcel:
    """Each case's layout and arguments, and never what is expected."""
    outline, numbers, out_of_band = io.BytesIO(), bytearray(), pickle.PickleBuffer(bytearray())

    class Packer(pickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            if type(value) is not np.ndarray:
                return NotImplemented
            offset = len(numbers)
            numbers.extend(value.tobytes() + bytes(-value.nbytes % 16))
            return np.ndarray, (value.shape, value.dtype, out_of_band, offset)

    Packer(outline, 5, buffer_callback=lambda _: False).dump(
        [(case.layout, case.arguments) for case in cases]
    )
    return Parcel(outline.getvalue(), bytes(numbers))


def unpack(outline: bytes, numbers: bytearray) -> list[tuple[str, tuple[Any, ...]]]:
    cases: list[tuple[str, tuple[Any, ...]]] = pickle.loads(outline, buffers=repeat(numbers))
    return cases

"""Cases on their way to a worker. Pickle is three times as quick as the codec, and safe in this direction."""

import io
import pickle
from collections.abc import Sequence
from itertools import chain, repeat
from operator import attrgetter, is_
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.calling import laid_out
from fenshu_student.checks import Case

_shape = attrgetter("shape")


class Parcel(NamedTuple):
    outline: bytes
    numbers: bytes
    """The data of every array."""


def pack(cases: Sequence[Case]) -> Parcel:
    """Each case's arguments, and never what is expected."""
    outline, numbers, out_of_band = io.BytesIO(), bytearray(), pickle.PickleBuffer(bytearray())

    class Packer(pickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            if type(value) is not np.ndarray:
                return NotImplemented
            offset, whole = len(numbers), value if value.base is None else value.base
            numbers.extend(whole.tobytes("A") + bytes(-whole.nbytes % 16))
            return np.ndarray, (value.shape, value.dtype, out_of_band, offset, value.strides)

    calls = [laid_out(case.arguments, case.layout) for case in cases]
    arrays: list[Any] = []
    containers: list[Any] = []
    pending = [*chain.from_iterable(calls)]
    for part in pending:
        if isinstance(part, np.ndarray):
            arrays.append(part)
        elif isinstance(part, list | dict | tuple):
            containers += [part] * (not isinstance(part, tuple))
            pending += part.values() if isinstance(part, dict) else part
    Packer(outline, 5, buffer_callback=lambda _: False).dump((calls, arrays, containers))
    return Parcel(outline.getvalue(), bytes(numbers))


class Unpacked:
    """Writable arguments, which can tell in one step whether any of them was changed."""

    def __init__(self, outline: bytes, numbers: bytearray) -> None:
        self._original, self._numbers = numbers, bytearray(numbers)
        self.calls: list[tuple[Any, ...]]
        self.calls, self._arrays, self._containers = pickle.loads(outline, buffers=repeat(self._numbers))
        self._shapes, self._members = self._structure()

    def is_unchanged(self) -> bool:
        shapes, members = self._structure()
        same_members = len(members) == len(self._members) and all(map(is_, members, self._members))
        return same_members and shapes == self._shapes and self._numbers == self._original

    def _structure(self) -> tuple[list[Any], list[Any]]:
        contents = ([*each, *each.values()] if type(each) is dict else each for each in self._containers)
        return [*map(_shape, self._arrays), *map(len, self._containers)], [*chain.from_iterable(contents)]

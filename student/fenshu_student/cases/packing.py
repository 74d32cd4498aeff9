"""Packs cases for a worker, which never gets what they expect.

Only the trusted side writes these bytes, so they can be a pickle, which a worker reads five times as fast.
"""

import io
from collections.abc import Sequence
from pickle import Pickler, loads
from typing import Any

from numpy import ndarray

from fenshu_student.cases.case import Case

# Every Python that a worker may run on reads this one.
_PROTOCOL = 5


def pack_cases(cases: Sequence[Case]) -> bytes:
    """Their arguments must be values as the codec gives them."""
    packed = io.BytesIO()
    pickler = Pickler(packed, _PROTOCOL)
    # NumPy's own pickles name modules that differ between its versions.
    pickler.dispatch_table = {ndarray: lambda each: (_array, (each.shape, each.dtype.str, each.tobytes()))}
    pickler.dump([(case.arguments, case.layout, case.use, case.is_traced, case.trying) for case in cases])
    return packed.getvalue()


def unpack_cases(data: bytearray) -> list[tuple[Any, ...]]:
    cases: list[tuple[Any, ...]] = loads(data)
    return cases


def _array(shape: tuple[int, ...], dtype: str, data: bytes) -> ndarray:
    return ndarray(shape, dtype, data)

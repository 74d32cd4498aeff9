"""Packs what the trusted side tells a worker. That is a pickle, which is quick to read.

Nothing that a worker writes is ever unpacked here: it goes through the codec.
"""

import io
from collections.abc import Sequence
from pickle import Pickler, loads
from typing import Any

from numpy import ndarray

from fenshu_student.cases.case import Case

# Every Python that a worker may run on reads this one.
_PROTOCOL = 5
# NumPy's own pickles name modules that differ between its versions.
_PACKERS: dict[type, Any] = {
    ndarray: lambda array: (ndarray, (array.shape, array.dtype.str, array.tobytes()))
}


def pack_for_worker(value: Any) -> bytes:
    """The value may hold our own records, and values as the codec gives them."""
    packed = io.BytesIO()
    pickler = Pickler(packed, _PROTOCOL)
    pickler.dispatch_table = _PACKERS
    pickler.dump(value)
    return packed.getvalue()


def pack_cases(cases: Sequence[Case]) -> bytes:
    """A worker never gets what a case expects."""
    return pack_for_worker(
        [(case.arguments, case.layout, case.use, case.is_traced, case.edited_run) for case in cases]
    )


def unpack_in_worker(data: bytearray) -> Any:
    return loads(data)

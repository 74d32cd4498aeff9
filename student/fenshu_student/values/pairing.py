"""Pairs things whose order does not count."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, TypeVar

from numpy import ndarray

from fenshu_student.values.strings import writable

_Item = TypeVar("_Item")
# Sorting pairs nearly all of them. Only numbers on the edge of a rounding are left to search among.
_MAX_SEARCHED = 300


def unmatched(
    got: Sequence[_Item],
    want: Sequence[_Item],
    key: Callable[[_Item], Any],
    same: Callable[[_Item, _Item], bool],
) -> tuple[list[_Item], list[_Item]]:
    """Pairs off equal items of two equally long lists. Gives the spare items, and the first missing one."""
    pairs = [pair for pair in zip(sorted(got, key=key), sorted(want, key=key)) if not same(*pair)]
    spare, missing = [pair[0] for pair in pairs], []
    for _, wanted in pairs:
        found = next((at for at, item in enumerate(spare[:_MAX_SEARCHED]) if same(item, wanted)), None)
        if found is None:
            missing.append(wanted)
            break
        del spare[found]
    return spare, missing


def sort_key(value: Any) -> Any:
    """Gives a key that orders any plain values, and is the same for numbers that nearly agree."""
    if isinstance(value, tuple | list | ndarray) and getattr(value, "ndim", True):
        return 2, [*map(sort_key, value)]
    if isinstance(value, Real) and value == value:
        return 0, value if isinstance(value, int) and abs(value) > 10**15 else float(f"{value:.6g}")
    return 1, "" if value is None or value != value else str(writable(value))

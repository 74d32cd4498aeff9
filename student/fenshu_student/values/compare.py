"""Compares an answer with the expected value: by type, then shape, then value."""

from dataclasses import replace
from itertools import repeat
from typing import Any

from numpy import float64, ndarray

from fenshu_student.values.pairing import sort_key, unmatched
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.types import type_of
from fenshu_student.values.value_type import Difference
from fenshu_student.values.walk import flattened


def difference(got: Any, want: Any, tolerance: Tolerance | None) -> Difference | None:
    """Finds the first difference between two decoded values. With no tolerance, any finite number will do."""
    if tolerance and _is_plainly_close(got, want, tolerance):
        return None
    return _difference(*side_by_side(got, want), tolerance)


def _is_plainly_close(got: Any, want: Any, tolerance: Tolerance) -> bool:
    """Quickly accepts floats, float arrays and tuples of them. False means that the full comparison decides."""
    kind = type(want)
    if kind is tuple and type(got) in (list, tuple):
        return len(got) == len(want) and all(map(_is_plainly_close, got, want, repeat(tolerance)))
    if type(got) is not kind:
        return False
    if kind is ndarray and got.shape == want.shape and got.dtype == want.dtype == float64:
        return bool(tolerance.close(got, want).all())
    return kind is float and tolerance.accepts(got, want)


def difference_in_any_order(got: Any, want: Any, tolerance: Tolerance) -> Difference | None:
    """Finds the first difference in a sequence whose items may come in any order."""
    got_items, want_items = _items(got), _items(want)
    if got_items is None or want_items is None:
        return difference(got, want, tolerance)
    if len(got_items) != len(want_items):
        return Difference("other_length", len(got_items), len(want_items))
    spare, missing = unmatched(
        got_items, want_items, sort_key, lambda a, b: difference(a, b, tolerance) is None
    )
    return Difference("lacks_item", spare[0], missing[0]) if missing else None


def _items(value: Any) -> list[Any] | None:
    value = type_of(value).plain(value)
    if isinstance(value, ndarray) and value.ndim:
        return list(value.tolist())
    if isinstance(value, list | tuple):
        return [item.tolist() if isinstance(item, ndarray) else item for item in value]
    return None


def side_by_side(got: Any, want: Any) -> tuple[Any, Any]:
    """Gives both in comparable form, with arrays and sequences in `got` where `want` has them."""
    want = comparable(want)
    return _arranged(comparable(got), want), want


def numbers_side_by_side(got: Any, want: Any) -> tuple[ndarray, ndarray] | None:
    """Gives all the numbers of both as floats, if each has its counterpart in the other."""
    (outline, numbers), (wanted_outline, wanted) = (
        flattened(rounded(side)) for side in side_by_side(got, want)
    )
    # Tables of one outline differ in their count of numbers if a column holds text.
    return (numbers, wanted) if outline == wanted_outline and numbers.size == wanted.size else None


def comparable(value: Any) -> Any:
    return type_of(value).comparable(value, comparable)


def rounded(value: Any) -> Any:
    """Gives a comparable value with arrays of floats for all its numbers, as judges and diagnoses take it."""
    return type_of(value).rounded(value, rounded)


def _arranged(got: Any, want: Any) -> Any:
    kind = type_of(want)
    if type_of(got) is not kind and (plain := type_of(got).plain(got)) is not got:
        got = comparable(plain)
    got = kind.arranged(got, want)
    wanted = kind.parts(want)
    if not wanted or type_of(got) is not kind or (parts := kind.parts(got)).keys() != wanted.keys():
        return got
    keys = iter(wanted)
    return kind.mapped(want, lambda part: _arranged(parts[next(keys)], part))


def _difference(got: Any, want: Any, tolerance: Tolerance | None) -> Difference | None:
    kind = type_of(want)
    if type_of(got) is not kind:
        return Difference("type", got, want)
    if found := kind.difference(got, want, tolerance):
        return found
    parts = kind.parts(got)
    for key, wanted in kind.parts(want).items():
        if found := _difference(parts[key], wanted, tolerance):
            return replace(found, place=f"[{key!r}]{found.place}")
    return None

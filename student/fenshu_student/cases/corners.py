"""Finds a case's corners, such as an empty list or a tie, to choose cases and to say when an answer fails."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from typing import Any

import numpy as np

from fenshu_student.cases.case import Case
from fenshu_student.values.walk import every_part, flattened

Corner = tuple[str, ...]
"""A corner is its kind, followed by the parameters that it is about."""

_LARGE, _TINY, _MAX_COMPARED = 100, 0.01, 200


def corners_of(case: Case, parameters: Sequence[str]) -> set[Corner]:
    named = dict(zip(parameters, case.arguments))
    found: set[Corner] = {("given" if name in named else "left_out", name) for name in parameters}
    found |= {
        (kind, name) for name, value in named.items() for kind in (*_of_shape(value), *_of_values(value))
    }
    for (name, value), (other, items) in permutations(named.items(), 2):
        if isinstance(value, int | float | str) and _length(items) is not None:
            found |= {(kind, name, other) for kind in _of_pair(value, items)}
    if case.layout != "C":
        found.add(("strided",))
    return found


def _length(value: Any) -> int | None:
    items = getattr(value, "labels", value)
    if isinstance(items, list | tuple | str | dict) or getattr(items, "ndim", False):
        return len(items)
    return None


def _of_shape(value: Any) -> Iterator[str]:
    if (length := _length(value)) is not None:
        yield {0: "empty", 1: "single"}.get(length, "several")
        yield f"of_{min(length, 4)}"
    if isinstance(value, list | tuple):
        yield type(value).__name__
    if isinstance(value, np.ndarray) and value.ndim:
        yield "one_axis" if value.ndim == 1 else "many_axes"
        yield "floats" if value.dtype.kind in "fc" else "integers"
        if value.dtype.kind == "u":
            yield "unsigned"
        if value.ndim > 2:
            yield "three_axes"
        if value.ndim > 1:
            yield "square" if len(set(value.shape)) < value.ndim else "oblong"
            if 1 in value.shape:
                yield "axis_of_one"


def _of_values(value: Any) -> Iterator[str]:
    numbers = flattened(value)[1]
    if numbers.size:
        low, high = numbers.min(), numbers.max()
        holds = {
            "negative": low < 0,
            "all_negative": high < 0 and numbers.size > 1,
            "zero": not numbers.all(),
            "large": max(high, -low) > _LARGE,
            "tiny": 0 < max(high, -low) < _TINY,
            "ties": numbers.size <= _MAX_COMPARED**2 and len(np.unique(numbers)) < numbers.size,
            "all_equal": numbers.size > 1 and low == high,
            "rising": low < high and (np.diff(numbers) >= 0).all(),
            "falling": low < high and (np.diff(numbers) <= 0).all(),
            "fraction": isinstance(value, float) and value % 1 != 0,
            "over_one": isinstance(value, int | float) and value > 1,
        }
        yield from (kind for kind, is_so in holds.items() if is_so)
    if isinstance(value, list | tuple | str) and len(value) <= _MAX_COMPARED:
        texts = [*map(repr, value)]
        if len(set(texts)) < len(texts):
            yield "ties"
        if any(a == b for a, b in zip(texts, texts[1:])):
            yield "neighbours"
        if any(texts.count(text) > 2 for text in texts):
            yield "thrice"


def _of_pair(value: Any, items: Any) -> Iterator[str]:
    if value == _length(items):
        yield "length"
    if not isinstance(items, list | tuple | str) or len(items) > _MAX_COMPARED:
        return
    leaves = [part for part in every_part([*items]) if isinstance(part, int | float | str)]
    count = leaves.count(value)
    yield "within" if count else "absent"
    if leaves:
        holds = {"repeated": count > 1, "first": value == leaves[0], "last": value == leaves[-1]}
        with suppress(TypeError):  # Words and numbers have no order.
            holds |= {"above": value > max(leaves), "below": value < min(leaves)}
        yield from (kind for kind, is_so in holds.items() if is_so)

"""What is special about a case, such as an empty list or a tie. It chooses cases, and says when an answer fails."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from typing import Any

import numpy as np

from fenshu_student.cases.case import Case
from fenshu_student.values.walk import every_part, flattened

Corner = tuple[str, ...]
"""Its kind, and the parameters that it is about."""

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
    return found | ({("strided",)} if case.layout != "C" else set())


def _length(value: Any) -> int | None:
    items = getattr(value, "labels", value)
    return (
        len(items) if isinstance(items, list | tuple | str | dict) or getattr(items, "ndim", False) else None
    )


def _of_shape(value: Any) -> Iterator[str]:
    if (length := _length(value)) is not None:
        yield "empty" if length == 0 else "single" if length == 1 else "several"
        yield f"of_{min(length, 4)}"
    if isinstance(value, list | tuple):
        yield type(value).__name__
    if isinstance(value, np.ndarray) and value.ndim:
        yield "one_axis" if value.ndim == 1 else "many_axes"
        yield "floats" if value.dtype.kind in "fc" else "integers"
        yield from ["unsigned"] * (value.dtype.kind == "u") + ["three_axes"] * (value.ndim > 2)
        if value.ndim > 1:
            yield "square" if len(set(value.shape)) < value.ndim else "oblong"
            yield from ["axis_of_one"] * (1 in value.shape)


def _of_values(value: Any) -> Iterator[str]:
    numbers = flattened(value)[1]
    if numbers.size:
        least, most = numbers.min(), numbers.max()
        holds = {
            "negative": least < 0,
            "all_negative": most < 0 and numbers.size > 1,
            "zero": not numbers.all(),
            "large": max(most, -least) > _LARGE,
            "tiny": 0 < max(most, -least) < _TINY,
            "ties": numbers.size <= _MAX_COMPARED**2 and len(np.unique(numbers)) < numbers.size,
            "all_equal": numbers.size > 1 and least == most,
            "rising": least < most and (np.diff(numbers) >= 0).all(),
            "falling": least < most and (np.diff(numbers) <= 0).all(),
            "fraction": isinstance(value, float) and value % 1 != 0,
            "over_one": isinstance(value, int | float) and value > 1,
        }
        yield from (kind for kind, is_so in holds.items() if is_so)
    if isinstance(value, list | tuple | str) and len(value) <= _MAX_COMPARED:
        texts = [*map(repr, value)]
        yield from ["ties"] * (len(set(texts)) < len(texts))
        yield from ["neighbours"] * any(a == b for a, b in zip(texts, texts[1:]))
        yield from ["thrice"] * any(texts.count(each) > 2 for each in texts)


def _of_pair(value: Any, items: Any) -> Iterator[str]:
    yield from ["length"] * (value == _length(items))
    if not isinstance(items, list | tuple | str) or len(items) > _MAX_COMPARED:
        return
    leaves = [each for each in every_part([*items]) if isinstance(each, int | float | str)]
    count = leaves.count(value)
    yield from ["within" if count else "absent", *["repeated"] * (count > 1)]
    if leaves:
        yield from ["first"] * (value == leaves[0]) + ["last"] * (value == leaves[-1])
        with suppress(TypeError):  # Words and numbers have no order.
            yield from ["above"] * (value > max(leaves)) + ["below"] * (value < min(leaves))

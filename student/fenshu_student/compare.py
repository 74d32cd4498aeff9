"""Compares an answer with the expected value: by kind, then shape, then value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fenshu_student.codec import MOST_DEPTH, Opaque


@dataclass(frozen=True)
class Tolerance:
    """A number is right when `|got - want| <= absolute + relative * |want|`."""

    absolute: float = 1e-9
    relative: float = 1e-6

    def close(self, got: np.ndarray, want: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.abs(got - want) <= self.absolute + self.relative * np.abs(want)


@dataclass(frozen=True)
class Difference:
    kind: Literal["type", "shape", "value"]
    place: str
    """As an index expression, such as `[1][0, 2]`."""
    got: Any
    want: Any


def plain(value: Any, depth: int = MOST_DEPTH) -> Any:
    """Numbers and nested lists of numbers become float arrays, and other sequences tuples."""
    if type(value) is np.ndarray and value.dtype == float:
        return value
    if type(value) is float:
        return np.array(value)
    if depth == 0:
        return Opaque("nested list")
    if isinstance(value, dict):
        return {key: plain(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        if isinstance(value, list) and all(type(item) is float for item in value):
            return np.array(value, dtype=float)
        items = tuple(plain(item, depth - 1) for item in value)
        holds_arrays = any(isinstance(item, np.ndarray) and item.ndim for item in value)
        return items if isinstance(value, tuple) or holds_arrays else stacked(items)
    if isinstance(value, int | float | np.ndarray | np.number):
        try:
            with np.errstate(all="ignore"):
                return np.asarray(value, dtype=float)
        except OverflowError:
            return np.asarray(np.inf)
    return value


def stacked(value: Any) -> Any:
    """A plain sequence as one array, if it is rectangular."""
    if isinstance(value, tuple):
        rows = [stacked(row) for row in value]
        if all(isinstance(row, np.ndarray) and row.shape == rows[0].shape and row.ndim < 32 for row in rows):
            return np.array(rows)
    return value


def arranged_like(got: Any, want: Any) -> Any:
    """A plain answer, with arrays and sequences where the plain expected value has them."""
    if isinstance(want, np.ndarray):
        return stacked(got)
    if isinstance(want, tuple):
        if isinstance(got, np.ndarray) and got.shape[:1] == (len(want),):
            got = tuple(map(np.asarray, got))
        if isinstance(got, tuple) and len(got) == len(want):
            return tuple(map(arranged_like, got, want))
    if isinstance(want, dict) and isinstance(got, dict) and got.keys() == want.keys():
        return {key: arranged_like(got[key], item) for key, item in want.items()}
    return got


def difference(got: Any, want: Any, tolerance: Tolerance | None, place: str = "") -> Difference | None:
    """The first difference between arranged plain values. With no tolerance, any finite number will do."""
    if type(got) is not type(want):
        return Difference("type", place, got, want)
    if isinstance(want, np.ndarray):
        if got.shape != want.shape:
            return Difference("shape", place, got, want)
        close = tolerance.close(got, want) if tolerance else np.isfinite(got)
        if close.all():
            return None
        index = np.unravel_index(np.argmin(close), want.shape)
        position = f"[{', '.join(map(str, index))}]" if index else ""
        return Difference("value", place + position, float(got[index]), float(want[index]))
    if isinstance(want, tuple | dict):
        keys = want.keys() if isinstance(want, dict) else range(len(want))
        if len(got) != len(want) or (isinstance(want, dict) and got.keys() != keys):
            return Difference("type", place, got, want)
        parts = (difference(got[key], want[key], tolerance, f"{place}[{key!r}]") for key in keys)
        return next(filter(None, parts), None)
    return None if got == want or tolerance is None else Difference("value", place, got, want)


def flattened(values: Sequence[Any]) -> tuple[list[Any], np.ndarray]:
    """The outline of many values, and all their numbers in one array, to compare them in bulk."""
    if set(map(type, values)) == {float}:
        return [()] * len(values), np.array(values)
    outline: list[Any] = []
    chunks: list[Any] = [np.empty(0)]

    def add(items: Sequence[Any], depth: int) -> None:
        for item in items:
            kind = type(item)
            if kind is np.ndarray:
                outline.append(item.shape)
                chunks.append(item)
            elif kind is float or kind is bool or (kind is int and item.bit_length() <= 64):
                outline.append(())
                chunks.append((float(item),))
            elif (kind is tuple or kind is list) and depth:
                outline.append(len(item))
                add(item, depth - 1)
            elif kind is dict and depth:
                outline.append(list(item))
                add(list(item.values()), depth - 1)
            else:
                outline.append(item if item is None or kind is str else object())

    add(values, MOST_DEPTH)
    with np.errstate(all="ignore"):
        return outline, np.concatenate(chunks, axis=None, dtype=float)


def count_numbers(value: Any) -> int:
    """A character counts as a number."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return sum(map(count_numbers, value))
    return value.size if isinstance(value, np.ndarray) else len(value) if isinstance(value, str) else 1

"""Operations on a whole value, whatever the types of its parts."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import cycle
from typing import Any

import numpy as np
from numpy import ndarray

from fenshu_student.values.others import Opaque
from fenshu_student.values.tensors import TensorData
from fenshu_student.values.types import type_of

# Nearly every argument is one of these or an array, so copies and fingerprints skip `type_of` for them.
_UNCHANGING = {int, float, bool, str}


def every_part(value: Any) -> Iterator[Any]:
    """Yields the value itself, and then its parts at any depth."""
    yield value
    for part in type_of(value).parts(value).values():
        yield from every_part(part)


def with_leaves(value: Any, change: Callable[[Any], Any]) -> Any:
    """Gives the same containers, around what `change` makes of everything else."""
    kind = type_of(value)
    return kind.mapped(value, lambda part: with_leaves(part, change)) if kind.parts(value) else change(value)


def layouts(layout: str) -> Iterator[str]:
    """Yields a memory layout for each argument. `F C` gives them `F` and `C` in turn."""
    return cycle(layout.split())


def laid_out(arguments: Sequence[Any], layout: str = "C") -> tuple[Any, ...]:
    """Copies the arguments, with their arrays in the given memory layout: `C`, `F` or `strided`."""
    if " " not in layout:
        copied = _copier(layout)
        return tuple([copied(argument) for argument in arguments])
    return tuple(_copier(order)(argument) for argument, order in zip(arguments, layouts(layout)))


@cache
def _copier(layout: str) -> Callable[[Any], Any]:
    def copied(value: Any) -> Any:
        kind = type(value)
        if kind is ndarray and layout == "C":
            return value.copy()
        return value if kind in _UNCHANGING else type_of(value).copied(value, layout, copied)

    return copied


def usable(value: Any) -> Any:
    """Copies what a submission sent, for the author's code to use. Any code in it stays text."""
    return with_leaves(value, lambda leaf: type_of(leaf).live(leaf, "C"))


def as_arrays(value: Any) -> Any:
    """Gives the value with an array for each tensor, so that it can be copied without torch."""
    return with_leaves(value, lambda leaf: np.asarray(leaf) if type(leaf) is TensorData else leaf)


def blank(value: Any) -> Any:
    return with_leaves(value, lambda leaf: type_of(leaf).blank(leaf))


def everything_in(value: Any) -> list[Any]:
    """Lists every part, and also the keys of dicts, the cells of tables and the values that code uses."""
    found = [value]
    for item in found:  # The list grows as it is read.
        if type(item) is not ndarray:
            kind = type_of(item)
            parts = kind.parts(item)
            found += *parts.values(), *parts, *kind.contents(item)
    return found


def fingerprint(value: Any) -> Any:
    kind = type(value)
    if kind is ndarray:
        return value.dtype, value.shape, value.tobytes()
    return (kind, value) if kind in _UNCHANGING else type_of(value).fingerprint(value, fingerprint)


def fingerprints(values: Sequence[Any]) -> list[Any]:
    return [fingerprint(value) for value in values]


def flattened(value: Any) -> tuple[list[Any], ndarray]:
    """Gives the outline of a value, and all its numbers in one array of floats."""
    outline, chunks = [], [np.empty(0)]
    for part in every_part(value):
        kind = type_of(part)
        outline.append(kind.outline(part))
        if (numbers := kind.numbers(part)) is not None:
            chunks.append(numbers)
    return outline, np.concatenate(chunks, axis=None)


def is_finite(value: Any) -> bool:
    """Says whether all its numbers are finite. An integer is finite even if it is too large for a float."""
    _, numbers = flattened(with_leaves(value, lambda leaf: 0 if type(leaf) is int else leaf))
    return bool(np.isfinite(numbers).all())


def count_numbers(value: Any) -> int:
    """Counts the numbers in a value. A character counts as a number."""
    return sum(type_of(part).size(part) for part in every_part(value))


def opaque_part(value: Any) -> Opaque | None:
    """Gives the outermost part of a decoded value that could not be encoded."""
    return next((part for part in everything_in(value) if type(part) is Opaque), None)

"""Finds where a result has the right numbers in another type than the question asks for."""

from collections.abc import Iterator
from typing import Any

from numpy import ndarray

from fenshu_student.values.tensors import TensorData
from fenshu_student.values.types import type_of


def type_name(value: Any) -> str:
    """Gives `torch.float32` for a tensor, `np.uint8` for an array, and the class of anything else."""
    if isinstance(value, ndarray):
        return f"{'torch' if type(value) is TensorData else 'np'}.{value.dtype.name}"
    return type(value).__name__


def has_dtype(value: Any) -> bool:
    """Says whether a dtype can be demanded of it. A 0-d array is the same as a number, which has none."""
    return type(value) is TensorData or (type(value) is ndarray and value.ndim > 0)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | complex)


def other_dtypes(got: Any, want: Any) -> Iterator[tuple[Any, Any]]:
    for given, wanted in _paired(got, want):
        if has_dtype(wanted) and type_name(given) != type_name(wanted):
            yield given, wanted


def tensors_for_numbers(got: Any, want: Any) -> Iterator[tuple[Any, Any]]:
    for given, wanted in _paired(got, want):
        if is_number(wanted) and type(given) is TensorData:
            yield given, wanted


def _paired(got: Any, want: Any) -> Iterator[tuple[Any, Any]]:
    """Yields each innermost part of `want`, after the part of `got` that stands for it or holds it."""
    given, wanted = type_of(got).parts(got), type_of(want).parts(want)
    if not wanted:
        yield got, want
    for key, part in wanted.items():
        yield from _paired(given.get(key, got), part)

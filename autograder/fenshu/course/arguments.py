"""Describes one argument of a function: an array, a list, a string, a table and so on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, NamedTuple

import numpy as np

from fenshu.course.declarations import Declaration, declaration, require
from fenshu.course.dimensions import Bound, check_range, is_length, resolve
from fenshu.course.random_numbers import numbers, within
from fenshu_student.values.tensors import TensorData

_MAX_INNER_LENGTH = 6


class Recipe(NamedTuple):
    """The kind of case that is being drawn."""

    rng: np.random.Generator
    lengths: Mapping[str, int]
    values: str
    """One of typical, any, ties and extremes."""
    is_readable: bool
    """Whether floats are rounded, so that a student can follow the case by hand."""
    dtype: int
    """Which of each array's dtypes to use, by position."""


class Argument(metaclass=Declaration):
    @property
    def parts(self) -> Sequence["Argument"]:
        return ()

    @property
    def axes(self) -> list[str]:
        """Lists its own lengths, without those of its parts."""
        return []

    def draw(self, recipe: Recipe) -> Any:
        raise NotImplementedError

    def with_parts(self) -> list["Argument"]:
        return [self, *(inner for part in self.parts for inner in part.with_parts())]


@dataclass(frozen=True)
class Array(Argument):
    """A NumPy array."""

    shape: str
    """Named or fixed axes, as in `"N D+1"` or `"A*B 2"`."""
    low: Bound = -1e3
    """The least value: a number or a dimension."""
    high: Bound = 1e3
    """The greatest value, such as `9` or `"C-1"`."""
    dtype: Any = float
    """A numeric or bool dtype, or a tuple of them with the usual one first."""

    def __post_init__(self) -> None:
        require(
            isinstance(self.shape, str) and all(map(is_length, self.axes)),
            f'{self.shape!r} is not a shape. Write it as "N D" or "N 2".',
        )
        require(
            all(dtype.kind in "biufc" for dtype in self.dtypes),
            "the dtype must be a float, an integer, complex or bool. Else use String, List or a generator.",
        )
        check_range(self.low, self.high)

    @property
    def axes(self) -> list[str]:
        return self.shape.replace(",", " ").split()

    @property
    def dtypes(self) -> list[np.dtype[Any]]:
        given = self.dtype if isinstance(self.dtype, tuple | list) else [self.dtype]
        return [np.dtype("int64" if dtype is int else dtype) for dtype in given]

    def draw(self, recipe: Recipe) -> Any:
        shape = tuple(int(resolve(axis, recipe.lengths)) for axis in self.axes)
        return self.numbers(shape, recipe) if shape else self.numbers(shape, recipe).item()

    def numbers(self, shape: tuple[int, ...], recipe: Recipe) -> np.ndarray:
        kind = self.dtypes[min(recipe.dtype, len(self.dtypes) - 1)]
        low, high = within(kind, resolve(self.low, recipe.lengths), resolve(self.high, recipe.lengths))
        # A bound that names a dimension marks an index or a count, which has no typical part.
        values = "any" if isinstance(self.high, str) else recipe.values
        return numbers(recipe.rng, shape, low, high, kind, values, recipe.is_readable)


@dataclass(frozen=True)
class Tensor(Array):
    """An `Array` that arrives as a PyTorch tensor, where `float` means float32.

    Its default range is small, since float32 has few digits.
    """

    low: Bound = -3
    high: Bound = 3

    @property
    def dtypes(self) -> list[np.dtype[Any]]:
        given = self.dtype if isinstance(self.dtype, tuple | list) else [self.dtype]
        return [*map(_torch_dtype, given)]

    def draw(self, recipe: Recipe) -> Any:
        shape = tuple(int(resolve(axis, recipe.lengths)) for axis in self.axes)
        return TensorData.of(self.numbers(shape, recipe))


def _torch_dtype(given: Any) -> np.dtype[Any]:
    """Reads `float` as float32, as `torch.tensor` does."""
    name = str(given).removeprefix("torch.") if type(given).__module__ == "torch" else given
    return np.dtype({float: "float32", int: "int64", complex: "complex64"}.get(given, name))


@declaration
def Scalar(low: Bound = -1e3, high: Bound = 1e3, dtype: Any = float) -> Array:
    """A Python number. `low`, `high` and `dtype` are as for `Array`."""
    return Array("", low, high, dtype)


class Sized(Argument):
    """Its `length` is a dimension or a number. Without one it has a length of its own, which may be 0."""

    length: str | int | None

    def __post_init__(self) -> None:
        require(
            self.length is None or is_length(str(self.length)),
            'a length is a number or a dimension, such as "N".',
        )
        _check_parts(self.parts)

    @property
    def axes(self) -> list[str]:
        return [] if self.length is None else [str(self.length)]

    def many(self, part: Argument, recipe: Recipe, count: int | None = None) -> list[Any]:
        count = self.count(recipe) if count is None else count
        if isinstance(part, Array) and not part.axes:
            short = recipe._replace(is_readable=recipe.is_readable or count <= 12)
            return list(part.numbers((count,), short).tolist())
        return [part.draw(recipe) for _ in range(count)]

    def count(self, recipe: Recipe) -> int:
        if self.axes:
            return int(resolve(self.axes[0], recipe.lengths))
        return int(recipe.rng.integers(2 if recipe.values == "ties" else _MAX_INNER_LENGTH, endpoint=True))


@dataclass(frozen=True)
class List(Sized):
    """A list."""

    of: Argument
    """A description of each item."""
    length: str | int | None = None
    """A number or a dimension. By default 0 to 50, or 0 to 6 when nested.

    Without one, its length is a dimension with the name of its argument, which `sizes` may set.
    """

    @property
    def parts(self) -> Sequence[Argument]:
        return (self.of,)

    def draw(self, recipe: Recipe) -> Any:
        return self.many(self.of, recipe)


class Tuple(List):
    """A `List` that arrives as a tuple."""

    def draw(self, recipe: Recipe) -> Any:
        return tuple(super().draw(recipe))


@dataclass(frozen=True)
class String(Sized):
    """A string of these `letters`. `length` is as for `List`."""

    letters: str = ascii_lowercase
    length: str | int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            isinstance(self.letters, str) and self.letters, 'give the letters as a string: String("abc ").'
        )

    def draw(self, recipe: Recipe) -> Any:
        letters = self.letters[0] + self.letters[-1] if recipe.values == "ties" else self.letters
        return "".join(self.many(OneOf(*letters), recipe))


@dataclass(frozen=True)
class Frame(Sized):
    """A pandas DataFrame. `columns` is `{name: description of a cell}`, and `length` counts the rows.

    It has at least one row, unless `sizes` allows none.
    """

    columns: Mapping[str, Argument]
    length: str | int | None = None

    def __post_init__(self) -> None:
        require(isinstance(self.columns, Mapping), 'give the columns by name: Frame({"age": Scalar(0, 99)}).')
        super().__post_init__()

    @property
    def parts(self) -> Sequence[Argument]:
        return [*self.columns.values()]

    def draw(self, recipe: Recipe) -> Any:
        import pandas as pd

        count = self.count(recipe)
        return pd.DataFrame({name: self.many(part, recipe, count) for name, part in self.columns.items()})


class Record(Argument):
    """A tuple with one value for each description in `parts`."""

    def __init__(self, *parts: Argument) -> None:
        _check_parts(parts)
        self._parts = parts

    @property
    def parts(self) -> Sequence[Argument]:
        return self._parts

    def draw(self, recipe: Recipe) -> Any:
        return tuple(part.draw(recipe) for part in self._parts)


class OneOf(Argument):
    """One of these `values`, which may be functions."""

    def __init__(self, *values: Any) -> None:
        require(values, 'list the values: OneOf("red", "green").')
        self._values = values

    def draw(self, recipe: Recipe) -> Any:
        return self._values[recipe.rng.integers(len(self._values))]


class Rng(Argument):
    """A NumPy generator of random numbers."""

    def __init__(self) -> None:
        pass

    def draw(self, recipe: Recipe) -> Any:
        return np.random.default_rng(recipe.rng.integers(1 << 30))


def _check_parts(parts: Sequence[object]) -> None:
    require(
        all(isinstance(part, Argument) for part in parts),
        "describe what it holds with Scalar, String, OneOf or the like, as in List(Scalar(0, 9, int)).",
    )

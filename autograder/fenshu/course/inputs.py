"""Describes a function's arguments, and draws them for each corner of their range."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil, floor, prod
from typing import Any

import numpy as np

from fenshu.course.declarations import Declaration, declaration, is_number, is_pair, require
from fenshu.course.places import AuthorError, caller, suggestion

Bound = float | str
"""A number, or a dimension with an optional offset, such as `"C-1"`."""

DEFAULT_SIZES = (1, 50)
# Every submission is sent every case, so the large ones are kept to about this many numbers.
MOST_NUMBERS = 60_000
_TYPICAL_SPAN = 10
_DIMENSION = re.compile(r"([A-Za-z_]\w*)([+-]\d+)?")


@dataclass(frozen=True)
class Array(metaclass=Declaration):
    """`shape` names each axis, as in `"N D"` or `"N 2"`. Of several dtypes, the first is the usual one."""

    shape: str
    low: Bound = -1e3
    high: Bound = 1e3
    dtype: Any = float

    def __post_init__(self) -> None:
        if not isinstance(self.shape, str) or not all(
            axis.isdigit() or _DIMENSION.fullmatch(axis) for axis in self.axes
        ):
            raise AuthorError(caller(), f'{self.shape!r} is not a shape. Write it as "N D" or "N 2".')
        if any(dtype.kind not in "biuf" for dtype in self.dtypes):
            raise AuthorError(
                caller(), "the dtype must be a float, an integer or bool. Else use a generator."
            )
        _check_range(self.low, self.high)

    @property
    def axes(self) -> list[str]:
        return self.shape.replace(",", " ").split()

    @property
    def dtypes(self) -> list[np.dtype[Any]]:
        given = self.dtype if isinstance(self.dtype, tuple | list) else [self.dtype]
        return [np.dtype("int64" if dtype is int else dtype) for dtype in given]


@declaration
def Scalar(low: Bound = -1e3, high: Bound = 1e3, dtype: Any = float) -> Array:
    """A Python number."""
    return Array("", low, high, dtype)


@dataclass(frozen=True)
class Inputs(metaclass=Declaration):
    """Arguments by name, and the range of each dimension. It also serves as a generator of typical cases."""

    arguments: Mapping[str, Array]
    sizes: Mapping[str, tuple[Bound, Bound]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, array in self.arguments.items():
            if not isinstance(array, Array):
                raise AuthorError(caller(), f"the input `{name}` must be an Array or a Scalar.")
        for name, pair in self.sizes.items():
            require(is_pair(pair), f'a size is a range. Write it as "{name}": (least, most).')
            _check_range(*pair)
        bounds = [bound for array in self.arguments.values() for bound in (array.low, array.high)]
        for bound in [*bounds, *(bound for pair in self.sizes.values() for bound in pair)]:
            if isinstance(bound, str) and _name(bound) not in self.dimensions:
                raise AuthorError(caller(), f"no dimension `{bound}`. {suggestion(bound, self.dimensions)}")
        for name in self.sizes:
            if name not in self.axis_names and name not in {_name(b) for b in bounds if isinstance(b, str)}:
                raise AuthorError(
                    caller(), f"no input has a dimension `{name}`. {suggestion(name, self.axis_names)}"
                )

    @property
    def axis_names(self) -> list[str]:
        axes = [axis for array in self.arguments.values() for axis in array.axes]
        return list(dict.fromkeys(_name(axis) for axis in axes if not axis.isdigit()))

    @property
    def dimensions(self) -> list[str]:
        """Those whose range names another come last."""
        names = dict.fromkeys([*self.axis_names, *self.sizes])
        return sorted(names, key=lambda name: any(isinstance(b, str) for b in self.sizes.get(name, ())))

    def __call__(self, rng: np.random.Generator, size: int) -> tuple[Any, ...]:
        return self.draw(rng, size)

    def draw(
        self,
        rng: np.random.Generator,
        size: int,
        shapes: str = "typical",
        values: str = "typical",
        dtype: int = 0,
    ) -> tuple[Any, ...]:
        """`shapes`: typical, one, square or large. `values`: typical, any, ties or extremes."""
        lengths = self._lengths(rng, size, shapes)
        # Lone numbers are short anyway, and rounding them would leave too few cases.
        readable = size <= 3 or 1 < self._numbers(lengths) <= 12
        arguments = []
        for array in self.arguments.values():
            shape = tuple(int(_resolve(axis, lengths)) for axis in array.axes)
            kind = array.dtypes[min(dtype, len(array.dtypes) - 1)]
            low, high = _within(kind, _resolve(array.low, lengths), _resolve(array.high, lengths))
            # A bound that names a dimension marks an index or a count, which has no typical part.
            is_index = isinstance(array.high, str)
            drawn = _values(rng, shape, low, high, kind, "any" if is_index else values, readable)
            arguments.append(drawn if shape else drawn.item())
        return tuple(arguments)

    def _lengths(self, rng: np.random.Generator, size: int, shapes: str) -> dict[str, int]:
        names = self.dimensions
        chosen = {name for name in names if rng.random() < 0.3} | set(rng.permutation(names)[:1])
        if shapes == "large" and size >= DEFAULT_SIZES[1]:
            chosen = set(names)
        # Different lengths, so that a swapped axis cannot hide.
        wishes = 2 + rng.permutation(max(size - 1, len(names)))
        lengths: dict[str, int] = {}
        for name, wish in zip(names, wishes):
            low, high = (int(_resolve(bound, lengths)) for bound in self.sizes.get(name, DEFAULT_SIZES))
            if shapes == "square":
                wish = wishes[0]
            elif name in chosen and shapes in ("one", "large"):
                wish = low if shapes == "one" else high
            elif low > 2:
                wish += low - 2
            lengths[name] = int(min(max(wish, low), high))
        if len(chosen) > 1 and self._numbers(lengths) > MOST_NUMBERS and shapes == "large" and size > 2:
            return self._lengths(rng, size // 2, shapes)
        return lengths

    def _numbers(self, lengths: Mapping[str, int]) -> float:
        return max(prod(_resolve(axis, lengths) for axis in array.axes) for array in self.arguments.values())


def _check_range(low: Bound, high: Bound) -> None:
    for bound in (low, high):
        require(
            _DIMENSION.fullmatch(bound) if isinstance(bound, str) else is_number(bound),
            f'{bound!r} is not a bound. Give a finite number, or a dimension such as "C-1".',
        )
    if not isinstance(low, str) and not isinstance(high, str):
        require(low <= high, f"low ({low}) is above high ({high}). Swap them.")


def _name(expression: str) -> str:
    return re.split("[+-]", expression)[0]


def _resolve(bound: Bound, lengths: Mapping[str, int]) -> float:
    if not isinstance(bound, str) or bound.isdigit():
        return float(bound)
    name = _name(bound)
    return lengths[name] + int(bound[len(name) :] or 0)


def _within(dtype: np.dtype[Any], low: float, high: float) -> tuple[float, float]:
    if dtype.kind == "f":
        return low, high
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return max(ceil(low), least), min(floor(high), most)


def _around_zero(low: float, high: float, span: float) -> tuple[float, float]:
    start = max(low, min(-span / 2, high - span))
    return start, min(high, start + span)


def _values(
    rng: np.random.Generator,
    shape: tuple[int, ...],
    low: float,
    high: float,
    dtype: np.dtype[Any],
    values: str,
    readable: bool,
) -> np.ndarray:
    bounds = low, high
    if values == "ties":
        low, high = _around_zero(low, high, 2 if low >= 0 else 4)
        few = np.arange(ceil(low), floor(high) + 1)
        return np.asarray(rng.choice(few if few.size else [low, high], shape)).astype(dtype)
    if values == "typical":
        low, high = _around_zero(low, high, _TYPICAL_SPAN if dtype.kind == "f" else 2 * _TYPICAL_SPAN)
    elif values == "extremes":
        reach = (high - low) / 10
        tiny = _around_zero(low, high, 0.002) if dtype.kind == "f" else bounds
        low, high = [bounds, bounds, (low, low + reach), (high - reach, high), tiny][rng.integers(5)]
    if dtype.kind == "f":
        drawn = np.asarray(rng.uniform(low, high, shape))
        if readable and high > low:
            drawn = np.asarray(np.clip(drawn.round(2 - ceil(np.log10(high - low))), *bounds) + 0.0)
    else:
        drawn = np.asarray(rng.integers(ceil(low), floor(high), shape, endpoint=True))
    if values == "extremes" and rng.random() < 0.4 and drawn.size:
        drawn.flat[rng.integers(drawn.size)] = low if low == bounds[0] or high != bounds[1] else high
        if (low, high) == bounds:
            drawn.flat[rng.integers(drawn.size)] = high
    return drawn.astype(dtype)

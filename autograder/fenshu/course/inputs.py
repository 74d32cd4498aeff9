"""Describes all of a function's arguments, and draws them for each corner of their range."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from fenshu.course.arguments import Argument, Array, Frame, Recipe, Sized
from fenshu.course.author_errors import suggestion
from fenshu.course.declarations import Declaration, is_pair, require
from fenshu.course.dimensions import Bound, check_range, names_in, resolve

DEFAULT_SIZES = (1, 50)
# Every submission is sent every case, so the large ones are kept to about this many numbers.
MAX_NUMBERS = 60_000


@dataclass(frozen=True)
class Inputs(metaclass=Declaration):
    """A generator of typical cases. `arguments` and `sizes` are a question's `inputs` and `sizes`."""

    arguments: Mapping[str, Argument]
    sizes: Mapping[str, tuple[Bound, Bound]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, argument in self.arguments.items():
            require(
                isinstance(argument, Argument),
                f"the input `{name}` must be an Array or a Scalar, "
                "or a Tensor, List, Tuple, Record, String, Frame, OneOf or Rng.",
            )
        # A length that has no name goes by that of its argument.
        named = dict(self.arguments)
        for name, argument in self.arguments.items():
            if isinstance(argument, Sized) and argument.length is None:
                named[name] = replace(argument, length=name)  # type: ignore[type-var]
        object.__setattr__(self, "arguments", named)
        for name, pair in self.sizes.items():
            require(is_pair(pair), f'a size is a range. Write it as "{name}": (least, most).')
            check_range(*pair)
        in_bounds = [
            name for array in self.arrays for bound in (array.low, array.high) for name in names_in(bound)
        ]
        in_sizes = [name for pair in self.sizes.values() for bound in pair for name in names_in(bound)]
        for name in [*in_bounds, *in_sizes]:
            require(name in self.dimensions, f"no dimension `{name}`. {suggestion(name, self.dimensions)}")
        for name in self.sizes:
            require(
                name in (*self.axis_names, *in_bounds),
                f"no input has a dimension `{name}`. {suggestion(name, self.axis_names)}",
            )

    @cached_property
    def _described(self) -> list[Argument]:
        return [part for argument in self.arguments.values() for part in argument.with_parts()]

    @property
    def arrays(self) -> list[Array]:
        return [argument for argument in self._described if isinstance(argument, Array)]

    @property
    def has_axes(self) -> bool:
        return any(argument.axes for argument in self._described)

    @property
    def axis_names(self) -> list[str]:
        return _names_of(self._described)

    @cached_property
    def dimensions(self) -> list[str]:
        """Lists the dimensions. Those whose range names another come last."""
        passed = (name for array in self.arrays if array.low == array.high for name in names_in(array.low))
        names = dict.fromkeys([*self.axis_names, *self.sizes, *passed])
        return sorted(names, key=lambda name: any(map(names_in, self.sizes.get(name, ()))))

    @cached_property
    def may_be_empty(self) -> set[str]:
        """Lists the lengths of lists, tuples and strings, unless `sizes` says otherwise."""
        of_arrays, of_frames = (
            _names_of([argument for argument in self._described if isinstance(argument, kind)])
            for kind in (Array, Frame)
        )
        return {
            name
            for name in self.axis_names
            if name not in of_arrays
            and (self.sizes[name][0] == 0 if name in self.sizes else name not in of_frames)
        }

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
        """`shapes` is typical, empty, one, square or large. `values` is typical, any, ties or extremes."""
        lengths = self._lengths(rng, size, shapes)
        # Lone numbers are short anyway, and rounding them would leave too few cases.
        recipe = Recipe(rng, lengths, values, size <= 3 or 1 < self._numbers(lengths) <= 12, dtype)
        return tuple(argument.draw(recipe) for argument in self.arguments.values())

    def _lengths(self, rng: np.random.Generator, size: int, shapes: str) -> dict[str, int]:
        """Draws each dimension's length. The `chosen` ones go to the end of their range that `shapes` names."""
        names = self.dimensions
        eligible = sorted(self.may_be_empty) if shapes == "empty" else names
        chosen = {name for name in eligible if rng.random() < 0.3} | set(rng.permutation(eligible)[:1])
        if shapes == "large" and size >= DEFAULT_SIZES[1]:
            chosen = set(names)
        # The lengths differ, so that a swapped axis cannot hide.
        preferred = 2 + rng.permutation(max(size - 1, len(names)))
        lengths: dict[str, int] = {}
        for name, length in zip(names, preferred):
            low, high = (int(resolve(bound, lengths)) for bound in self.sizes.get(name, DEFAULT_SIZES))
            if name in self.may_be_empty:
                low, high = (0, 0) if shapes == "empty" and name in chosen else (1, high)
            if shapes == "square":
                length = preferred[0]
            elif name in chosen and shapes in ("one", "large"):
                length = low if shapes == "one" else high
            elif low > 2:
                length += low - 2
            lengths[name] = int(min(max(length, low), high))
        if len(chosen) > 1 and self._numbers(lengths) > MAX_NUMBERS and shapes == "large" and size > 2:
            return self._lengths(rng, size // 2, shapes)
        return lengths

    def _numbers(self, lengths: Mapping[str, int]) -> float:
        """Counts the numbers in the largest argument."""
        return max(
            prod(resolve(axis, lengths) for part in argument.with_parts() for axis in part.axes)
            for argument in self.arguments.values()
        )


def _names_of(arguments: list[Argument]) -> list[str]:
    axes = (axis for argument in arguments for axis in argument.axes)
    return list(dict.fromkeys(name for axis in axes for name in names_in(axis)))

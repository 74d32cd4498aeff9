"""What an author declares in `checks.py`. A question's id is the name of its variable."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fenshu.course.inputs import Array, Bound, Inputs
from fenshu.course.places import AuthorError, Declaration, Place, caller
from fenshu_student.checks import Judge
from fenshu_student.compare import Tolerance
from fenshu_student.language import Text
from fenshu_student.short_answers import Form

Generator = Callable[..., Any]
"""Takes `rng`, or `rng, size`, and returns the arguments as a tuple. Small sizes should give small cases."""


@dataclass(frozen=True)
class Group(metaclass=Declaration):
    """Hidden cases that test one thing, and earn their share of the points together or not at all."""

    generate: Generator
    title: Text = ""
    weight: float = 1
    cases: int | None = None
    """By default, an equal part of the question's hidden cases."""
    sizes: tuple[int, int] = (1, 12)
    """The least and greatest `size` that the generator is called with."""
    non_contiguous: bool = False

    def __post_init__(self) -> None:
        if not callable(self.generate):
            raise AuthorError(
                caller(), "a group needs a generator: a function of `rng, size`, or Inputs(...)."
            )
        if self.weight <= 0 or (self.cases is not None and self.cases < 1):
            raise AuthorError(caller(), "a group's weight and number of cases must be above 0.")


class Example(metaclass=Declaration):
    """A public case. If it fails, the student reads `says`, where `{got}` stands for their result.

    `value` is the figure that `says` states, right to `decimals` places; `verify` holds the reference to it.
    """

    def __init__(self, *arguments: Any, says: Text = "", value: Any = None, decimals: int = 0) -> None:
        self.arguments, self.says, self.value, self.decimals = arguments, says, value, decimals
        self.place = caller()


@dataclass(frozen=True, kw_only=True)
class _Scored(metaclass=Declaration):
    points: float = 1
    place: Place = field(default_factory=caller, repr=False)

    def __post_init__(self) -> None:
        if (
            not isinstance(self.points, int | float)
            or self.points < 0.1
            or round(self.points, 2) != self.points
        ):
            raise AuthorError(self.place, "points must be a number from 0.1 up, with at most two decimals.")


@dataclass(frozen=True, kw_only=True)
class Question(_Scored):
    """A function to write. Its reference has the same name in `reference.py`."""

    inputs: Mapping[str, Array] | Inputs | Generator | None = None
    sizes: Mapping[str, tuple[Bound, Bound]] = field(default_factory=dict)
    groups: Mapping[str, Group | Generator | None] = field(default_factory=dict)
    """Added to the groups that `inputs` implies. The same name replaces one, and None removes it."""
    valid: Callable[..., bool] | None = None
    """Takes the arguments, and says whether they lie within the contract."""
    examples: Sequence[Example] = ()
    judge: Judge | None = None
    tolerance: Tolerance = Tolerance()
    forbid: Sequence[str] = ()
    seconds: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.inputs, Mapping):
            object.__setattr__(self, "inputs", Inputs(self.inputs, self.sizes))
        elif self.sizes:
            raise AuthorError(self.place, "`sizes` goes with `inputs={name: Array(...)}`. Remove it.")
        for holds, problem in (
            (
                self.inputs is None or callable(self.inputs),
                "`inputs` must be {name: Array(...)} or a generator",
            ),
            (
                isinstance(self.tolerance, Tolerance),
                "write `tolerance=Tolerance(absolute=..., relative=...)`",
            ),
            (not isinstance(self.forbid, str), 'write `forbid` as a list: forbid=["scipy.special.softmax"]'),
            (all(isinstance(each, Example) for each in self.examples), "write each example as Example(...)"),
            (self.seconds is None or self.seconds > 0, "`seconds` must be above 0"),
        ):
            if not holds:
                raise AuthorError(self.place, problem + ".")


@dataclass(frozen=True, kw_only=True)
class Number(_Scored):
    """A short answer that is a number. With `percent`, 10, "10%" and 0.1 all mean the same."""

    within: float = 0.0
    percent: bool = False

    @property
    def form(self) -> Form:
        return Form(percent=self.percent, within=self.within)


@dataclass(frozen=True)
class Choice(_Scored):
    """A short answer that is one of the letters in `options`, or `several` of them."""

    options: str
    several: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (isinstance(self.options, str) and self.options.isascii() and self.options.isalpha()):
            raise AuthorError(self.place, 'give the options as letters, such as Choice("ABCD").')

    @property
    def form(self) -> Form:
        return Form(self.options.upper(), self.several)

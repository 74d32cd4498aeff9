"""What an author declares in `checks.py`. A question's id is the name of its variable."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np

from fenshu.course.arguments import Argument
from fenshu.course.author_errors import SourceLine, caller
from fenshu.course.declarations import (
    Declaration,
    check_seconds,
    is_list_of,
    is_number,
    is_pair,
    is_text,
    require,
)
from fenshu.course.dimensions import Bound
from fenshu.course.inputs import Inputs
from fenshu.course.tested import Tested
from fenshu_student.cases.case import PUBLIC
from fenshu_student.cases.matchers import Judge
from fenshu_student.language import Text
from fenshu_student.questions.forms import Form
from fenshu_student.values import codec, tolerance
from fenshu_student.values.walk import flattened

Generator = Callable[..., Any]
"""Takes `rng`, or `rng, size`, and returns the arguments as a tuple. Small sizes should give small cases."""

Use = Callable[..., Any]
"""Takes the answer and then the arguments, and returns the value to judge. It runs beside the answer."""

Order = bool | Literal["all"] | None
"""By default the order of a list counts, and that of a table does not. `all` takes in a table's columns."""

_MAX_DECIMALS = 9


@dataclass(frozen=True)
class Tolerance(tolerance.Tolerance, metaclass=Declaration):
    """A number is right when `|got - want| <= absolute + relative * |want|`.

    Where the reference gives an integer, the answer must also round to it, unless `absolute` allows more.
    """

    def __post_init__(self) -> None:
        require(
            all(is_number(part) and part >= 0 for part in (self.absolute, self.relative)),
            "both parts of a tolerance must be numbers from 0 up.",
        )


@dataclass(frozen=True)
class Group(metaclass=Declaration):
    """Hidden cases that earn their share of the points together or not at all."""

    generate: Generator | None = None
    """A generator. With `use`, it defaults to the question's inputs."""
    title: Text = ""
    """What students see. By default, the group's id."""
    weight: float = 1
    """Its share, relative to the other groups."""
    cases: int | None = None
    """How many to draw. By default, an equal part of about 100."""
    sizes: tuple[int, int] = (1, 12)
    """The range of the generator's `size`."""
    non_contiguous: bool = False
    """Passes arrays strided or in Fortran order."""
    where: Callable[..., bool] | None = None
    """A test of the arguments. Cases that pass it go to this group alone."""
    use: Use | None = None
    """Replaces the question's `use`."""

    def __post_init__(self) -> None:
        _check_use(self.use)
        require(self.where is None or callable(self.where), "`where` must be a function of the arguments.")
        require(
            callable(self.generate or self.use),
            "a group needs a generator: a function of `rng, size`, or Inputs(...).",
        )
        require(is_text(self.title), "a group's title must be a string, or one for each language.")
        require(is_number(self.weight) and self.weight > 0, "a group's weight must be a number above 0.")
        require(
            self.cases is None or (isinstance(self.cases, int) and self.cases > 0),
            "a group's `cases` must be a whole number above 0.",
        )
        require(
            is_pair(self.sizes)
            and all(isinstance(size, int) for size in self.sizes)
            and self.sizes[0] <= self.sizes[1],
            "write a group's `sizes` as two whole numbers: (least, most).",
        )


class Example(metaclass=Declaration):
    """A public case with these `arguments`. If it fails, the student reads `says`, where `{got}` is their result.
    The reference must give `value`, to `decimals` places, by default as many as are written.
    """

    def __init__(
        self, *arguments: Any, says: Text = "", value: Any = None, decimals: int | None = None
    ) -> None:
        require(is_text(says), "`says` must be a string, or one for each language.")
        require(decimals is None or isinstance(decimals, int), "`decimals` must be a whole number.")
        self.arguments, self.says, self.value = arguments, says, value
        self.decimals = _decimals_in(value) if decimals is None else decimals
        self.place = caller()


def _decimals_in(value: Any) -> int:
    numbers = flattened(codec.carried(value))[1]
    places = (
        len(np.format_float_positional(number, _MAX_DECIMALS).partition(".")[2].rstrip("0"))
        for number in numbers
    )
    return max(places, default=0)


@dataclass(frozen=True, kw_only=True)
class _Scored(metaclass=Declaration):
    MIN_POINTS: ClassVar[float] = 0.1

    points: float = 1
    """What it is worth."""
    place: SourceLine = field(default_factory=caller, repr=False)

    def __post_init__(self) -> None:
        require(
            isinstance(self.points, int | float)
            and self.MIN_POINTS <= self.points < np.inf
            and round(self.points, 2) == self.points,
            f"points must be a number from {self.MIN_POINTS:g} up, with at most two decimals.",
        )


@dataclass(frozen=True, kw_only=True)
class Question(_Scored):
    """A function or a class to write.

    `reference.py` defines it under the same name. Arguments and results may be arrays, numbers, strings, pandas
    tables, and lists, tuples, sets and dicts of these. An array of strings arrives as a list. The reference may
    not return NaN or infinity, and may return None only if its docstring says so.
    """

    inputs: Mapping[str, Argument] | Inputs | Generator | None = None
    """`{name: description}` in the reference's order, an `Inputs`, or a generator.

    A function among the arguments travels as source, which students see. So it may use nothing from `solutions/`.
    """
    sizes: Mapping[str, tuple[Bound, Bound]] = field(default_factory=dict)
    """`{dimension: (least, most)}`. Other dimensions run from 1 to 50."""
    groups: Mapping[str, Group | Generator | None] = field(default_factory=dict)
    """`{id: Group, generator or None}` adds, replaces or removes hidden groups."""
    valid: Callable[..., bool] | None = None
    """A test of the arguments. Drawn cases that fail it are dropped."""
    examples: Sequence[Example] = ()
    """A list of `Example`."""
    judge: Judge | None = None
    """A function of the answer and the arguments, which returns a complaint or `None`.

    It stands in `judges.py`, which reads no file and imports only the standard library, NumPy and `packages`.
    The answer reaches it in the reference's shape, with its numbers as finite float arrays and a set as a list.
    """
    tolerance: Tolerance = Tolerance()
    """How close a number must be."""
    forbid: Sequence[str] = ()
    """Full names of functions, methods or modules. Calling one fails the case."""
    seconds: float | None = None
    """Its own time limit. By default the assignment's, or four times that for a random result."""
    use: Use | None = None
    """A function of the answer and the arguments, which returns what is judged.

    Each case starts from the class as the notebook left it, but global variables are not reset.
    """
    parts: Mapping[str, float] = field(default_factory=dict)
    """`{name: weight}` for each item of a tuple or dict, which earns its share alone."""
    raises: type[Exception] | tuple[type[Exception], ...] = ()
    """Exception classes that the answer must raise wherever the reference does."""
    may_change: Sequence[str] | bool = ()
    """The arguments that it may change, or `True` for all.

    If this is not set, a docstring that says "may be changed" counts as True.
    """
    in_place: Sequence[str] = ()
    """The arguments that are judged after the call, in place of the result."""
    no_loops: bool = False
    """A Python loop over the data costs half.

    It compares the lines of Python that run on a small input and on a large one. So it also sees a comprehension,
    recursion, `map` and `np.vectorize`, and it allows a loop of fixed length.
    """
    must_call: Sequence[str] = ()
    """Functions of the reference or a library, but no methods. Not calling one costs half."""
    exact_dtype: bool = False
    """An array or tensor of another type or dtype costs half."""
    gradient: Sequence[str] = ()
    """The tensor arguments that the right gradient must reach, for about a third of the marks."""
    ordered: Order = None
    """`False` frees a list's order. `True` fixes a table's rows, and `"all"` its columns too."""
    random: bool | None = None
    """Judges the distribution. By default, on if it takes a seed and has no judge.

    False demands the reference's very numbers, which is all that `parts`, `in_place` and `figure` allow.
    """
    draws: int = 2000
    """Calls of a random answer for each case.

    Their first entries, sums, spreads and extremes are compared with the reference's, by Hoeffding's bound.
    At 2,000 draws, a share that is off by about 0.1 is seen. Four times the draws halve that.
    """
    figure: bool = False
    """Judges what it draws.

    Scales, the direction and stacking of bars, and further layers count. Colours, styles and the number of calls
    do not. The exact positions of grouped bars count unless text on the axis names them.
    """
    exact_words: bool = False
    """A figure's labels must have the reference's words."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_rules()
        require(isinstance(self.sizes, Mapping), 'write `sizes` by dimension: sizes={"N": (1, 50)}.')
        if isinstance(self.inputs, Mapping):
            object.__setattr__(self, "inputs", Inputs(self.inputs, self.sizes))
        else:
            require(not self.sizes, "`sizes` goes with `inputs={name: Array(...)}`. Remove it.")
        require(
            self.inputs is None or callable(self.inputs),
            "`inputs` must be {name: Array(...)} or a generator.",
        )
        require(
            isinstance(self.groups, Mapping)
            and all(
                group is None or isinstance(group, Group) or callable(group) for group in self.groups.values()
            ),
            'write `groups` by name: groups={"sorted": Group(generator)}.',
        )
        require(PUBLIC not in self.groups, f"`{PUBLIC}` is the name of the public cases. Rename that group.")
        require(self.valid is None or callable(self.valid), "`valid` must be a function of the arguments.")
        _check_tolerance(self.tolerance)
        require(
            is_list_of(str, self.forbid),
            'write `forbid` as a list of names: forbid=["scipy.special.softmax"].',
        )
        require(is_list_of(Example, self.examples), "write `examples` as a list: examples=[Example(...)].")
        check_seconds(self.seconds)

    @property
    def exceptions(self) -> dict[str, type[Exception]]:
        kinds = self.raises if isinstance(self.raises, tuple | list) else [self.raises]
        return {getattr(kind, "__name__", ""): kind for kind in kinds}

    def _check_rules(self) -> None:
        _check_use(self.use)
        _check_order(self.ordered)
        _check_weights(
            self.parts, 'write `parts` with a weight above 0 each: parts={"loss": 1, "gradient": 2}.'
        )
        require(
            all(isinstance(kind, type) and issubclass(kind, Exception) for kind in self.exceptions.values()),
            "`raises` takes a class of exception, without quotes: raises=ValueError.",
        )
        for keyword in ("may_change", "in_place", "must_call", "gradient"):
            names = getattr(self, keyword)
            require(
                is_list_of(str, names) or (keyword == "may_change" and isinstance(names, bool)),
                f'write `{keyword}` as a list of names: {keyword}=["x"].',
            )
        require(
            isinstance(self.draws, int) and 100 <= self.draws <= 20_000, "`draws` must be from 100 to 20000."
        )
        ways = [name for name in ("judge", "parts", "random", "figure") if getattr(self, name)]
        require(
            len(ways) < 2, f"`{'` and `'.join(ways)}` do not go together. Keep one, or ask two questions."
        )
        for keyword in ("exact_dtype", "gradient"):
            require(
                not (getattr(self, keyword) and (self.judge or self.random or self.figure)),
                f"`{keyword}` needs one right result, so it does not go with `judge`, `random` or `figure`.",
            )
        require(
            not (self.gradient and (self.parts or self.in_place)),
            "`gradient` does not go with `parts` or `in_place`. Keep one, or ask two questions.",
        )


def _check_use(use: object) -> None:
    require(use is None or callable(use), "`use` must be a function of the answer and then the arguments.")


def _check_order(order: object) -> None:
    require(order in (None, True, False, "all"), '`ordered` must be True, False or "all".')


def _check_weights(weights: object, problem: str) -> None:
    require(
        isinstance(weights, Mapping)
        and all(
            isinstance(name, str) and is_number(weight) and weight > 0 for name, weight in weights.items()
        ),
        problem,
    )


def _check_tolerance(given: object) -> None:
    require(isinstance(given, Tolerance), "write `tolerance=Tolerance(absolute=..., relative=...)`.")


@dataclass(frozen=True, kw_only=True)
class Number(_Scored):
    """A short answer that is a number."""

    within: float = 0.0
    """How far off it may be. With 0, nine digits must agree."""
    percent: bool = False
    """The reference is in percent, and `10`, `"10%"` and `0.1` all match 10."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(is_number(self.within) and self.within >= 0, "`within` must be a number from 0 up.")

    @property
    def form(self) -> Form:
        return Form(percent=self.percent, within=self.within)


@dataclass(frozen=True)
class Choice(_Scored):
    """A short answer that is one of the letters or digits in `options`, or `several` of them, right only as a whole."""

    options: str
    several: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require(
            isinstance(self.options, str)
            and self.options.isascii()
            and (self.options.isalpha() or self.options.isdigit()),
            'give the options as letters, such as Choice("ABCD"), or as digits: Choice("1234").',
        )

    @property
    def form(self) -> Form:
        return Form(self.options.upper(), self.several)


@dataclass(frozen=True, kw_only=True)
class Value(_Scored):
    """A variable. `tolerance`, `ordered`, `exact_words` and `seconds` are as for `Question`.

    `reference.py` sets it too, and may use what the lesson's cells above it define. Each answer there becomes a
    cell of the solution notebook, and `working.py` finds the cell for the lines between them.
    """

    tolerance: Tolerance = Tolerance()
    ordered: Order = None
    exact_words: bool = False
    judge: Judge | None = None
    """A secret function of the value and the `inputs`, which returns a complaint or `None`."""
    use: Use | None = None
    """A function of the object and the `inputs`, which returns what is judged."""
    inputs: Sequence[Any] = ()
    """The hidden arguments of `use`."""
    example: Sequence[Any] | None = None
    """Public arguments of `use`, on which only the result's form is checked."""
    shape: Sequence[int | None] | None = None
    """The shape that the notebook checks. `None` keeps a length secret.

    By default it checks the lengths that the text above the question states, as in "(n, 64)" or "length 10".
    """
    practice: bool = False
    """The notebook says right or wrong at once, so the handout holds the right value."""
    seconds: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_use(self.use)
        _check_order(self.ordered)
        _check_tolerance(self.tolerance)
        check_seconds(self.seconds)
        require(self.judge is None or callable(self.judge), "`judge` must be a function of the value.")
        require(
            all(
                isinstance(arguments, list | tuple)
                for arguments in (self.inputs, () if self.example is None else self.example)
            ),
            "write `inputs` and `example` as lists of arguments: inputs=[test_x].",
        )
        require(
            self.use or not (self.inputs or self.example), "`inputs` and `example` go with `use`. Add it."
        )
        require(
            self.shape is None
            or (
                isinstance(self.shape, list | tuple)
                and all(length is None or type(length) is int for length in self.shape)
            ),
            "write `shape` as a tuple, with None for a length that stays secret: shape=(None, 64).",
        )
        require(
            self.shape is None or self.example is not None or not self.inputs,
            "`shape` is that of the result on `example`. Add one.",
        )
        require(isinstance(self.practice, bool), "`practice` must be True or False.")
        require(
            not (self.practice and (self.judge or self.inputs or self.example)),
            "`practice` would put `judge` and `inputs` into the handout, and needs no `example`. Drop it, or those.",
        )


@dataclass(frozen=True)
class Criterion(metaclass=Declaration):
    """A rubric's criterion, worth `points`. Once marked, students read `says`, and whether they met it."""

    points: float
    says: Text

    def __post_init__(self) -> None:
        require(is_text(self.says) and self.says, "`says` must be a string, or one for each language.")


@dataclass(frozen=True, kw_only=True)
class Written(_Scored):
    """An answer that a person marks. It may be worth 0 points.

    The answer is all that a student adds between the prompt and its check, with drawn figures, pasted pictures,
    and the PNG or JPEG files of the upload that it links.
    """

    MIN_POINTS: ClassVar[float] = 0

    rubric: Mapping[str, float | Criterion] = field(default_factory=dict)
    """`{criterion: points or Criterion}`. Only staff see the keys, and a reworded key is a new criterion."""
    notes: str = ""
    """Markdown that only staff see, such as a model answer."""
    figure: bool = False
    """Gives a code cell to draw in, in place of a text cell."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_weights(
            self.weights if isinstance(self.rubric, Mapping) else None,
            'write `rubric` with points above 0 each: rubric={"Names overfitting": 2}.',
        )
        require(isinstance(self.notes, str), "`notes` must be a string. Put it in quotes.")
        total = round(sum(self.weights.values()), 2)
        require(
            total in (0, self.points),
            f"the rubric adds up to {total:g}, not {self.points:g}. Make them agree.",
        )

    @property
    def weights(self) -> dict[str, float]:
        return {
            name: worth.points if isinstance(worth, Criterion) else worth
            for name, worth in self.rubric.items()
        }

    @property
    def says(self) -> dict[str, Text]:
        """Gives the words of the criteria that students see."""
        return {name: worth.says for name, worth in self.rubric.items() if isinstance(worth, Criterion)}


AnyQuestion = Question | Number | Choice | Value | Written | Tested

"""What an author declares in `checks.py`. A question's id is the name of its variable."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np

from fenshu.course.arguments import Argument
from fenshu.course.author_errors import SourceLine, caller
from fenshu.course.declarations import Declaration, is_number, is_pair, is_text, require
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
    """A number is right when `|got - want| <= absolute + relative * |want|`."""

    def __post_init__(self) -> None:
        require(
            all(is_number(part) and part >= 0 for part in (self.absolute, self.relative)),
            "both parts of a tolerance must be numbers from 0 up.",
        )


@dataclass(frozen=True)
class Group(metaclass=Declaration):
    """Hidden cases that test one thing, and earn their share of the points together or not at all."""

    generate: Generator | None = None
    """By default, the question's inputs."""
    title: Text = ""
    weight: float = 1
    cases: int | None = None
    """By default, an equal part of the question's hidden cases."""
    sizes: tuple[int, int] = (1, 12)
    """The least and greatest `size` that the generator is called with."""
    non_contiguous: bool = False
    where: Callable[..., bool] | None = None
    """Takes the arguments. The cases for which it is true belong to this group, and to no other."""
    use: Use | None = None
    """This replaces the question's `use`."""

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
    """A public case. If it fails, the student reads `says`, where `{got}` stands for their result.

    `value` is the figure that `says` states, right to `decimals` places, by default as many as it is written
    with. `verify` holds the reference to it.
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
    """A function or a class to write. Its reference has the same name in `reference.py`."""

    inputs: Mapping[str, Argument] | Inputs | Generator | None = None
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
    use: Use | None = None
    parts: Mapping[str, float] = field(default_factory=dict)
    """The weight of each part of a tuple or a dict, which earns its share by itself."""
    raises: type[Exception] | tuple[type[Exception], ...] = ()
    """Where the reference raises one of these, so must the answer."""
    may_change: Sequence[str] | bool = ()
    in_place: Sequence[str] = ()
    """The arguments that are judged after the call, in place of what it returns."""
    no_loops: bool = False
    must_call: Sequence[str] = ()
    exact_dtype: bool = False
    """Each array or tensor of the result must be one, of the dtype that the reference gives."""
    gradient: Sequence[str] = ()
    """The tensors among the arguments that the right gradient must reach."""
    ordered: Order = None
    random: bool | None = None
    """By default, whether it has no judge and takes a seed or a generator."""
    draws: int = 2000
    figure: bool = False
    exact_words: bool = False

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
        require(
            isinstance(self.tolerance, Tolerance), "write `tolerance=Tolerance(absolute=..., relative=...)`."
        )
        require(
            _is_list_of(str, self.forbid),
            'write `forbid` as a list of names: forbid=["scipy.special.softmax"].',
        )
        require(_is_list_of(Example, self.examples), "write `examples` as a list: examples=[Example(...)].")
        require(
            self.seconds is None or (is_number(self.seconds) and self.seconds > 0),
            "`seconds` must be a number above 0.",
        )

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
                _is_list_of(str, names) or (keyword == "may_change" and isinstance(names, bool)),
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


def _is_list_of(kind: type, items: object) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, kind) for item in items)


@dataclass(frozen=True, kw_only=True)
class Number(_Scored):
    """A short answer that is a number. With `percent`, 10, "10%" and 0.1 all mean the same."""

    within: float = 0.0
    percent: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require(is_number(self.within) and self.within >= 0, "`within` must be a number from 0 up.")

    @property
    def form(self) -> Form:
        return Form(percent=self.percent, within=self.within)


@dataclass(frozen=True)
class Choice(_Scored):
    """A short answer that is one of the letters or digits in `options`, or `several` of them."""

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
    """A variable. `reference.py` sets it too, and may use what the lesson's cells above it define."""

    tolerance: Tolerance = Tolerance()
    ordered: Order = None
    exact_words: bool = False
    judge: Judge | None = None
    """Takes the value and then the inputs. It stays in the bundle, so it may know secrets."""
    use: Use | None = None
    """It turns an object, such as a fitted model, into a value to judge."""
    inputs: Sequence[Any] = ()
    """The hidden arguments of `use`."""
    example: Sequence[Any] | None = None
    """Public arguments of `use`, on which only the form of the result is checked."""
    shape: Sequence[int | None] | None = None
    """The shape that the notebook checks, with None for a length that stays secret."""
    practice: bool = False
    """The notebook says right or wrong at once, so the handout holds the right value."""
    seconds: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_use(self.use)
        _check_order(self.ordered)
        require(
            isinstance(self.tolerance, Tolerance), "write `tolerance=Tolerance(absolute=..., relative=...)`."
        )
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
    """A criterion of a rubric that students see: they read `says`, and whether they met it."""

    points: float
    says: Text

    def __post_init__(self) -> None:
        require(is_text(self.says) and self.says, "`says` must be a string, or one for each language.")


@dataclass(frozen=True, kw_only=True)
class Written(_Scored):
    """An answer in words, or a cell's figure, which a person marks."""

    MIN_POINTS: ClassVar[float] = 0

    rubric: Mapping[str, float | Criterion] = field(default_factory=dict)
    """What earns points, and how many. Ticks belong to the keys, which only staff see."""
    notes: str = ""
    """Markdown that only staff see, such as a model answer."""
    figure: bool = False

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

"""What an author declares for a question that tests mark, as `fenshu import` writes it."""

import ast
import math
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

from IPython.core.inputtransformer2 import TransformerManager

from fenshu.course.author_errors import SourceLine, caller
from fenshu.course.declarations import Declaration, check_seconds, is_list_of, is_number, require

TEST_FILES = "test_files"


def as_python(code: str) -> str:
    """Gives the cell with calls in place of its magics."""
    return str(TransformerManager().transform_cell(code))


def parsed(code: str) -> ast.Module | None:
    """Gives None if a cell is not Python."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(as_python(code))
    except (SyntaxError, ValueError):
        return None


@dataclass(frozen=True)
class Test(metaclass=Declaration):
    """Python `code` that runs where its question stands, and fails by raising."""

    code: str
    hidden: bool = False
    """Students do not get it."""
    points: float | None = None
    """By default, an equal part of what the other tests leave."""
    shows: str | None = None
    """What it must print, as in a doctest.

    The value of its last line follows what it printed.
    """
    hint: str = ""
    """What the student reads if it fails."""
    files: Sequence[str] = ()
    """Secret files of `solutions/ID/test_files/`, which a hidden test may open."""
    place: SourceLine = field(default_factory=caller, repr=False)

    def __post_init__(self) -> None:
        require(isinstance(self.code, str), "a test's code must be a string. Put it in triple quotes.")
        require(isinstance(self.shows, str | None), "`shows` must be a string. Put it in quotes.")
        require(isinstance(self.hint, str), "`hint` must be a string. Put it in quotes.")
        require(
            self.points is None or (is_number(self.points) and self.points >= 0),
            "a test's points must be a number from 0 up.",
        )
        require(is_list_of(str, self.files), 'write `files` as a list: files=["expected.npy"].')
        require(self.hidden or not self.files, "a public test would hand out its `files`. Add `hidden=True`.")
        object.__setattr__(self, "code", textwrap.dedent(self.code).strip("\n").rstrip())
        require(parsed(self.code), "this test is not valid Python. Correct its syntax.")


@dataclass(frozen=True, kw_only=True)
class Tested(metaclass=Declaration):
    """An imported question, whose `tests`, a list of `Test`, share its `points`."""

    tests: Sequence[Test]
    points: float = 1
    all_or_nothing: bool = False
    """Every test must pass for any points."""
    as_cell: bool = False
    """The tests run as one notebook cell and pass or fail together, as in nbgrader.

    What the public ones define stays in the notebook.
    """
    by_hand: bool = False
    """A person marks it, and the tests give no verdict."""
    seconds: float | None = None
    """For the hidden tests. By default the assignment's, doubled until it is eight times the master's time."""
    place: SourceLine = field(default_factory=caller, repr=False)

    def __post_init__(self) -> None:
        require(
            is_list_of(Test, self.tests) and self.tests,
            'write `tests` as a list: tests=[Test("assert f(1) == 2")].',
        )
        require(
            is_number(self.points) and self.points >= 0 and round(self.points, 2) == self.points,
            "points must be a number from 0 up, with at most two decimals.",
        )
        check_seconds(self.seconds)
        require(
            not self.as_cell or all(test.points is None and test.shows is None for test in self.tests),
            "the tests of one cell have no `points` or `shows` of their own. Remove those, or `as_cell`.",
        )
        total = math.fsum(self.shares)
        require(
            abs(total - self.points) < 0.0051,
            f"the tests' points add up to {total:g}, not {self.points:g}. Make them agree.",
        )

    @property
    def shares(self) -> list[float]:
        """Lists the points of each test."""
        stated = [test.points for test in self.tests if test.points is not None]
        rest = max(0.0, self.points - math.fsum(stated)) / max(1, len(self.tests) - len(stated))
        return [rest if test.points is None else test.points for test in self.tests]

    @property
    def public_code(self) -> str:
        return "\n\n".join(test.code for test in self.tests if not test.hidden)

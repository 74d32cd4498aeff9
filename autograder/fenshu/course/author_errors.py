"""Errors for authors: the file, the line and the remedy."""

import difflib
import inspect
import linecache
import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from fenshu.errors import UserError
from fenshu_student.time_limit import TimeIsUp

_FRAMEWORK = str(Path(__file__).parent)
_JUDGE_REMEDY = (
    "It must return a complaint for any wrong answer of the right shape, whose numbers are floats."
)


class SourceLine(NamedTuple):
    path: Path
    line: int = 1

    def __str__(self) -> str:
        """Writes the path from the course folder down, as in `solutions/pixels/reference.py:12`."""
        parts = self.path.parts
        starts = [i for i, part in enumerate(parts[:-2]) if part in ("assignments", "solutions")]
        return f"{Path(*parts[max(starts, default=0) :]).as_posix()}:{self.line}"


class AuthorError(UserError):
    def __init__(self, place: SourceLine, problem: str) -> None:
        super().__init__(f"{place}: {problem}")
        self.place = place


class ErrorList:
    """Gathers an author's errors, so that one run reports them all."""

    def __init__(self) -> None:
        self.found: list[AuthorError] = []
        self.unsound: set[str] = set()
        """These questions are checked no further, since that would only show the same errors again."""

    @property
    def messages(self) -> list[str]:
        return [*dict.fromkeys(map(str, self.found))]

    def add(self, place: SourceLine, problem: str) -> None:
        self.found.append(AuthorError(place, problem))

    @contextmanager
    def noting(self, *questions: str) -> Iterator[None]:
        """An error ends only this block, and makes these questions unsound."""
        try:
            yield
        except AuthorError as error:
            self.found.append(error)
            self.unsound.update(questions)

    def raise_any(self) -> None:
        if len(self.messages) > 1:
            raise UserError("\n\n".join([f"There are {len(self.messages)} problems.", *self.messages]))
        if self.found:
            raise self.found[0]


def caller() -> SourceLine:
    """Gives the line of the author's file that is running."""
    frame: FrameType | None = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith((_FRAMEWORK, "<string>")):
        frame = frame.f_back
    assert frame
    file, line = frame.f_code.co_filename, frame.f_lineno
    # Python 3.10 places a decorator's call on the `def` below it.
    if linecache.getline(file, line).startswith("def ") and linecache.getline(file, line - 1).startswith("@"):
        line -= 1
    return SourceLine(Path(file), line)


def place_of(function: Callable[..., Any]) -> SourceLine:
    """Gives the line of a mistake's or an alternative's declaration, or else that of the definition."""
    if variant := getattr(function, "__dict__", {}).get("variant"):
        return SourceLine(*variant.place)
    if inspect.isclass(function):
        return SourceLine(Path(inspect.getfile(function)), inspect.getsourcelines(function)[1])
    code = inspect.unwrap(function).__code__
    return SourceLine(Path(code.co_filename), code.co_firstlineno)


def line_with(path: Path, text: str, pattern: str) -> SourceLine:
    found = re.search(pattern, text, re.MULTILINE)
    return SourceLine(path, text.count("\n", 0, found.end()) + 1 if found else 1)


def suggestion(word: str, known: Iterable[str]) -> str:
    known = sorted(known)
    close = difflib.get_close_matches(word, known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(known) or '(none yet)'}."


@contextmanager
def blaming(place: SourceLine, doing: str, remedy: str) -> Iterator[None]:
    """Reports an exception in the author's code at its last line within the course."""
    try:
        yield
    except UserError:
        raise
    except SyntaxError as error:
        where = SourceLine(Path(error.filename or place.path), error.lineno or 1)
        raise AuthorError(where, f"{error.msg}. Correct the syntax.") from None
    except (Exception, SystemExit, TimeIsUp) as error:
        # The time limit raises again on the way out, and the first one knows the line.
        while isinstance(error, TimeIsUp) and isinstance(error.__context__, TimeIsUp):
            error = error.__context__
        ours = [
            SourceLine(Path(frame.filename), frame.lineno or 1)
            for frame in traceback.extract_tb(error.__traceback__)
            if Path(frame.filename).parent.name == place.path.parent.name
            and Path(frame.filename).parent.parent.name in ("assignments", "solutions")
        ]
        what = "ran out of time" if isinstance(error, TimeIsUp) else f"raised {type(error).__name__}: {error}"
        if any(line.path.name == "judges.py" for line in ours) and place.path.name == "checks.py":
            doing, remedy = "the judge", _JUDGE_REMEDY
        if isinstance(error, ModuleNotFoundError):
            remedy = (
                "Correct the name, or install the package and list it under `packages` in assignment.toml."
            )
        raise AuthorError(ours[-1] if ours else place, f"{doing} {what.rstrip('.: ')}. {remedy}") from None

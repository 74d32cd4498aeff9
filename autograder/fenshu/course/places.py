"""Errors for authors: the file, the line and the remedy."""

import difflib
import inspect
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


class Place(NamedTuple):
    path: Path
    line: int = 1

    def __str__(self) -> str:
        """From the course folder down, as in `solutions/pixels/reference.py:12`."""
        parts = self.path.parts
        starts = [i for i, part in enumerate(parts[:-2]) if part in ("assignments", "solutions")]
        return f"{Path(*parts[max(starts, default=0) :]).as_posix()}:{self.line}"


class AuthorError(UserError):
    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(f"{place}: {problem}")


def caller() -> Place:
    """The line of the author's file that is running."""
    frame: FrameType | None = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith((_FRAMEWORK, "<string>")):
        frame = frame.f_back
    assert frame
    return Place(Path(frame.f_code.co_filename), frame.f_lineno)


def place_of(function: Callable[..., Any]) -> Place:
    code = inspect.unwrap(function).__code__
    return Place(Path(code.co_filename), code.co_firstlineno)


def line_with(path: Path, text: str, pattern: str) -> Place:
    found = re.search(pattern, text, re.MULTILINE)
    return Place(path, text.count("\n", 0, found.end()) + 1 if found else 1)


def suggestion(word: str, known: Iterable[str]) -> str:
    known = sorted(known)
    close = difflib.get_close_matches(word, known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(known) or '(none yet)'}."


@contextmanager
def blaming(place: Place, doing: str, remedy: str) -> Iterator[None]:
    """Reports an exception in the author's code at its last line within the course."""
    try:
        yield
    except UserError:
        raise
    except SyntaxError as error:
        where = Place(Path(error.filename or place.path), error.lineno or 1)
        raise AuthorError(where, f"{error.msg}. Correct the syntax.") from None
    except (Exception, SystemExit, TimeIsUp) as error:
        ours = [
            Place(Path(frame.filename), frame.lineno or 1)
            for frame in traceback.extract_tb(error.__traceback__)
            if Path(frame.filename).parent.name == place.path.parent.name
            and Path(frame.filename).parent.parent.name in ("assignments", "solutions")
        ]
        what = "ran out of time" if isinstance(error, TimeIsUp) else f"raised {type(error).__name__}: {error}"
        raise AuthorError(ours[-1] if ours else place, f"{doing} {what.rstrip('.')}. {remedy}") from None


class Declaration(type):
    """Answers a misspelt keyword with the line and the nearest right one."""

    def __call__(cls, *args: Any, **keywords: Any) -> Any:
        known = inspect.signature(cls.__init__).parameters.keys() - {"self", "place"}  # type: ignore[misc]
        for keyword in sorted(keywords.keys() - known):
            raise AuthorError(caller(), f"{cls.__name__} has no `{keyword}`. {suggestion(keyword, known)}")
        return super().__call__(*args, **keywords)

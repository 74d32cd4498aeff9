"""Lets a demonstration call a student's function, which may be blank, raise, hang, print or change its arguments."""

import inspect
import math
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from functools import partial, wraps
from types import FrameType
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display

from fenshu_student.cases.finding import marked_up
from fenshu_student.kernel.printed import Printed, displays_printed
from fenshu_student.notebook import views
from fenshu_student.notebook.phrases import say
from fenshu_student.notebook.stopping import last_line_in_a_cell, stoppable
from fenshu_student.time_limit import SLOWDOWN, TimeIsUp, time_limit

SECONDS = 30
_MAX_PRINTED, _MAX_PRINTED_LINES = 500, 5
_MAX_PICTURES = 3


class AnswerFailed(Exception):
    """Its text tells the student, in their language, what went wrong. Backticks in it mark code."""

    @property
    def html(self) -> str:
        return marked_up(str(self))


class _ThreadState(threading.local):
    """JupyterLab may redraw a slider in one thread while a cell runs in another."""

    running = ""
    """The name of the student's function that is running. After an error, it names the one at fault."""
    function: Any = None
    """That function itself."""
    printed: defaultdict[str, Printed] | None = None
    """The start of what each function has printed, or None outside a demonstration."""


_thread = _ThreadState()


def demonstration(
    show: Callable[..., Any] | None = None, *, seconds: float = SECONDS, may_change: Collection[str] = ()
) -> Any:
    """Decorates a function that is given the student's functions as arguments.

    They get copies of their own arguments, except those named in `may_change`, and little of what they
    print is shown. After an error or `seconds`, the student reads a note in place of a traceback.
    """
    if show is None:
        return partial(demonstration, seconds=seconds, may_change=may_change)

    @wraps(show)
    def safe(*arguments: Any, **keywords: Any) -> Any:
        given = inspect.signature(show).bind(*arguments, **keywords)
        for name, value in given.arguments.items():
            if inspect.isroutine(value) or isinstance(value, partial | np.ufunc):
                given.arguments[name] = _watched(value, name, copies=name not in may_change)
        try:
            return guarded(partial(show, *given.args, **given.kwargs), seconds)
        except AnswerFailed as failure:
            display(explained(failure))
            return None

    return safe


def call_safely(function: Callable[..., Any], *arguments: Any, seconds: float = SECONDS) -> Any:
    """Calls the function on copies of the arguments. If the call fails, this raises AnswerFailed."""
    name = getattr(function, "__name__", "")
    # A lambda is the author's own, so the name to report is that of whatever it calls.
    watched = _watched(function, name if name.isidentifier() else "", copies=True)
    return guarded(partial(watched, *arguments), seconds)


def guarded(action: Callable[[], Any], seconds: float, shows_printed: bool = True) -> Any:
    """Runs the action under a time limit, and turns whatever goes wrong into AnswerFailed."""
    outer, seconds = (_thread.running, _thread.function), SLOWDOWN * seconds
    limit = time_limit(seconds) if seconds < math.inf else nullcontext()
    try:
        with stoppable(notebook_language()), _output_captured(shows_printed), limit:
            return action()
    except AnswerFailed:
        raise
    except (Exception, SystemExit, TimeIsUp) as error:
        raise AnswerFailed(_what_happened(error, _thread.running, seconds)) from error
    finally:
        _thread.running, _thread.function = outer


def explained(failure: AnswerFailed) -> views.View:
    """Gives the note for a student. An author, whose answers are right, gets the error itself."""
    if getattr(_grader(), "is_authors", False):
        raise failure.__cause__ if isinstance(failure.__cause__, Exception) else failure
    return views.note(str(failure))


def notebook_language() -> str:
    return getattr(_grader(), "language", "en")


def _grader() -> Any:
    return getattr(get_ipython(), "user_ns", {}).get("grader")


def _watched(function: Callable[..., Any], name: str, copies: bool) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        if copies:
            arguments, keywords = _copied(arguments), _copied(keywords)
        if name:
            arguments = tuple(map(_as_callback, arguments))
            keywords = {key: _as_callback(value) for key, value in keywords.items()}
        outer = _thread.running, _thread.function
        _thread.running, _thread.function = name, function
        value = function(*arguments, **keywords)
        _thread.running, _thread.function = outer
        return value

    call.__name__ = name
    return call


def _as_callback(value: Any) -> Any:
    """A lambda or an inner function is the author's, so its errors are not those of the answer that calls it."""
    if inspect.isfunction(value) and "<" in value.__qualname__:
        return wraps(value)(_watched(value, "", copies=False))
    return value


def _printer(frame: FrameType | None) -> str:
    """Names the student's function that prints from this frame: the one that is running, or a helper of it."""
    code, names = getattr(_thread.function, "__code__", None), getattr(_thread.function, "__globals__", {})
    while code and frame and frame.f_code is not code:
        name = frame.f_code.co_name
        # An imported function, such as `display`, prints for its caller.
        if frame.f_globals is names and getattr(names.get(name), "__code__", None) is frame.f_code:
            return name
        frame = frame.f_back
    return _thread.running


def _copied(value: Any) -> Any:
    """Only data is copied. A generator of random numbers must go on from where the last call left it."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if type(value) in (list, tuple, set):
        return type(value)(map(_copied, value))
    if type(value) is dict:
        return {key: _copied(item) for key, item in value.items()}
    return value.copy() if hasattr(value, "iloc") else value


def _what_happened(error: BaseException, name: str, seconds: float) -> str:
    language = notebook_language()
    if isinstance(error, TimeIsUp):
        return say(language, "call_stopped" if name else "too_slow", name=name, seconds=seconds)
    if isinstance(error, NotImplementedError) and name:
        return say(language, "finish_first", names=f"`{name}`")
    summary = f"{type(error).__name__}: {error}"[:200].replace("`", "'")
    if not name:
        return say(language, "unusable", error=summary)
    frame = last_line_in_a_cell(error, language)
    where = say(language, "raised_at", frame=frame) if frame else ""
    return say(language, "call_raised", name=name, error=summary) + where


@contextmanager
def _output_captured(shows_printed: bool) -> Iterator[None]:
    if _thread.printed is not None:
        yield
        return
    printed = _thread.printed = defaultdict(partial(Printed, _MAX_PRINTED, _MAX_PRINTED_LINES))
    try:
        with (
            redirect_stdout(_Stream(sys.stdout)),
            redirect_stderr(_Stream(sys.stderr)),
            displays_printed(lambda: _thread.running, _MAX_PICTURES if shows_printed else 0),
        ):
            yield
    finally:
        _thread.printed = None
        if shows_printed:
            for name, text in printed.items():
                key = "call_flooded" if text.is_cut else "call_printed"
                display(views.quotation(say(notebook_language(), key, name=name), text.take()))


class _Stream:
    """Keeps the start of what a student's function writes, and passes everything else on."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        if not _thread.running or _thread.printed is None:
            return int(self._stream.write(text) or 0)
        return _thread.printed[_printer(sys._getframe(1))].write(text)

    def flush(self) -> None:
        if not _thread.running:
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

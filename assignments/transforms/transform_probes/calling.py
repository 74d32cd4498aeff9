"""Calls the student's functions without letting them hang or flood the notebook."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.time_limit import TimeIsUp, time_limit

Function = Callable[..., Any]

_MOST_ROWS = 500


class Attempt(NamedTuple):
    """`outcome` is returned, unwritten, stopped, raised or not_weights."""

    outcome: str
    weights: np.ndarray | None = None
    error: str = ""


@contextmanager
def quietly() -> Iterator[None]:
    """Drops what is printed: a picture may call a function hundreds of times."""
    with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        yield


def in_batches(transform: Function, points: np.ndarray) -> np.ndarray:
    """Transforms any number of points, never more at once than the questions allow."""
    starts = range(0, len(points), _MOST_ROWS)
    return np.concatenate([transform(points[start : start + _MOST_ROWS]) for start in starts])


def ask_for_weights(function: Function, *arguments: Any, count: int, seconds: float = 10) -> Attempt:
    """Calls a function that should return `count` weights, but may fail or never end."""
    try:
        with quietly(), time_limit(seconds):
            answer = function(*arguments)
    except TimeIsUp:
        return Attempt("stopped")
    except NotImplementedError:
        return Attempt("unwritten")
    except (Exception, SystemExit) as error:
        return Attempt("raised", error=describe(error))
    return as_weights(answer, count)


def as_weights(answer: Any, count: int) -> Attempt:
    try:
        weights = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        return Attempt("not_weights")
    if weights.shape != (count,) or not np.isfinite(weights).all():
        return Attempt("not_weights")
    return Attempt("returned", weights)


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:200]

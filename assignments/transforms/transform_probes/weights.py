"""Gets weights and features from the student's functions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fenshu_student import AnswerFailed, call_safely

from .words import say

Function = Callable[..., Any]

_MAX_ROWS = 500


def in_batches(transform: Function, points: np.ndarray) -> np.ndarray:
    """Transforms any number of points, never more at once than the questions allow."""
    starts = range(0, len(points), _MAX_ROWS)
    return np.concatenate([transform(points[start : start + _MAX_ROWS]) for start in starts])


def ask_for_weights(
    function: Function, *arguments: Any, count: int, language: str, seconds: float = 10
) -> tuple[np.ndarray | None, str]:
    """The `count` weights that it returns, or None and the reason as HTML. The picture is drawn either way."""
    try:
        weights = as_weights(call_safely(function, *arguments, seconds=seconds), count)
    except AnswerFailed as failure:
        return None, failure.html
    return weights, say("not_weights", language, name=function.__name__) * (weights is None)


def as_weights(answer: Any, count: int) -> np.ndarray | None:
    try:
        weights = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        return None
    return weights if weights.shape == (count,) and np.isfinite(weights).all() else None

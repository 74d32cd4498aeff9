"""Guesses which two edits mend a result together, from what each does to it alone."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fenshu_student.feedback.surveys import Candidate
from fenshu_student.values.compare import numbers_side_by_side

_MAX_PAIRS, _MAX_EDITS, _MAX_NUMBERS = 24, 150, 4


def promising_pairs(want: Any, got: Any, edited: Mapping[Candidate, Any]) -> list[Candidate]:
    """Lists the pairs whose effects, added or multiplied, come nearest to `want`.

    `edited` holds each edit's result, the likeliest edit first. A pair has the line and kind of its first edit.
    """
    target, start = _numbers(want, want), _numbers(got, want)
    if target is None or start is None:
        return []
    chosen = np.argsort(-np.abs(target - start), kind="stable")[:_MAX_NUMBERS]
    effects: dict[bytes, tuple[Candidate, np.ndarray]] = {}
    with np.errstate(all="ignore"):
        for edit, value in edited.items():
            numbers = _numbers(value, want)
            if numbers is not None and (np.abs(numbers - start) > 1e-9 * np.abs(start)).any():
                effects.setdefault(numbers.astype(np.float32).tobytes(), (edit, numbers[chosen]))
        if len(effects) < 2:
            return []
        edits, rows = zip(*list(effects.values())[:_MAX_EDITS])
        ones, others = np.triu_indices(len(edits), 1)
        one, other = np.array(rows)[ones], np.array(rows)[others]
        start, target = start[chosen], target[chosen]
        added, multiplied = (
            np.abs(guess - target).sum(axis=1) for guess in (one + other - start, one * other / start)
        )
        # Rounding leaves exact guesses in the order of their edits.
        misses = (np.fmin(added, multiplied) / np.abs(start - target).sum()).round(6)
    best = np.argsort(misses, kind="stable")[:_MAX_PAIRS]
    return [
        edits[ones[at]]._replace(numbers=edits[ones[at]].numbers + edits[others[at]].numbers) for at in best
    ]


def has_form_of(value: Any, want: Any) -> bool:
    return _numbers(value, want) is not None


def _numbers(value: Any, want: Any) -> np.ndarray | None:
    """Gives the numbers of a value, if they are finite and arranged as those of `want` are."""
    if _holds_floats(value) and _holds_floats(want) and np.shape(value) == np.shape(want):
        numbers = np.ravel(value)  # This is the usual result, and the general way is slow.
    elif both := numbers_side_by_side(value, want):
        numbers = both[0]
    else:
        return None
    return numbers if numbers.size and np.isfinite(numbers).all() else None


def _holds_floats(value: Any) -> bool:
    return isinstance(value, float | np.ndarray) and np.asarray(value).dtype == float

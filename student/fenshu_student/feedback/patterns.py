"""What an answer's wrong results have in common, for when nothing tells why they are wrong."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Attempt
from fenshu_student.feedback.general_diagnoses import MIN_CASES, Named
from fenshu_student.values.compare import difference, difference_in_any_order
from fenshu_student.values.tolerance import Tolerance

IDS = (
    "cut_short", "too_long", "misplaced", "some_columns", "parts_out_of_order", "many_for_one", "only_zeros",
)  # fmt: skip
TRENDS = ("only_when_large", "wrong_shape", "too_high", "too_low")
_MAX_SEARCHED = 100
# With fewer cases, all may lie on one side by chance.
_MIN_FOR_TREND = 10


def pattern_in(checks: CallChecks, attempt: Attempt) -> Named | None:
    """Finds a pattern that holds for every failing case."""
    returned, tolerance = attempt.returned, checks.tolerance
    if not checks.matcher.has_one_right_value or not set(attempt.wrong) <= returned.keys():
        return None
    pairs = [checks.as_floats(case, returned[case].value) for case in attempt.wrong]
    if len(pairs) >= MIN_CASES and (name := _of_form(attempt, pairs)):
        return name, {}
    if len(pairs) < MIN_CASES or not all(_has_items(value) for pair in pairs for value in pair):
        return None
    # An empty result or a single item is part of too many results to count as a pattern.
    are_long = sum(min(map(len, pair)) > 1 for pair in pairs) >= MIN_CASES
    tests: dict[str, Callable[[Any, Any], bool]] = {
        "cut_short": lambda got, want: _holds(want, got, tolerance, at_an_end=True),
        "too_long": lambda got, want: _holds(got, want, tolerance, at_an_end=False),
        "misplaced": lambda got, want: _has_same_items(got, want, tolerance),
    }
    if are_long:
        for name, test in tests.items():
            if all(test(got, want) for got, want in pairs):
                return name, {}
    columns = _wrong_columns(pairs, tolerance)
    return ("some_columns", {"columns": ", ".join(map(str, columns))}) if columns else None


def trend_in(checks: CallChecks, attempt: Attempt) -> str:
    """Finds a looser pattern, which serves where not even a corner holds the failures."""
    wrong, small = set(attempt.wrong), attempt.observations.keys() & checks.small_cases
    if not wrong or attempt.stops or checks.task.draws:
        return ""
    if len(small) >= _MIN_FOR_TREND and not wrong & small:
        return "only_when_large"
    if not checks.matcher.has_one_right_value or not wrong <= attempt.returned.keys():
        return ""
    pairs = [checks.as_floats(case, attempt.returned[case].value) for case in wrong]
    if len(pairs) < MIN_CASES or not all(isinstance(value, np.ndarray) for pair in pairs for value in pair):
        return ""
    if all(got.shape != want.shape for got, want in pairs):
        are_arrays = all(isinstance(attempt.returned[case].value, np.ndarray) for case in wrong)
        return "wrong_shape" if are_arrays else ""
    # Complex numbers have no order, and that of labels and of truths means nothing.
    if any(np.iscomplexobj(value) for pair in pairs for value in pair):
        return ""
    has_fractions = any((want % 1 > 0).any() for _, want in pairs if np.isfinite(want).all())
    if (
        len(pairs) < _MIN_FOR_TREND
        or not has_fractions
        or any(got.shape != want.shape for got, want in pairs)
    ):
        return ""
    if len({got.tobytes() for got, _ in pairs}) < MIN_CASES:  # A constant is no estimate at all.
        return ""
    for name, beyond in (("too_high", np.greater), ("too_low", np.less)):
        if all((beyond(got, want) | checks.tolerance.close(got, want)).all() for got, want in pairs):
            return name
    return ""


def _of_form(attempt: Attempt, pairs: list[tuple[Any, Any]]) -> str:
    """Looks for a fault that shows whatever the numbers are, so that a second slip does not hide it."""
    results = [seen.value for seen in attempt.returned.values()]
    if all(isinstance(value, np.ndarray) for pair in pairs for value in pair):
        if all(isinstance(result, np.ndarray) and not result.any() for result in results):
            return "only_zeros" if any(got.size > 1 for got, _ in pairs) else ""
        are_lists = all(type(result) is list for result in results)
        if are_lists and all(got.shape[1:] == want.shape or got.shape == (0,) for got, want in pairs):
            return "many_for_one" if any(got.size > want.size > 0 for got, want in pairs) else ""
    elif all(isinstance(value, tuple) for pair in pairs for value in pair) and len(pairs) == len(results):
        shapes = [[[getattr(part, "shape", (-1,)) for part in value] for value in pair] for pair in pairs]
        if all(got != want and sorted(got) == sorted(want) for got, want in shapes):
            return "parts_out_of_order"
    return ""


def _has_items(value: Any) -> bool:
    return isinstance(value, tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _holds(whole: Any, part: Any, tolerance: Tolerance, at_an_end: bool) -> bool:
    return any(difference(part, stretch, tolerance) is None for stretch in _stretches(whole, part, at_an_end))


def _stretches(whole: Any, part: Any, at_an_end: bool) -> Iterator[Any]:
    """Yields the pieces of the whole that are as long as the part, down the rows or else along them."""
    is_across = len(whole) == len(part) and getattr(whole, "ndim", 0) == getattr(part, "ndim", 0) == 2
    long, short = (whole.shape[1], part.shape[1]) if is_across else (len(whole), len(part))
    if long > short:
        for start in (0, long - short) if at_an_end else range(min(long - short + 1, _MAX_SEARCHED)):
            yield whole[:, start : start + short] if is_across else whole[start : start + short]


def _has_same_items(got: Any, want: Any, tolerance: Tolerance) -> bool:
    if isinstance(got, np.ndarray) and isinstance(want, np.ndarray) and got.shape == want.shape:
        return bool(tolerance.close(np.sort(got, axis=None), np.sort(want, axis=None)).all())
    return isinstance(want, tuple) and difference_in_any_order(got, want, tolerance) is None


def _wrong_columns(pairs: list[tuple[Any, Any]], tolerance: Tolerance) -> list[int]:
    """Lists the wrong columns of a result of a fixed width, if they are at most half of them."""
    arrays = [array for pair in pairs for array in pair]
    if not all(isinstance(array, np.ndarray) and array.ndim == 2 for array in arrays):
        return []
    if len({array.shape[1] for array in arrays}) > 1 or any(got.shape != want.shape for got, want in pairs):
        return []
    is_right = np.vstack([tolerance.close(got, want) for got, want in pairs]).all(axis=0)
    return [*map(int, np.flatnonzero(~is_right))] if is_right.mean() >= 0.5 else []

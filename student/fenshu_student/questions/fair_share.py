"""Raises or caps what the groups earn by the share of right cases, since one slip may fail all groups or few."""

from fenshu_student.cases.checks import Attempt
from fenshu_student.values.walk import fingerprint

MIN_IF_MOSTLY_RIGHT = 0.6
MAX_IF_MOSTLY_WRONG = 0.25
_ENOUGH_CASES = 10


def bounded(earned: float, attempt: Attempt) -> float:
    """The ordinary cases are those of the first hidden group, or all hidden ones if that is small.

    A case that a hang or a lack of memory kept from running counts as wrong, so neither earns more than an exception.
    """
    groups = attempt.checks.groups
    hidden = list(range(groups[0].stop, len(attempt.checks.cases)))
    if not attempt.wrong or not hidden:
        return earned
    wrong = {*attempt.wrong, *(case for case in hidden if case not in attempt.observations)}
    ordinary = [case for case in hidden if case in groups[1].cases]
    ordinary = ordinary if len(ordinary) >= _ENOUGH_CASES else hidden
    usually, overall = (1 - len(wrong.intersection(cases)) / len(cases) for cases in (ordinary, hidden))
    if usually < 1 / 2 or (len(hidden) >= _ENOUGH_CASES and _is_constant(attempt, hidden)):
        return min(earned, MAX_IF_MOSTLY_WRONG)
    if usually >= 2 / 3 and overall >= 1 / 2:
        return max(earned, MIN_IF_MOSTLY_RIGHT)
    return max(earned, MAX_IF_MOSTLY_WRONG)


def _is_constant(attempt: Attempt, cases: list[int]) -> bool:
    """A constant can be right on most cases and show nothing, as `False` is for leap years."""
    returned = attempt.returned
    values = (fingerprint(returned[case].value) for case in cases if case in returned)
    first = next(values, None)
    return all(value == first for value in values)

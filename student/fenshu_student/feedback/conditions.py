"""Finds the corner, or the two, in which all of an answer's failures lie."""

from itertools import combinations

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.corners import Corner
from fenshu_student.feedback.slips import CORNERS

# Failures that fell at random would all lie in one corner less often than this.
_MOST_CHANCE = 0.05
_FEWEST_RIGHT, _LEAST_FAILING = 4, 0.5


def failing_corners(checks: CallChecks, attempt: Attempt) -> list[Corner]:
    wrong, tried = set(attempt.wrong), attempt.observations
    if not wrong or attempt.stops or len(tried) - len(wrong) < _FEWEST_RIGHT:
        return []
    members: dict[Corner, set[int]] = {}
    for case in tried:
        for corner in sorted(checks.corners[case]):
            if corner[0] in CORNERS:
                members.setdefault(corner, set()).add(case)
    telling = [
        corner for corner, cases in members.items() if len(cases & wrong) >= _LEAST_FAILING * len(cases)
    ]
    telling.sort(key=lambda corner: CORNERS.index(corner[0]))
    for count, least in ((1, _LEAST_FAILING), (2, 0.95)):
        covers = {each: set().union(*map(members.__getitem__, each)) for each in combinations(telling, count)}
        fitting = [
            each
            for each, cases in covers.items()
            if wrong <= cases
            and len(wrong) >= least * len(cases)
            and (len(cases) / len(tried)) ** len(wrong) <= _MOST_CHANCE**count
        ]
        if fitting:
            return list(min(fitting, key=lambda each: len(covers[each])))
    return []

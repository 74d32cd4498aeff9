"""Finds the corner, or the two, in which all of an answer's failures lie."""

from collections.abc import Collection
from itertools import combinations

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.corners import Corner
from fenshu_student.feedback.slips import CORNERS

# Failures that fell at random would all lie in one corner less often than this.
_MAX_CHANCE = 0.05
_MIN_RIGHT = 4
# These hold for nearly every input that is not trivial.
USUAL = ("several", "over_one")


def failing_corners(checks: CallChecks, attempt: Attempt) -> list[Corner]:
    wrong, tried = set(attempt.wrong), attempt.observations
    if not wrong or attempt.stops or len(tried) - len(wrong) < _MIN_RIGHT:
        return []
    # Nearly anything is right on one item, so saying so would make a wrong answer sound nearly right.
    is_mostly_wrong = 2 * len(wrong) > len(tried)
    members: dict[Corner, set[int]] = {}
    for case in tried:
        for corner in sorted(checks.corners[case]):
            if corner[0] in CORNERS and not (corner[0] in USUAL and is_mostly_wrong):
                members.setdefault(corner, set()).add(case)
    telling = [
        corner
        for corner, cases in members.items()
        if cases & wrong and not _says_nothing(corner, cases, checks, tried)
    ]
    telling.sort(key=lambda corner: CORNERS.index(corner[0]))
    # There are many pairs, so one fits by chance unless nearly all of its cases fail.
    sure = [corner for corner in telling if len(members[corner] & wrong) >= 0.95 * len(members[corner])]
    for choices in (combinations(telling, 1), combinations(sure, 2)):
        covers = {each: set().union(*map(members.__getitem__, each)) for each in choices}
        if fitting := [
            each for each, cases in covers.items() if _explains(cases, wrong, len(tried), len(each))
        ]:
            return list(min(fitting, key=lambda each: len(covers[each])))
    return []


def _says_nothing(corner: Corner, cases: set[int], checks: CallChecks, tried: Collection[int]) -> bool:
    """Says whether it takes in nearly every input that is not trivial, as equal values do for a symmetric matrix."""
    if 3 * len(cases) <= 2 * len(tried):
        return False
    several = {case for case in tried if ("several", *corner[1:]) in checks.corners[case]}
    return corner[0] in (*USUAL, "fraction") or (bool(several) and len(several - cases) < _MIN_RIGHT)


def _explains(cases: set[int], wrong: set[int], tried: int, corners: int) -> bool:
    """A corner in which most cases pass needs stronger evidence."""
    max_chance = _MAX_CHANCE ** (corners if 2 * len(wrong) >= len(cases) else 3)
    if corners > 1 and 3 * len(cases) > 2 * tried:  # Two broad ones take in nearly anything.
        return False
    return wrong <= cases and (len(cases) / tried) ** len(wrong) <= max_chance

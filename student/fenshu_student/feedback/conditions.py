"""Finds one or two corners, such as "x is empty", that hold all the cases that an answer fails."""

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
    informative = [
        corner
        for corner, cases in members.items()
        if cases & wrong and not _says_nothing(corner, cases, checks, tried)
    ]
    informative.sort(key=lambda corner: CORNERS.index(corner[0]))
    # There are many pairs, so one fits by chance unless nearly all of its cases fail.
    sure = [corner for corner in informative if len(members[corner] & wrong) >= 0.95 * len(members[corner])]
    for choices in (combinations(informative, 1), combinations(sure, 2)):
        covers = {choice: set().union(*map(members.__getitem__, choice)) for choice in choices}
        if fitting := [
            choice for choice, cases in covers.items() if _explains(cases, wrong, len(tried), len(choice))
        ]:
            return list(min(fitting, key=lambda choice: len(covers[choice])))
    return []


def _says_nothing(corner: Corner, cases: set[int], checks: CallChecks, tried: Collection[int]) -> bool:
    """Says whether it takes in nearly every input that is not trivial, as equal values do for a symmetric matrix."""
    if 3 * len(cases) <= 2 * len(tried):
        return False
    several = {case for case in tried if ("several", *corner[1:]) in checks.corners[case]}
    return corner[0] in (*USUAL, "fraction") or (bool(several) and len(several - cases) < _MIN_RIGHT)


def _explains(cases: set[int], wrong: set[int], tried: int, corners: int) -> bool:
    """Says whether the corners' cases hold every failure, and not by chance. Passes among them raise the bar."""
    max_chance = _MAX_CHANCE ** (corners if 2 * len(wrong) >= len(cases) else 3)
    if corners > 1 and 3 * len(cases) > 2 * tried:  # Two broad corners cover nearly any input.
        return False
    return wrong <= cases and (len(cases) / tried) ** len(wrong) <= max_chance

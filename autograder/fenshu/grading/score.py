"""What an attempt earns. It holds no value or text from a worker, so it is all that leaves the second run."""

from typing import NamedTuple

from fenshu.grading.result import GroupResult
from fenshu_student.cases.checks import Attempt
from fenshu_student.language import pick


class Score(NamedTuple):
    points: float
    share: float
    is_full: bool
    right_cases: frozenset[int]
    groups: tuple[GroupResult, ...]
    """Empty unless the answer was tried, and the question has groups to show."""
    notes: tuple[str, ...]
    """They say why the points differ from the sum of the groups."""

    @classmethod
    def of(cls, attempt: Attempt, language: str) -> "Score":
        checks = attempt.checks
        shows_groups = attempt.observations and len(checks.groups) > 1 and not checks.is_set_by_its_cell
        groups = tuple(
            GroupResult(
                group.id,
                pick(group.title, language),
                attempt.passes(group),
                round(checks.points * group.weight, 2),
            )
            for group in checks.groups
            if shows_groups
        )
        right_cases = frozenset(attempt.observations).difference(attempt.wrong)
        notes = tuple(checks.notes_on_marks(attempt, language, final=True))
        return cls(attempt.score, attempt.share, attempt.has_full_marks, right_cases, groups, notes)

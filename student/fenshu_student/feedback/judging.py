"""Judges a result that the feedback made up, such as that of an edited answer."""

from fenshu_student.cases.checks import Checks
from fenshu_student.cases.matchers import Judged
from fenshu_student.cases.observation import Observation


def would_be_right(checks: Checks, case: int, seen: Observation) -> bool:
    """An author's judge may raise on a value that no student gave, and that must not hold up a mark."""
    try:
        return checks.is_right(case, seen)
    except Exception:
        if isinstance(checks.matcher, Judged):
            return False
        raise

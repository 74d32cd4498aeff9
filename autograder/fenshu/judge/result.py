"""The one record that grading produces and every report reads."""

from dataclasses import dataclass
from typing import Literal

from fenshu_student.finding import Finding

Status = Literal["graded", "rejected", "grader_fault"]


@dataclass(frozen=True)
class GroupResult:
    id: str
    title: str
    passed: bool


@dataclass(frozen=True)
class QuestionResult:
    id: str
    score: float
    points: float
    public: Finding
    """Settled before any hidden case was sent, so it is safe to show at once."""
    finding: Finding
    """From all cases. Like the score and the groups, it waits for publication."""
    groups: tuple[GroupResult, ...] = ()
    behaviour: str = ""
    """Equal for unnamed wrong answers that give the same values on every case."""


@dataclass(frozen=True)
class Result:
    status: Status
    language: str
    points: float
    questions: tuple[QuestionResult, ...] = ()
    """Empty unless the status is `graded`."""
    message: str = ""
    """Why the upload has no grade, in the student's language."""
    traceback: str = ""
    """Of a fault of ours, for staff only."""

    @property
    def total(self) -> float | None:
        if self.status != "graded":
            return None
        return round(sum(question.score for question in self.questions), 2)

"""The little of each result that a gradebook needs, so that thousands fit in memory."""

from dataclasses import dataclass
from typing import NamedTuple

from fenshu.intake.downloads.submission import Submission
from fenshu.marking.result import Result, Status
from fenshu_student.cases.finding import Outcome


class Outline(NamedTuple):
    """The assignment, as far as the class reports show it."""

    title: str
    language: str
    points: float
    questions: dict[str, float]
    """The points of each, by id."""


class Mark(NamedTuple):
    score: float | None
    outcome: Outcome
    mistake: str


@dataclass(frozen=True)
class Row:
    submission: Submission
    status: Status
    total: float | None
    marks: dict[str, Mark]
    """By question id; empty if the upload was rejected, or a fault of ours spoilt all of it."""
    message: str = ""
    traceback: str = ""

    @property
    def key(self) -> str:
        return self.submission.key


def row_of(submission: Submission, result: Result) -> Row:
    marks = {q.id: Mark(q.score, q.finding.outcome, q.finding.mistake) for q in result.questions}
    return Row(submission, result.status, result.total, marks, result.message, result.traceback)


def number(value: float | None) -> str:
    """`7`, `7.5` or `7.25`; empty where there is no mark."""
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")

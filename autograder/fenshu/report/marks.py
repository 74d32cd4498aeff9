"""The little of each result that a gradebook needs, so that thousands fit in memory."""

from dataclasses import dataclass
from typing import NamedTuple

from fenshu.intake.downloads.submission import Submission
from fenshu.judge.result import Result, Status
from fenshu_student.finding import Outcome


class Outline(NamedTuple):
    """The assignment, as far as the class reports show it."""

    title: str
    language: str
    points: float
    questions: dict[str, float]
    """The points of each, by id."""


class Mark(NamedTuple):
    score: float
    outcome: Outcome
    mistake: str


@dataclass(frozen=True)
class Row:
    submission: Submission
    status: Status
    total: float | None
    marks: dict[str, Mark]
    """By question id; empty unless the status is `graded`."""
    message: str = ""
    traceback: str = ""

    @property
    def key(self) -> str:
        return self.submission.key


def is_our_fault(result: Result) -> bool:
    outcomes = {question.finding.outcome for question in result.questions}
    return result.status == "grader_fault" or "grader_fault" in outcomes


def row_of(submission: Submission, result: Result) -> Row:
    if is_our_fault(result):
        return Row(submission, "grader_fault", None, {}, result.message, result.traceback)
    marks = {q.id: Mark(q.score, q.finding.outcome, q.finding.mistake) for q in result.questions}
    return Row(submission, result.status, result.total, marks, result.message)


def number(value: float | None) -> str:
    """`7`, `7.5` or `7.25`; empty where there is no mark."""
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")

"""The one record that grading produces and every report reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fenshu.grading.phrases import say
from fenshu_student.cases.finding import Finding

Status = Literal["graded", "pending", "rejected", "grader_fault"]


@dataclass(frozen=True)
class GroupResult:
    id: str
    title: str
    passed: bool
    points: float = 0


@dataclass(frozen=True)
class Criterion:
    text: str
    """Only staff see it."""
    points: float
    says: str | dict[str, str] = ""
    """What the student reads. Without it, they do not see the criterion."""


@dataclass(frozen=True)
class WrittenAnswer:
    """What a person marks. The text and the pictures are the student's, and are not trusted."""

    text: str
    """Markdown."""
    pictures: tuple[str, ...]
    """Each a `data:` URL of a PNG or a JPEG."""
    rubric: tuple[Criterion, ...]
    notes: str = ""
    """The author's Markdown, which only staff see."""


@dataclass(frozen=True)
class QuestionResult:
    id: str
    score: float | None
    """None while it is pending, and after a fault of ours."""
    points: float
    public: Finding
    """Settled before any hidden case was sent, so it is safe to show at once."""
    finding: Finding
    """From all cases. Like the score and the groups, it waits for publication."""
    groups: tuple[GroupResult, ...] = ()
    behaviour: str = ""
    """Equal for unnamed wrong answers that give the same values on every case."""
    traceback: str = ""
    code: str = ""
    """The student's own statements that the answer came from."""
    written: WrittenAnswer | None = None
    """Only for a written question. It is `pending`, or `unattempted` with a score of 0 if it is blank."""


@dataclass(frozen=True)
class Result:
    status: Status
    language: str
    points: float
    questions: tuple[QuestionResult, ...] = ()
    """Empty if the upload was rejected, or a fault of ours spoilt all of it."""
    message: str = ""
    """Why the upload has no total, in the student's language."""
    traceback: str = ""
    """Only staff see this traceback, which tells of a fault of ours."""

    @classmethod
    def of(cls, questions: Sequence[QuestionResult], language: str) -> "Result":
        points, marked = round(sum(question.points for question in questions), 2), tuple(questions)
        faults = [f"In {question.id}:\n{question.traceback}" for question in questions if question.traceback]
        if faults:
            return cls("grader_fault", language, points, marked, say(language, "fault"), "\n".join(faults))
        if pending := [question.id for question in questions if question.score is None]:
            message = say(language, "pending", names=", ".join(pending))
            return cls("pending", language, points, marked, message)
        return cls("graded", language, points, marked)

    @property
    def total(self) -> float | None:
        if self.status != "graded":
            return None
        return round(sum(question.score or 0 for question in self.questions), 2)

    @property
    def automatic_total(self) -> float | None:
        """Adds up all but the written answers. Gives None if anything else has no mark."""
        if not self.questions or any(
            question.traceback or (question.score is None and not question.written)
            for question in self.questions
        ):
            return None
        return round(sum(question.score or 0 for question in self.questions if not question.written), 2)

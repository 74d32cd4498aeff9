"""What the gradebook holds. It keeps only a summary of each result, so that thousands fit in memory."""

import hashlib
from datetime import datetime

import msgspec

from fenshu.grading.bundle import Listed, staff_language
from fenshu.grading.late import LateRule
from fenshu.grading.result import Criterion, QuestionResult, Result, Status
from fenshu.grading.scale import Scale
from fenshu.intake.downloads.submission import Attachment, Student, System
from fenshu_student.cases.finding import Outcome
from fenshu_student.language import pick

TOTAL = "total"
"""In `marks.csv` it stands for the whole assignment. No question may have this id."""
EXTRA = "extra credit"
"""In `marks.csv` it stands for points on top of the total. No question's id has a space."""


class Outline(msgspec.Struct, frozen=True):
    """The assignment, as far as the pages show it."""

    titles: dict[str, str]
    """For each of its languages, in their order."""
    questions: dict[str, Listed]
    late: LateRule | None = None
    points_possible: float | None = None

    @property
    def language(self) -> str:
        return staff_language(list(self.titles))

    @property
    def title(self) -> str:
        return pick(self.titles, self.language)

    @property
    def scale(self) -> Scale:
        return Scale(
            round(sum(question.points for question in self.questions.values()), 2), self.points_possible
        )

    @property
    def points(self) -> float:
        """The maximum of a total."""
        return self.scale.maximum

    def points_of(self, question: str) -> float:
        return self.points if question in (TOTAL, EXTRA) else self.questions[question].points


class Mark(msgspec.Struct, frozen=True, array_like=True, gc=False):
    score: float | None
    points: float
    outcome: Outcome
    mistake: str = ""
    line: str = ""
    answer: str = ""
    """A digest of what the student wrote for the question, if that is known."""
    is_written: bool = False
    rubric: tuple[tuple[str, float], ...] = ()
    """The id and the points of each criterion."""


class Scores(msgspec.Struct, frozen=True):
    """The summary of a Result."""

    result: str
    """The id under which the whole result is stored."""
    status: Status
    marks: dict[str, Mark]
    """By question id; empty if the upload was rejected, or a fault of ours spoilt all of it."""
    message: str = ""

    @classmethod
    def of(cls, id: str, result: Result) -> "Scores":
        return cls(
            id, result.status, {question.id: _mark(question) for question in result.questions}, result.message
        )

    @property
    def is_blank(self) -> bool:
        return bool(self.marks) and all(mark.outcome == "unattempted" for mark in self.marks.values())


class KeptUpload(msgspec.Struct):
    number: int
    """From 1, in the order in which the student's uploads were given."""
    files: str
    """The id of the kept copy. Empty for a result from before uploads were kept."""
    source: str
    """The path at which it was given."""
    added: datetime
    time: datetime | None = None
    late: bool | None = None
    attachment: Attachment | None = None
    saved: float = 0
    """When the file that was given had last been written, in seconds since 1970."""
    doubt: str = ""
    """Why it may be wrong to take it for this student's newest upload."""
    scores: Scores | None = None
    """None until a run that grades it has finished."""
    time_before: datetime | None = None
    """The time that it had until a Moodle worksheet gave a later one, which may be that of an upload yet to come."""


class StudentRecord(msgspec.Struct):
    """One student, or one group."""

    key: str
    name_given: str = ""
    """The key that their first upload suggested, which namesakes share."""
    system: System = ""
    students: tuple[Student, ...] = ()
    is_id_in_doubt: bool = False
    uploads: list[KeptUpload] = []
    """The oldest first."""
    is_removed: bool = False
    due: datetime | None = None
    """Their own due time, from the last pull from Canvas or Moodle worksheet that had their row."""

    @property
    def names(self) -> str:
        return "; ".join(student.name for student in self.students if student.name)

    @property
    def label(self) -> str:
        return self.names or self.key

    @property
    def canvas_id(self) -> str:
        return self.students[0].id if self.system == "canvas" and not self.is_id_in_doubt else ""


class Ledger(msgspec.Struct):
    version: int
    outline: Outline
    """It describes the bundle that gave the scores."""
    records: list[StudentRecord] = []
    ignored: list[tuple[str, str]] = []
    """What the last run passed over, and why."""


def short_digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:12]


def criterion_id(criterion: Criterion) -> str:
    return short_digest(criterion.text)


def number(value: float | None) -> str:
    """Writes `7`, `7.5` or `7.25`, and nothing where there is no mark."""
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def _mark(question: QuestionResult) -> Mark:
    finding, written = question.finding, question.written
    answer = (written.text, written.pictures) if written else question.code
    return Mark(
        question.score,
        question.points,
        finding.outcome,
        finding.mistake,
        finding.line,
        short_digest(answer) if answer else "",
        written is not None,
        tuple((criterion_id(criterion), criterion.points) for criterion in written.rubric) if written else (),
    )

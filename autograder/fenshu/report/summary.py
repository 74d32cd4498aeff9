"""What a class's results add up to. Nothing here depends on the order in which they arrive."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from fenshu.intake.downloads.submission import Submission
from fenshu.marking.result import Result
from fenshu.report.marks import Outline, Row, row_of
from fenshu_student.cases.finding import Finding

BINS = 10


@dataclass
class Pattern:
    """Submissions that got one question wrong in the same way."""

    question: str
    mistake: str
    """Empty where they only behave alike."""
    example: Finding
    example_rank: tuple[bool, int, str]
    keys: list[str] = field(default_factory=list)

    @property
    def example_key(self) -> str:
        return self.example_rank[-1]


class Tally(NamedTuple):
    """How the graded submissions did on one question."""

    question: str
    points: float
    mean: float
    passed: int
    partly: int
    failed: int
    unattempted: int

    @property
    def pass_rate(self) -> str:
        """Rounded, but never to 0% or 100%."""
        share = self.passed / (self.passed + self.partly + self.failed + self.unattempted)
        return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


class Concern(NamedTuple):
    row: Row
    label: str
    reason: str


class Summary:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._rows: list[Row] = []
        self._patterns: dict[tuple[str, str, str], Pattern] = {}

    def add(self, submission: Submission, result: Result) -> None:
        row = row_of(submission, result)
        self._rows.append(row)
        for question in result.questions if row.status == "graded" else ():
            finding = question.finding
            if finding.outcome in ("passed", "unattempted") or not (finding.mistake or question.behaviour):
                continue
            rank = (result.language != self.outline.language, len(finding.text()), row.key)
            kind = (question.id, finding.mistake, "" if finding.mistake else question.behaviour)
            pattern = self._patterns.setdefault(kind, Pattern(question.id, finding.mistake, finding, rank))
            pattern.keys.append(row.key)
            if rank < pattern.example_rank:
                pattern.example, pattern.example_rank = finding, rank

    @property
    def rows(self) -> list[Row]:
        return sorted(self._rows, key=lambda row: (row.key.casefold(), row.key))

    @property
    def totals(self) -> list[float]:
        return sorted(row.total for row in self._rows if row.total is not None)

    @property
    def mean(self) -> float | None:
        return statistics.fmean(totals) if (totals := self.totals) else None

    @property
    def median(self) -> float | None:
        return statistics.median(totals) if (totals := self.totals) else None

    def count(self, status: str) -> int:
        return sum(row.status == status for row in self._rows)

    def histogram(self) -> list[int]:
        """The totals in tenths of the maximum. The last bin includes full marks."""
        points = self.outline.points or 1
        bins = Counter(min(BINS - 1, int(round(BINS * total / points, 6))) for total in self.totals)
        return [bins[index] for index in range(BINS)]

    def tallies(self) -> list[Tally]:
        graded = [row for row in self._rows if row.status == "graded"]
        tallies = []
        for question, points in self.outline.questions.items() if graded else ():
            marks = [row.marks[question] for row in graded]
            passed = sum(mark.outcome == "passed" for mark in marks)
            blank = sum(mark.outcome == "unattempted" for mark in marks)
            partly = sum(mark.outcome != "passed" and bool(mark.score) for mark in marks)
            mean = math.fsum(mark.score or 0 for mark in marks) / len(marks)
            tallies.append(
                Tally(question, points, mean, passed, partly, len(marks) - passed - partly - blank, blank)
            )
        return tallies

    def patterns(self, *, named: bool) -> list[Pattern]:
        """The most common first."""
        chosen = [pattern for pattern in self._patterns.values() if bool(pattern.mistake) == named]
        return sorted(chosen, key=lambda p: (-len(p.keys), p.question, p.mistake, p.example_key))

    def repeated_canvas_ids(self) -> set[str]:
        ids = Counter(row.submission.canvas_id for row in self._rows)
        return {canvas_id for canvas_id, count in ids.items() if canvas_id and count > 1}

    def concerns(self) -> list[Concern]:
        """The submissions that a person should look at before the grades go out."""
        repeated = self.repeated_canvas_ids()
        return [Concern(row, *concern) for row in self.rows if (concern := _concern(row, repeated))]


def _concern(row: Row, repeated_canvas_ids: set[str]) -> tuple[str, str] | None:
    if row.status == "grader_fault":
        return "grader fault", "The grader failed, so there is no total. The next run tries it again."
    if row.status == "pending":
        return "pending", row.message
    if row.status == "rejected":
        return "rejected", row.message.partition("\n")[0]  # Further lines are in other languages.
    if row.submission.canvas_id in repeated_canvas_ids:
        return "same student", "Another submission has this Canvas id, so canvas.csv holds neither."
    if all(mark.outcome == "unattempted" for mark in row.marks.values()):
        return "blank", "No question was attempted. The notebook may have been handed in unsaved."
    if row.total == 0:
        return "no marks", "Some questions were attempted, but none earned a mark."
    return None

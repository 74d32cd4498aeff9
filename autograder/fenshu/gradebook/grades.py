"""Works out grades from results, staff marks and lateness. Nothing here reads a file or the clock."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from fenshu.gradebook.line_comments import LineComment
from fenshu.gradebook.records import EXTRA, TOTAL, KeptUpload, Mark, Outline, Scores, StudentRecord
from fenshu.gradebook.staff_mark import Change, StaffMark, basis_of
from fenshu.grading.late import LateRule
from fenshu.grading.result import Status

DECISIONS_VERSION = 3


class StaffChoice(msgspec.Struct, frozen=True):
    upload: int
    among: int
    """How many uploads the student had at the time."""


class StaffMarks(msgspec.Struct):
    """All that staff have decided, by the student's key."""

    version: int = DECISIONS_VERSION
    marks: dict[str, dict[str, StaffMark]] = {}
    choices: dict[str, StaffChoice] = {}
    missing: list[tuple[str, str, StaffMark]] = []
    """Marks that the review saved and `marks.csv` has since lost, with their key and question."""
    line_comments: dict[str, dict[str, LineComment]] = {}
    """By the student's key, and then by the comment's id."""


@dataclass(frozen=True)
class Lateness:
    rule: LateRule | None = None
    extensions: Mapping[str, datetime] = field(default_factory=dict)

    def days(self, record: StudentRecord, time: datetime | None) -> int | None:
        """Gives None without a rule, or without the time of submission."""
        if self.rule is None or time is None:
            return None
        return self.rule.days_late(time, self.extensions.get(record.key), record.due)


@dataclass(frozen=True)
class Results:
    outline: Outline
    records: Iterable[StudentRecord]


@dataclass(frozen=True)
class Grade:
    record: StudentRecord
    upload: KeptUpload
    """The upload that counts."""
    scores: Scores
    """The grader's scores for that upload."""
    status: Status
    total: float | None
    points: float
    marks: Mapping[str, Mark]
    """The staff's scores stand here in place of the grader's."""
    staff: Mapping[str, StaffMark]
    lost: Mapping[str, StaffMark]
    """What the review saved and `marks.csv` has since lost. Where the scores differ, neither counts."""
    choice: StaffChoice | None
    days_late: int | None
    late_cost: float
    outdated: Mapping[str, Change]
    """The staff's marks that rest on something that has changed."""
    line_comments: Mapping[str, LineComment]

    @property
    def key(self) -> str:
        return self.record.key

    @property
    def is_late(self) -> bool | None:
        return self.upload.late if self.days_late is None else self.days_late > 0

    @property
    def extra(self) -> float:
        return _extra(self.staff)

    @property
    def held(self) -> list[str]:
        """Lists the staff's marks that do not count until a person saves them again."""
        return [question for question, change in self.outdated.items() if change.holds_mark]


def gradebook(results: Results, staff_marks: StaffMarks, lateness: Lateness) -> list[Grade]:
    lost: dict[str, dict[str, StaffMark]] = defaultdict(dict)
    for key, question, mark in staff_marks.missing:
        lost[key][question] = mark
    grades = (
        _grade(record, results.outline, staff_marks, lost[record.key], lateness)
        for record in results.records
        if not record.is_removed
    )
    return [grade for grade in grades if grade]


def _grade(
    record: StudentRecord,
    outline: Outline,
    staff_marks: StaffMarks,
    lost: Mapping[str, StaffMark],
    lateness: Lateness,
) -> Grade | None:
    """Gives None until one of their uploads has a result."""
    choice = staff_marks.choices.get(record.key)
    upload = counted_upload(record, choice)
    if upload is None or upload.scores is None:
        return None
    given = {id: mark for id, mark in staff_marks.marks.get(record.key, {}).items() if not mark.is_empty}
    disputed = {id for id, saved in lost.items() if saved.score != (given[id].score if id in given else None)}
    bases = {id: basis_of(upload, id, outline) for id in given if id not in disputed}
    staff = {id: given[id].following(basis) for id, basis in bases.items()}
    outdated = {id: change for id, basis in bases.items() if (change := staff[id].change(id, basis))}
    disputed |= {id for id, change in outdated.items() if change.holds_mark}
    marks = _marks(upload, upload.scores, staff, outline)
    for id in disputed & marks.keys():
        marks[id] = msgspec.structs.replace(marks[id], score=None, outcome="pending")
    days = _days_late(record, upload, lateness)
    cost = lateness.rule.cost(days, outline.points) if lateness.rule and days and marks else 0.0
    if TOTAL in disputed:
        total = None
    elif TOTAL in staff and staff[TOTAL].score is not None:
        total, cost = staff[TOTAL].score, 0.0
    else:
        total = _sum_of(marks, outline, cost)
    if total is not None:
        total = None if EXTRA in disputed else round(total + _extra(staff), 2)
    return Grade(
        record=record,
        upload=upload,
        scores=upload.scores,
        status="graded" if total is not None else _why_no_total(upload.scores, marks),
        total=total,
        points=outline.points,
        marks=marks,
        staff=staff,
        lost=lost,
        choice=choice,
        days_late=days,
        late_cost=cost,
        outdated=outdated,
        line_comments=dict(staff_marks.line_comments.get(record.key, {})),
    )


def _sum_of(marks: Mapping[str, Mark], outline: Outline, late_cost: float) -> float | None:
    """Gives None unless every question has a score."""
    scores = [mark.score for mark in marks.values() if mark.score is not None]
    if len(scores) != len(outline.questions):
        return None
    return max(0.0, round(outline.scale.total(sum(scores)) - late_cost, 2))


def written_questions(grades: Iterable[Grade], outline: Outline) -> list[str]:
    written = {id for grade in grades for id, mark in grade.scores.marks.items() if mark.is_written}
    return [id for id in outline.questions if id in written]


def counted_upload(record: StudentRecord, choice: StaffChoice | None) -> KeptUpload | None:
    """Gives the upload that staff chose, or the newest with work in it, or the newest that could be read."""

    def rank(upload: KeptUpload) -> tuple[bool, bool, bool]:
        assert upload.scores
        is_readable = upload.scores.status != "rejected"
        is_chosen = choice is not None and choice.upload == upload.number
        return is_chosen, is_readable and not upload.scores.is_blank, is_readable

    return max((upload for upload in reversed(record.uploads) if upload.scores), key=rank, default=None)


def _days_late(record: StudentRecord, upload: KeptUpload, lateness: Lateness) -> int | None:
    """An upload whose time is unknown is at least as late as those before it."""
    if upload.time:
        return lateness.days(record, upload.time)
    earlier = itertools.takewhile(lambda other: other is not upload, record.uploads)
    return max(filter(None, (lateness.days(record, other.time) for other in earlier)), default=None)


def _marks(
    upload: KeptUpload, scores: Scores, staff: Mapping[str, StaffMark], outline: Outline
) -> dict[str, Mark]:
    marks = dict(scores.marks)
    if marks and not upload.files:
        # It cannot be regraded, so a question that is new or has other points goes to a person.
        marks = {
            id: marks[id]
            if id in marks and marks[id].points == listed.points
            else Mark(None, listed.points, "pending")
            for id, listed in outline.questions.items()
        }
    for question, given in staff.items():
        if question in outline.questions and given.score is not None:
            mark = marks.get(question) or Mark(None, outline.points_of(question), "pending")
            outcome = mark.outcome
            if mark.score is None or mark.is_written:
                outcome = "passed" if given.score == mark.points else "wrong"
            marks[question] = msgspec.structs.replace(mark, score=given.score, outcome=outcome)
    return marks


def _extra(staff: Mapping[str, StaffMark]) -> float:
    return (staff[EXTRA].score or 0) if EXTRA in staff else 0


def _why_no_total(scores: Scores, marks: Mapping[str, Mark]) -> Status:
    if not scores.marks:
        return scores.status
    return "grader_fault" if any(mark.outcome == "grader_fault" for mark in marks.values()) else "pending"

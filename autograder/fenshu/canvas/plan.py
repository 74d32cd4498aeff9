"""Decides what a push does for each student. It makes no request.

Each comment that fenshu posts is a receipt: it holds the mark, and a digest of the feedback. So Canvas
itself shows what was sent and which marks are ours, wherever a push was cut short.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import datetime

from fenshu.canvas.records import Assignment, Recipient, Submission, by_user
from fenshu.errors import UserError
from fenshu.gradebook.concerns import repeated_students
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import number

_RECEIPT = re.compile(r"(?P<mark>[0-9]+(?:\.[0-9]+)?) / [0-9.]+ \(fenshu [0-9a-f]{12}\)")
_TAKES_POINTS = ("points", "percent", "letter_grade", "gpa_scale")
_AGAIN = "Pull and grade again."
_NO_TOTAL = {
    "pending": "A person has yet to mark their work.",
    "rejected": "Their upload was rejected, so it has no total.",
    "grader_fault": "The grader failed. Grade again.",
}


class Held(Exception):
    """Says why nothing is sent for a student."""


@dataclass(frozen=True)
class Change:
    before: float | None
    mark: float
    receipt: str
    digest: str
    users: tuple[int, ...]
    """These get the mark. An excused member of a group does not."""
    without_feedback: tuple[int, ...]
    loses_for_lateness: bool


class Planner:
    def __init__(
        self,
        assignment: Assignment,
        recipients: Sequence[Recipient],
        deducts_for_lateness: bool,
        grades: Sequence[Grade],
        overwrite: Set[str],
        now: datetime,
    ) -> None:
        self._assignment, self._deducts = assignment, deducts_for_lateness
        self._overwrite, self._now = overwrite, now
        self.maximum = _maximum(assignment)
        self._recipients = by_user(recipients)
        found = {grade.key: self._recipients.get(grade.record.canvas_id) for grade in grades}
        rows = Counter(map(id, found.values()))
        sharing = {key for key, recipient in found.items() if rows[id(recipient)] > 1}
        self._repeated = repeated_students(grades) | sharing

    def recipient(self, grade: Grade) -> Recipient:
        if not grade.record.canvas_id:
            raise Held("Their Canvas id is unknown. Enter the mark by hand.")
        if grade.record.canvas_id not in self._recipients:
            raise Held("They are not among this assignment's students in Canvas.")
        return self._recipients[grade.record.canvas_id]

    def change(self, grade: Grade, page: bytes, recipient: Recipient) -> Change | None:
        """Gives None if Canvas has this mark and this feedback already."""
        if len(recipient.times_handed_in) > 1:
            raise Held("The members of their group handed in different work. Enter the marks by hand.")
        if grade.key in self._repeated:
            raise Held("Another row has the same student or group. Take one out with `fenshu remove`.")
        members = [member for member in recipient.members if not member.excused]
        if not members:
            raise Held("They are excused in Canvas.")
        if grade.total is None:
            raise Held(_NO_TOTAL[grade.status])
        _check_same_work(grade, recipient)
        mark = round(grade.total * self.maximum / (grade.points or 1), 2)
        # Canvas asks for a new mark after each attempt, even if it is the same.
        handed_in = max(recipient.times_handed_in).timestamp()
        digest = hashlib.sha256(page + str(handed_in).encode()).hexdigest()[:12]
        receipt = f"{number(mark)} / {number(self.maximum)} (fenshu {digest})"
        receipts = {member.user_id: found for member in members if (found := self._last_receipt(member))}
        users = tuple(member.user_id for member in members)
        without_feedback = tuple(
            user for user in users if user not in receipts or receipts[user][0] != receipt
        )
        differing = [member for member in members if not is_same_mark(member.entered_score, mark)]
        if not differing and not without_feedback:
            return None
        if grade.key not in self._overwrite:
            sent = [float(found["mark"]) for found in receipts.values()]
            for member in differing:
                _check_mark_is_ours(member, sent, member.user_id in receipts, mark)
        loses = self._deducts and any(member.late for member in members)
        if loses and grade.late_cost:
            raise Held(
                "Both Canvas's late policy and the [late] rule would take points off. Turn one of them off."
            )
        if recipient.due and recipient.due > self._now and not self._assignment.post_manually:
            raise Held(
                "Their work is not due yet, and feedback shows hidden cases. Wait, or have Canvas post grades manually."
            )
        before = (differing or members)[0].entered_score
        return Change(before, mark, receipt, digest, users, without_feedback, loses)

    def _last_receipt(self, submission: Submission) -> re.Match[str] | None:
        """A student could type a receipt, so only the comments of staff count."""
        for comment in sorted(submission.submission_comments, key=lambda comment: -comment.id):
            is_by_staff = comment.author_id is not None and str(comment.author_id) not in self._recipients
            if is_by_staff and (found := _RECEIPT.search(comment.comment or "")):
                return found
        return None


def is_same_mark(entered: float | None, mark: float) -> bool:
    """Canvas works an entered score back out from the deduction, so it is not exact."""
    return entered is not None and abs(entered - mark) < 0.005


def _maximum(assignment: Assignment) -> float:
    if assignment.moderated_grading:
        raise UserError("This assignment is moderated, so its marks must go through its moderator in Canvas.")
    if assignment.grading_type not in _TAKES_POINTS or not assignment.points_possible:
        raise UserError(
            "This assignment cannot hold a total. In Canvas, give it more than 0 points, and display its grade as "
            "points, a percentage, a letter or a GPA."
        )
    return assignment.points_possible


def _check_same_work(grade: Grade, recipient: Recipient) -> None:
    record = grade.record
    if {student.id for student in record.students} != {str(member.user_id) for member in recipient.members}:
        raise Held(f"Their group has other members in Canvas. {_AGAIN}")
    if not recipient.times_handed_in & {upload.time for upload in record.uploads if upload.scores}:
        raise Held(f"The gradebook lacks their newest attempt in Canvas. {_AGAIN}")
    if grade.days_late is not None and recipient.due != record.due:
        raise Held(f"Their due date has changed in Canvas. {_AGAIN}")


def _check_mark_is_ours(member: Submission, sent: Sequence[float], has_receipt: bool, mark: float) -> None:
    if member.entered_score is None:
        is_free = not has_receipt
    else:
        # A mark without a grader is the one that Canvas gave while the work was missing.
        is_free = member.grader_id is None or any(is_same_mark(member.entered_score, old) for old in sent)
    if not is_free:
        theirs = "cleared" if member.entered_score is None else f"set to {number(member.entered_score)}"
        raise Held(
            f"Their mark was {theirs} in Canvas. To send {number(mark)} instead, name them with --overwrite."
        )

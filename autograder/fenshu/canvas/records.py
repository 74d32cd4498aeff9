"""What Canvas says of an assignment and its submissions, under the API's own names."""

from collections.abc import Iterable
from datetime import datetime

import msgspec


class Named(msgspec.Struct):
    """A user or a group."""

    id: int
    name: str = ""
    sortable_name: str = ""


class Assignment(msgspec.Struct):
    name: str
    submission_types: list[str]
    grading_type: str
    points_possible: float | None = None
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = None
    anonymous_grading: bool | None = None
    moderated_grading: bool | None = None
    post_manually: bool | None = None

    @property
    def grades_groups_as_one(self) -> bool:
        return self.group_category_id is not None and not self.grade_group_students_individually


class File(msgspec.Struct):
    id: int
    display_name: str
    url: str | None = None
    size: int | None = None


class Attempt(msgspec.Struct):
    attempt: int | None = None
    submitted_at: datetime | None = None
    attachments: list[File] = []


class Comment(msgspec.Struct):
    id: int
    author_id: int | None = None
    comment: str | None = None


class Submission(msgspec.Struct):
    """Canvas has one for every student, even before they hand in."""

    user_id: int
    user: Named | None = None
    submitted_at: datetime | None = None
    cached_due_date: datetime | None = None
    """This is the student's own due time, after every override."""
    late: bool | None = None
    late_policy_status: str | None = None
    excused: bool | None = None
    entered_score: float | None = None
    """This is the mark as it was given. `score` is what Canvas's late policy leaves of it."""
    grader_id: int | None = None
    submission_history: list[Attempt] = []
    submission_comments: list[Comment] = []

    @property
    def due(self) -> datetime | None:
        """Where staff set the status in Canvas so that the work is not late, it was due when it came."""
        times = [self.cached_due_date]
        if self.late_policy_status in ("none", "extended"):
            times.append(self.submitted_at)
        return max(filter(None, times), default=None)


class Recipient(msgspec.Struct):
    """A student, or a group to all of whose members Canvas gives any mark that one of them gets."""

    members: list[Submission]
    group: Named | None = None

    @property
    def due(self) -> datetime | None:
        return max(filter(None, (member.due for member in self.members)), default=None)

    @property
    def times_handed_in(self) -> set[datetime]:
        """A group has several if a member brought along work from before they joined it."""
        return {member.submitted_at for member in self.members if member.submitted_at}


def by_user(recipients: Iterable[Recipient]) -> dict[str, Recipient]:
    return {str(member.user_id): recipient for recipient in recipients for member in recipient.members}

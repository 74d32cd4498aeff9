"""Reads from Gradescope's metadata how late a submission is."""

from datetime import datetime
from pathlib import Path

import msgspec

from fenshu.grading.late import LateRule


class _Dates(msgspec.Struct):
    due_date: datetime | None = None


class _User(msgspec.Struct):
    assignment: _Dates | None = None


class _Metadata(msgspec.Struct):
    created_at: datetime | None = None
    assignment: _Dates | None = None
    users: list[_User] | None = None


def days_late_on_gradescope(rule: LateRule, metadata_file: Path) -> int:
    """A student's own date counts as an extension if it is later than the class's and the rule's."""
    try:
        metadata = msgspec.json.decode(metadata_file.read_bytes(), type=_Metadata)
    except (FileNotFoundError, msgspec.DecodeError):
        metadata = _Metadata()
    if metadata.created_at is None:
        print("The time of submission is unknown, so the late rule was not applied.")
        return 0
    usual = metadata.assignment.due_date if metadata.assignment else None
    own = (user.assignment.due_date for user in metadata.users or () if user.assignment)
    return rule.days_late(metadata.created_at, *(date for date in own if date != usual))

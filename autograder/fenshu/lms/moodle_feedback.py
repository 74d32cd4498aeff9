"""The ids under which Moodle's "Upload multiple feedback files in a zip" gives a page to its owners alone.

In a group assignment, current versions read the number in a name as a group's id, and older ones as a
participant's. The two kinds overlap, and a download does not say which kind its folders bear.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fenshu.gradebook.records import StudentRecord
from fenshu.lms.moodle import Roster


class Address(NamedTuple):
    ids: list[str]
    reaches_current: bool = True
    reaches_older: bool = True


def addresses(records: Sequence[StudentRecord], roster: Roster) -> dict[str, Address]:
    """Gives each student's address by their key.

    A number is used only if it leads to nobody else, whichever way Moodle reads it.
    """
    own = {record.key: record.students[0].id for record in records if record.key in roster.members}
    if not roster.is_of_groups:
        return {key: Address([id]) for key, id in own.items()}
    members = {key: {member.id for member in roster.members[key]} for key in own}
    # The id of a group that handed in nothing is unknown, so it may be any number.
    are_all_known = roster.everyone == set().union(*members.values())
    group_ids = set(own.values())
    found = {}
    for key, id in own.items():
        ids = members[key] - group_ids if are_all_known else set()
        if id and (id in members[key] or id not in roster.everyone):
            ids.add(id)
        found[key] = Address(sorted(ids), id in ids, members[key] <= ids)
    return found


def feedback_path(record: StudentRecord, id: str) -> str:
    name = re.sub(r"[\W_]+", " ", record.names).strip() or "Participant"
    return f"{name}_{id}_assignsubmission_file_/feedback.html"

"""`feedback.zip`: everyone's feedback, named so that the system that it came from takes it back."""

import re
from collections.abc import Sequence
from zipfile import ZipFile

from fenshu.gradebook.concerns import repeated_students
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import Record
from fenshu.lms.canvas import comment_file
from fenshu.lms.moodle import Worksheet
from fenshu.lms.zips import add_file

_GROUP = re.compile(
    r"(?i)(?<![a-z])(group|groupe|groep|gruppe|gruppo|grupo|team|équipe|equipo)(?![a-z])|[組组隊]"
)


class FeedbackZip:
    def __init__(self, archive: ZipFile, grades: Sequence[Grade], worksheet: Worksheet | None) -> None:
        self._archive, self._repeated = archive, repeated_students(grades)
        records = [grade.record for grade in grades if grade.record.system == "moodle"]
        self._participants: dict[str, list[str]] = {}
        if worksheet:
            members = worksheet.members(records)
            self._participants = {key: [each.id for each in theirs] for key, theirs in members.items()}
        elif not any(_GROUP.search(record.names) or not record.students[0].id for record in records):
            # Under a group's id, Moodle would give the page to whichever student has that number.
            self._participants = {record.key: [record.students[0].id] for record in records}
        self.unplaced: list[Record] = []
        """Those of Canvas or Moodle whose page is in the zip under a name that neither takes."""

    def add(self, record: Record, page: bytes, text: str) -> None:
        name = re.sub(r"[\W_]+", " ", record.names).strip() or "Participant"
        ids = self._participants.get(record.key, ())
        files = [(f"{name}_{id}_assignsubmission_file_/feedback.html", page) for id in ids]
        if record.key not in self._repeated and (comment := comment_file(record, page, text)):
            files.append(comment)
        if not files and record.system in ("canvas", "anonymous_canvas", "moodle"):
            self.unplaced.append(record)
        for path, data in files or [(f"{record.key}/feedback.html", page)]:
            add_file(self._archive, path, data)

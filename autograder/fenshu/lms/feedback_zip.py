"""`feedback.zip`: everyone's feedback, named so that the system that it came from takes it back."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from zipfile import ZipFile

from fenshu.gradebook.concerns import repeated_students
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import StudentRecord
from fenshu.lms.canvas import comment_file, newest_attachment
from fenshu.lms.moodle import Roster
from fenshu.lms.moodle_feedback import addresses, feedback_path
from fenshu.zips import add_file

_BY_HAND = "Send each their page from the `submissions` folder."
_NO_ID = f"Canvas gets no feedback for {{}}, whose id is in doubt or in two rows. {_BY_HAND}"
_NO_FILE = (
    "Canvas takes feedback only in return for a file of an assignment, not of a quiz, and has none "
    f"from {{}}. {_BY_HAND}"
)
_OTHER_TYPE = (
    "Canvas would show the feedback of {} under the name of their own file, and fenshu cannot write it "
    f"in that file's format. {_BY_HAND}"
)
_UNLIKE_GROUP = (
    "Canvas shows a feedback file to the whole group, so it gets none for {}, whose marks or comments "
    f"differ within their group. {_BY_HAND}"
)
_NO_WORKSHEET = (
    "Moodle will take nothing from feedback.zip for {}. Give --worksheet: only that tells students' ids from "
    "groups', which Moodle could take for someone else's."
)
_NOT_CURRENT = (
    "A current Moodle will take no feedback for {}: the group has no id, or one that an older Moodle would "
    f"take for another student's. {_BY_HAND}"
)
_NOT_OLDER = (
    "A Moodle too old to take feedback by group will miss members of {}, whose ids a current Moodle could "
    "take for other groups'. If its preview lacks them, send their page from the `submissions` folder."
)


class FeedbackZip:
    def __init__(self, archive: ZipFile, grades: Sequence[Grade], roster: Roster | None) -> None:
        self._archive, self._repeated = archive, repeated_students(grades)
        self._addresses = addresses([grade.record for grade in grades], roster) if roster else None
        # Where Canvas grades a group's members one by one, each has a row, with the same attachment.
        self._sharing: dict[int, list[Grade]] = defaultdict(list)
        for grade in grades:
            if not grade.record.is_id_in_doubt and (attachment := newest_attachment(grade.record)):
                self._sharing[attachment.id].append(grade)
        self.missed: dict[str, list[StudentRecord]] = defaultdict(list)
        """The students whom their system will not reach, under a sentence that says why, with `{}` for their keys."""

    def add(self, grade: Grade, page: bytes, text: Callable[[], str]) -> None:
        record, files = grade.record, {}
        if record.system == "moodle":
            files = dict.fromkeys(self._for_moodle(record), page)
        elif record.system in ("canvas", "anonymous_canvas"):
            files = self._for_canvas(grade, page, text)
        for path, data in (files or {f"{record.key}/feedback.html": page}).items():
            add_file(self._archive, path, data)

    def _for_moodle(self, record: StudentRecord) -> list[str]:
        if self._addresses is None:
            self.missed[_NO_WORKSHEET].append(record)
        elif address := self._addresses.get(record.key):
            if not address.reaches_current:
                self.missed[_NOT_CURRENT].append(record)
            elif not address.reaches_older:
                self.missed[_NOT_OLDER].append(record)
            return [feedback_path(record, id) for id in address.ids]
        return []

    def _for_canvas(self, grade: Grade, page: bytes, text: Callable[[], str]) -> dict[str, bytes]:
        record = grade.record
        if record.is_id_in_doubt or record.key in self._repeated:
            reason = _NO_ID
        elif (attachment := newest_attachment(record)) is None:
            reason = _NO_FILE
        elif any(_told(other) != _told(grade) for other in self._sharing[attachment.id]):
            reason = _UNLIKE_GROUP
        elif files := comment_file(record, attachment, page, text):
            # Canvas gives one member's file to them all.
            return files if grade is self._sharing[attachment.id][0] else {}
        else:
            reason = _OTHER_TYPE
        self.missed[reason].append(record)
        return {}


def _told(grade: Grade) -> object:
    staff = {question: (mark.score, mark.comment) for question, mark in grade.staff.items()}
    on_lines = {(comment.question, comment.anchor, comment.text) for comment in grade.line_comments.values()}
    return grade.scores.result, grade.total, staff, on_lines

"""Joins the staff's files to the ledger. The review page and a running regrade both come through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import msgspec
from filelock import FileLock

from fenshu.errors import UserError
from fenshu.gradebook.extensions import read_extensions
from fenshu.gradebook.grades import (
    DECISIONS_VERSION,
    Grade,
    Lateness,
    Results,
    StaffChoice,
    StaffMarks,
    counted_upload,
    gradebook,
)
from fenshu.gradebook.history import ABSENT, note_snapshots, snapshot_of
from fenshu.gradebook.line_comments import LineComment
from fenshu.gradebook.markers import login_name
from fenshu.gradebook.misnamed import check_names
from fenshu.gradebook.records import EXTRA, TOTAL, Ledger, StudentRecord, short_digest
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff_files import MarksFile, StaffEntry
from fenshu.gradebook.staff_mark import Basis, StaffMark, basis_of
from fenshu.gradebook.store import read_stored


def now() -> datetime:
    return datetime.now().astimezone()


@contextmanager
def staff_lock(out_paths: ResultPaths) -> Iterator[None]:
    """The lock is held briefly, to read or change the marks, the decisions, the history and the ledger as one."""
    with FileLock(out_paths.private / "staff.lock"):
        yield


class Staff:
    """What staff have decided, as the files stand. Make it and use it under `staff_lock`."""

    def __init__(self, out_paths: ResultPaths, ledger: Ledger) -> None:
        """Raises UserError, with the line, if one of their files has a mistake."""
        self._out_paths, self._ledger = out_paths, ledger
        self._records = records = {record.key: record for record in ledger.records}
        self.unread_files = check_names(out_paths)
        before = read_stored(out_paths.decisions, StaffMarks, DECISIONS_VERSION) or StaffMarks()
        self._marks: StaffMarks = before
        self._file = MarksFile(out_paths.marks, records, ledger.outline, self._was_possible)
        extensions, self.date_assumption = read_extensions(out_paths.extensions, records, ledger.outline.late)
        self.lateness = Lateness(ledger.outline.late, extensions)
        self._marks = self._as_in_file(before)
        if self._marks != before:
            self._save()

    @property
    def digest(self) -> str:
        """The digest changes with any mark, choice, extension or result."""
        results = [
            upload.scores and upload.scores.result
            for record in self._ledger.records
            for upload in record.uploads
        ]
        marks = msgspec.json.encode(self._marks, order="sorted")
        return short_digest((marks, sorted(self.lateness.extensions.items()), results))

    def row(self, key: str, question: str) -> StaffEntry | None:
        return self._file.row(key, question)

    def settle_lost(self, put_back: bool, marker: str) -> None:
        """Settles the marks that the review saved and `marks.csv` has since lost."""
        self.note_history()
        kept = self._marks.missing if put_back else []
        if kept:
            entries = {(key, question): StaffEntry(mark.score, mark.comment) for key, question, mark in kept}
            markers = {(key, question): mark.marker for key, question, mark in kept}
            self._out_paths.write_for_good(self._out_paths.marks, self._file.bytes_with(entries, markers))
        for key, question, mark in kept:
            self._marks.marks.setdefault(key, {})[question] = mark
        self._marks.missing = []
        self._save()
        self.note_history(marker=marker)

    def follow_rubrics(self) -> None:
        """Writes the scores that new weights give to `marks.csv`. Call it once the ledger is saved."""
        followed = {
            (key, question): new
            for key, theirs in self._marks.marks.items()
            for question, mark in theirs.items()
            if (new := self._followed(key, question, mark)) != mark
        }
        entries = {answer: StaffEntry(mark.score, mark.comment) for answer, mark in followed.items()}
        if changed := {
            answer: entry for answer, entry in entries.items() if entry != self._file.row(*answer)
        }:
            self._out_paths.write_for_good(self._out_paths.marks, self._file.bytes_with(changed))
        for (key, question), mark in followed.items():
            self._marks.marks[key][question] = mark
        if followed:
            self._save()

    def grades(self, only: StudentRecord | None = None) -> list[Grade]:
        records = [only] if only else self._ledger.records
        return gradebook(Results(self._ledger.outline, records), self._marks, self.lateness)

    def note_history(self, only: StudentRecord | None = None, marker: str = "") -> None:
        """Without a marker, the changes are put down to whoever runs the command."""
        snapshots = {} if only else {record.key: ABSENT for record in self._ledger.records}
        snapshots |= {grade.key: snapshot_of(grade) for grade in self.grades(only)}
        note_snapshots(self._out_paths, snapshots, now(), marker or login_name())

    def mark(
        self, record: StudentRecord, question: str, entry: StaffEntry, ticks: dict[str, bool], marker: str
    ) -> None:
        self.note_history(record)  # A hand edit that this replaces is kept too.
        answer, marks = (record.key, question), self._marks
        earlier = self._marks_of(*answer)
        rows = [*(StaffEntry(*row) for mark in earlier for row in mark.replaced), self._file.row(*answer)]
        replaced = tuple(dict.fromkeys(row for row in rows if row is not None and row != entry))
        self._out_paths.write_for_good(
            self._out_paths.marks, self._file.bytes_with({answer: entry}, {answer: marker})
        )
        marks.missing = [lost for lost in marks.missing if lost[:2] != answer]
        if basis := self._basis(*answer):
            marks.marks.setdefault(record.key, {})[question] = StaffMark(
                *entry, basis, ticks, is_from_review=True, replaced=replaced, marker=marker
            )
        self._save()
        self.note_history(record, marker)

    def comment(self, record: StudentRecord, id: str, comment: LineComment) -> None:
        """Adds or replaces a comment on a line. One without text is removed."""
        self.note_history(record)
        theirs = self._marks.line_comments.setdefault(record.key, {})
        theirs[id] = comment
        if not comment.text:
            del theirs[id]
        self._save()
        self.note_history(record, comment.marker)

    def choose(self, record: StudentRecord, upload: int | None, marker: str = "") -> None:
        """With None, the newest usable upload counts again."""
        graded = {kept.number: kept.source for kept in record.uploads if kept.scores}
        if upload is not None and upload not in graded:
            listed = (f"  {number}: {source}" for number, source in sorted(graded.items()))
            raise UserError("\n".join([f"{record.key} has no graded upload {upload}. Choose from:", *listed]))
        if marker:
            self.note_history(record)  # A hand edit since the last entry is not this marker's.
        self._marks.choices.pop(record.key, None)
        if upload is not None:
            self._marks.choices[record.key] = StaffChoice(upload, len(record.uploads))
        self._save()
        self.note_history(record, marker)

    def _as_in_file(self, before: StaffMarks) -> StaffMarks:
        """A mark whose row is unchanged keeps what is known of it, such as the answer that it was for."""
        known = [(key, id, mark) for key, theirs in before.marks.items() for id, mark in theirs.items()]
        marks = StaffMarks(choices=dict(before.choices), line_comments=before.line_comments)
        for key, question, mark in [*known, *before.missing]:
            if key not in self._records or question not in (*self._ledger.outline.questions, TOTAL, EXTRA):
                continue
            row = self._file.row(key, question)
            if (row or StaffEntry()) == (mark.score, mark.comment):
                marks.marks.setdefault(key, {})[question] = mark
            # A run was killed after it wrote the new weights' scores, and before it recorded them.
            elif row == ((followed := self._followed(key, question, mark)).score, mark.comment):
                marks.marks.setdefault(key, {})[question] = followed
            # A spreadsheet that was open during the review saves its old rows over the new ones.
            elif (mark.is_from_review or mark.is_reweighted) and (row is None or row in mark.replaced):
                marks.missing.append((key, question, mark))
        for (key, question), entry in self._file.entries.items():
            if question not in marks.marks.get(key, {}) and (new := self._from_row(key, question, entry)):
                marks.marks.setdefault(key, {})[question] = new
        return marks

    def _from_row(self, key: str, question: str, entry: StaffEntry) -> StaffMark | None:
        """Ties a row that was typed to the answer that now counts."""
        basis, earlier = self._basis(key, question), self._marks.marks.get(key, {}).get(question)
        if basis is None:
            return None
        is_same_score = earlier is not None and earlier.score == entry.score
        if (entry.score or 0) > basis.points:
            # It was typed for points that are about to be raised, or it is left from before they were lowered.
            points = max(entry.score or 0, self._ledger.outline.points_of(question))
            basis = (
                earlier.basis if earlier and is_same_score else msgspec.structs.replace(basis, points=points)
            )
        ticks = earlier.ticks if earlier and is_same_score and earlier.basis == basis else {}
        marker = self._file.markers.get((key, question)) or login_name()
        return StaffMark(*entry, basis, ticks, marker=marker)

    def _basis(self, key: str, question: str) -> Basis | None:
        """Gives None until the student has a result."""
        upload = counted_upload(self._records[key], self._marks.choices.get(key))
        return basis_of(upload, question, self._ledger.outline) if upload else None

    def _followed(self, key: str, question: str, mark: StaffMark) -> StaffMark:
        basis = self._basis(key, question) if mark.ticks else None
        return mark.following(basis) if basis else mark

    def _was_possible(self, key: str, question: str, score: float) -> bool:
        """Says whether the answer has had this score before, or was graded out of at least as much."""
        for mark in self._marks_of(key, question):
            if score == mark.score or any(score == earlier for earlier, _ in mark.replaced):
                return True
        basis = self._basis(key, question)
        return basis is not None and score <= basis.points

    def _marks_of(self, key: str, question: str) -> list[StaffMark]:
        """Lists the marks that `marks.csv` has lost for this answer, and then the present one."""
        marks = [mark for *answer, mark in self._marks.missing if answer == [key, question]]
        if present := self._marks.marks.get(key, {}).get(question):
            marks.append(present)
        return marks

    def _save(self) -> None:
        self._out_paths.write_for_good(self._out_paths.decisions, msgspec.json.encode(self._marks))

"""Joins the staff's files to the ledger. The review page and a running regrade both come through here."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime

import msgspec
from filelock import FileLock

from fenshu.errors import UserError
from fenshu.gradebook.grades import (
    Grade,
    Lateness,
    Results,
    StaffChoice,
    StaffMark,
    StaffMarks,
    counted_upload,
    gradebook,
)
from fenshu.gradebook.history import ABSENT, note_snapshots, snapshot_of
from fenshu.gradebook.records import TOTAL, Ledger, StudentRecord, short_digest
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff_files import MarksFile, StaffEntry, read_extensions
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
        records = {record.key: record for record in ledger.records}
        self._file = MarksFile(out_paths.marks, records, ledger.outline)
        extensions, self.date_assumption = read_extensions(out_paths.extensions, records, ledger.outline.late)
        self.lateness = Lateness(ledger.outline.late, extensions)
        before = read_stored(out_paths.decisions, StaffMarks) or StaffMarks()
        self._marks = self._as_in_file(before, records)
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

    def settle_lost(self, put_back: bool) -> None:
        """Settles the marks that the review saved and `marks.csv` has since lost."""
        self.note_history()
        kept = self._marks.missing if put_back else []
        if kept:
            entries = {(key, question): StaffEntry(mark.score, mark.comment) for key, question, mark in kept}
            self._out_paths.write_for_good(self._out_paths.marks, self._file.bytes_with(entries))
        for key, question, mark in kept:
            self._marks.marks.setdefault(key, {})[question] = mark
        self._marks.missing = []
        self._save()
        self.note_history()

    def grades(self, only: StudentRecord | None = None) -> list[Grade]:
        records = [only] if only else self._ledger.records
        return gradebook(Results(self._ledger.outline, records), self._marks, self.lateness)

    def note_history(self, only: StudentRecord | None = None) -> None:
        snapshots = {} if only else {record.key: ABSENT for record in self._ledger.records}
        snapshots |= {grade.key: snapshot_of(grade) for grade in self.grades(only)}
        note_snapshots(self._out_paths, snapshots, now())

    def mark(
        self, record: StudentRecord, question: str, entry: StaffEntry, criteria: tuple[int, ...] | None
    ) -> None:
        self.note_history(record)  # A hand edit that this replaces is kept too.
        at, marks = (record.key, question), self._marks
        earlier = [mark for key, id, mark in marks.missing if (key, id) == at]
        if current := marks.marks.get(record.key, {}).get(question):
            earlier.append(current)
        rows = [*(StaffEntry(*row) for mark in earlier for row in mark.replaced), self._file.row(*at)]
        replaced = tuple(dict.fromkeys(row for row in rows if row is not None and row != entry))
        self._out_paths.write_for_good(self._out_paths.marks, self._file.bytes_with({at: entry}))
        marks.missing = [lost for lost in marks.missing if lost[:2] != at]
        if mark := _on_present_answer(record, question, entry, marks):
            marks.marks.setdefault(record.key, {})[question] = msgspec.structs.replace(
                mark, criteria=criteria, is_from_review=True, replaced=replaced
            )
        self._save()
        self.note_history(record)

    def choose(self, record: StudentRecord, upload: int | None) -> None:
        """With None, the newest usable upload counts again."""
        graded = {kept.number: kept.source for kept in record.uploads if kept.scores}
        if upload is not None and upload not in graded:
            listed = (f"  {number}: {source}" for number, source in sorted(graded.items()))
            raise UserError("\n".join([f"{record.key} has no graded upload {upload}. Choose from:", *listed]))
        self._marks.choices.pop(record.key, None)
        if upload is not None:
            self._marks.choices[record.key] = StaffChoice(upload, len(record.uploads))
        self._save()
        self.note_history(record)

    def _as_in_file(self, before: StaffMarks, records: Mapping[str, StudentRecord]) -> StaffMarks:
        """A mark whose row is unchanged keeps what is known of it, such as the answer that it was for."""
        known = [(key, id, mark) for key, theirs in before.marks.items() for id, mark in theirs.items()]
        marks = StaffMarks(choices=dict(before.choices))
        for key, question, mark in [*known, *before.missing]:
            if key not in records or question not in (*self._ledger.outline.questions, TOTAL):
                continue
            row = self._file.row(key, question)
            if (row or StaffEntry()) == (mark.score, mark.comment):
                marks.marks.setdefault(key, {})[question] = mark
            # A spreadsheet that was open during the review saves its old rows over the new ones.
            elif mark.is_from_review and (row is None or row in mark.replaced):
                marks.missing.append((key, question, mark))
        for (key, question), entry in self._file.entries.items():
            if question not in marks.marks.get(key, {}) and (
                new := _on_present_answer(records[key], question, entry, before)
            ):
                marks.marks.setdefault(key, {})[question] = new
        return marks

    def _save(self) -> None:
        self._out_paths.write_for_good(self._out_paths.decisions, msgspec.json.encode(self._marks))


def _on_present_answer(
    record: StudentRecord, question: str, entry: StaffEntry, marks: StaffMarks
) -> StaffMark | None:
    """Ties a mark to the answer that now counts. Gives None until the student has a result."""
    upload = counted_upload(record, marks.choices.get(record.key))
    if upload is None or upload.scores is None:
        return None
    mark = upload.scores.marks.get(question)
    return StaffMark(*entry, upload.files, mark.answer if mark else "")

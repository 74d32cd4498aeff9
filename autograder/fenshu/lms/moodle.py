"""Moodle's grading worksheet: the rows for each folder of a download, their times and their marks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from fenshu.errors import UserError
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import StudentRecord, number
from fenshu.gradebook.tables import csv_bytes, guarded, plain, read_number, read_table
from fenshu.intake.downloads.times import times_if_certain
from fenshu.lms.moodle_columns import (
    IDENTIFIER,
    date_columns,
    due_columns,
    grade_columns,
    identifier_column,
    is_time,
    time_column,
)

_MIN_COLUMNS = 6
# An extension, unlike an override, is told in the status, as in "Extension granted until: <time>".
_EXTENSION = re.compile(r"[:：]\s*([^:：]*20\d\d[^:：]*\d[:.]\d\d(?:\s?[AP]M)?)")
_STATUS = ("status", "狀態")
_LATER = (
    "The worksheet now has a later time for the same files. If they handed in again, give the new download."
)


class Participant(NamedTuple):
    id: str
    cells: list[str]


class Roster(NamedTuple):
    """The worksheet's rows for the folders of a download."""

    members: dict[str, list[Participant]]
    """By key: the student's row, or the row of each member of the group."""
    is_of_groups: bool
    everyone: frozenset[str]
    """The id of every participant, whether they handed in or not."""


class Worksheet:
    def __init__(self, path: Path) -> None:
        table = read_table(path, _is_of_a_participant)
        above = [line.cells for line in table.lines[: table.start] if any(line.cells)] if table else []
        if table is None or not above or len(above[-1]) < _MIN_COLUMNS:
            raise UserError(
                f"{path} is not a grading worksheet: it needs a header, and rows with a cell like "
                '"Participant 11". In the Moodle assignment, choose "Download grading worksheet".'
            )
        header = above[-1]
        lines = [line for line in table.lines[table.start :] if "".join(line.cells).strip()]
        lines = [line for line in lines if line.cells != header]
        # A spreadsheet may add empty columns on either side.
        headed = [at for at, heading in enumerate(header) if heading.strip()]
        self._header = [header[at].strip() for at in headed]
        rows = [[line.cells[at] if at < len(line.cells) else "" for at in headed] for line in lines]
        self._columns = [[cell.strip() for cell in cells] for cells in zip(*rows)]
        self._identifier = identifier_column(self._columns) or 0
        self._participants = []
        for line, cells in zip(lines, rows):
            identifier = IDENTIFIER.fullmatch(cells[self._identifier].strip())
            if not identifier or any(map(str.strip, line.cells[headed[-1] + 1 :])):
                raise table.problem(line, "this row is not as Moodle wrote it. Download the worksheet again.")
            self._participants.append(Participant(identifier[2], cells))
        found = grade_columns(self._header, self._columns)
        if found is None:
            raise UserError(
                f"{path} needs a column of grades, and one with the same maximum in every row. In Moodle, set "
                "the assignment's grade type to Point, with simple direct grading, and download it again."
            )
        self._grade, self._maximum = found
        self.maximum = read_number(self._columns[self._maximum][0]) or 0
        self._due = due_columns(self._header, self._columns, self._grade)

    def roster(self, records: Iterable[StudentRecord]) -> Roster:
        records = [record for record in records if record.system == "moodle" and not record.is_removed]
        columns = range(len(self._header))
        # Moodle puts the names after the identifier. Elsewhere, a column of groups is known by its repeats.
        usual = self._identifier + 1
        students = (self._students(records, at) for at in columns if at == usual or not self._repeats(at))
        groups = (self._groups(records, at) for at in columns if at != usual or self._repeats(at))
        as_students, as_groups = max(students, key=len, default={}), max(groups, key=len, default={})
        is_of_groups = len(as_groups) > len(as_students)
        found = as_groups if is_of_groups else as_students
        claims = Counter(member.id for theirs in found.values() for member in theirs)
        members = {key: rows for key, rows in found.items() if all(claims[member.id] == 1 for member in rows)}
        return Roster(members, is_of_groups, frozenset(participant.id for participant in self._participants))

    def filled(self, grades: Sequence[Grade], roster: Roster) -> bytes:
        """Moodle skips a row whose grade is empty, so it keeps what it has for anyone without a total.

        It also skips a grade above its maximum, so none is written.
        """
        totals = {
            member.id: number(min(self.maximum, grade.total * self.maximum / (grade.points or 1)))
            for grade in grades
            if grade.total is not None
            for member in roster.members.get(grade.key, ())
        }
        # Moodle reads dates only in English or in numbers, and skips a row whose date it cannot read.
        is_english = "last modified (grade)" in map(plain, self._header)
        times = {at: self._times(self._columns[at]) for at in date_columns(self._columns) if not is_english}
        lines = [self._header]
        for id, cells in self._participants:
            line = [*map(_as_text, cells)]
            line[self._identifier], line[self._grade] = cells[self._identifier].strip(), totals.get(id, "")
            for at, by_id in times.items():
                if time := by_id[id]:
                    line[at] = time.isoformat(" ", "minutes")
            lines.append(line)
        kept = self._without_comments()
        return csv_bytes([line[at] for at in kept] for line in lines)

    def date_uploads(self, records: Sequence[StudentRecord]) -> None:
        """The download has no times, but the worksheet says when each student last handed in, and was due."""
        column = time_column(self._header, self._columns, self._grade)
        submitted = [] if column is None else [self._times(self._columns[column])]
        due = [self._times(self._columns[self._due[0]])] if len(self._due) == 1 else []
        for heading, cells in zip(self._header, self._columns):
            if plain(heading) in _STATUS:
                due.append(
                    self._times(found[1] if (found := _EXTENSION.search(cell)) else "" for cell in cells)
                )
        members = self.roster(records).members
        for record in records:
            if rows := members.get(record.key):
                record.due = _latest(due, rows)
                if time := _latest(submitted, rows):
                    _date_newest_upload(record, time)

    @property
    def has_unread_due_dates(self) -> bool:
        # Students can type into some columns, so an extension counts only under a heading that is known.
        others = (self._columns[at] for at in range(self._grade) if plain(self._header[at]) not in _STATUS)
        if any(_EXTENSION.search(cell) for cells in others for cell in cells):
            return True
        if len(self._due) != 1:
            return bool(self._due)
        cells = self._columns[self._due[0]]
        return any(cell not in ("", "-") and not time for cell, time in zip(cells, times_if_certain(cells)))

    def _times(self, cells: Iterable[str]) -> dict[str, datetime | None]:
        return dict(zip((participant.id for participant in self._participants), times_if_certain(cells)))

    def _without_comments(self) -> list[int]:
        """Lists the columns that cannot hold comments. Moodle would put those in place of any typed there since."""
        dated = date_columns(self._columns)
        kept = {self._identifier, self._grade, self._maximum, *dated}
        # In Moodle's own order, the comments follow the last date.
        if self._identifier < self._grade == self._maximum - 1:
            kept.update(range(self._identifier, max(kept)))
        return sorted(kept)

    def _repeats(self, column: int) -> bool:
        """Says whether at least a quarter of the cells repeat another, as the names of groups do."""
        return 4 * len(set(self._columns[column])) <= 3 * len(self._participants)

    def _students(self, records: Sequence[StudentRecord], column: int) -> dict[str, list[Participant]]:
        """A group's id may be some student's too, so the name in the column must agree."""
        by_id = {participant.id: participant for participant in self._participants}
        found = {}
        for record in records:
            if own := by_id.get(record.students[0].id):
                # Under anonymous marking a folder is named by the word for a participant.
                name = own.cells[column].strip()
                if column == self._identifier:
                    name = name.removesuffix(own.id)
                if _is_named(record.names, name):
                    found[record.key] = [own]
        return found

    def _groups(self, records: Sequence[StudentRecord], column: int) -> dict[str, list[Participant]]:
        """A folder whose name fits two groups is given to neither."""
        rows = defaultdict(list)
        for name, participant in zip(self._columns[column], self._participants):
            rows[name].append(participant)
        names = defaultdict(list)
        for name in filter(None, rows):
            names[_as_folder(name)].append(name)
        fitting = ((record.key, names.get(_as_folder(record.names), [])) for record in records)
        return {key: rows[found[0]] for key, found in fitting if len(found) == 1}


def _latest(columns: Sequence[dict[str, datetime | None]], rows: Sequence[Participant]) -> datetime | None:
    return max(filter(None, (times[row.id] for times in columns for row in rows)), default=None)


def _date_newest_upload(record: StudentRecord, time: datetime) -> None:
    """The last worksheet decides. A later time may be a correction or another upload, so a person is asked."""
    *earlier, newest = record.uploads
    for upload in earlier:
        if upload.time == time:
            if upload.time_before is None:
                return  # The worksheet is older than the newest upload.
            upload.time = upload.time_before  # The upload that had the later time has now come.
            upload.time_before, upload.doubt = None, upload.doubt.removesuffix(_LATER).strip()
    first = newest.time_before or newest.time
    is_later = first is not None and time.timestamp() > first.timestamp()
    newest.time, newest.time_before = time, first if is_later else None
    newest.doubt = f"{newest.doubt.removesuffix(_LATER).strip()} {_LATER if is_later else ''}".strip()


def _is_of_a_participant(cells: list[str]) -> bool:
    cells = [cell.strip() for cell in cells]
    is_split = len(cells) >= _MIN_COLUMNS and not re.search(r"[;\t]", cells[0])
    return is_split and any(map(IDENTIFIER.fullmatch, cells)) and any(map(is_time, cells))


def _as_text(cell: str) -> str:
    return cell if cell.strip() == "-" else guarded(cell)


def _is_named(folder: str, cell: str) -> bool:
    """Moodle may put a group or a user name before the name, and the family name first or last."""
    folder, name = (re.sub(r"[\W_]", "", plain(text)) for text in (folder, cell))
    return bool(name.strip("0123456789")) and sorted(folder[-len(name) :]) == sorted(name)


def _as_folder(name: str) -> str:
    """Drops the characters that Moodle or an unzipping program drops from a folder's name."""
    return re.sub(r"""[\s_&<>"`|':\\/*?]""", "", plain(name))

"""Moodle's grading worksheet: the rows for each folder of a download, their times and their marks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from fenshu.errors import UserError
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import StudentRecord, number
from fenshu.gradebook.tables import csv_bytes, guarded, plain, read_number, read_table
from fenshu.intake.downloads.times import times_if_certain
from fenshu.lms.moodle_columns import IDENTIFIER, grade_columns, identifier_column, is_time, time_column

_MIN_COLUMNS = 6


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
        self._grade = found[0]
        self.maximum = read_number(self._columns[found[1]][0]) or 0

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
        """Moodle skips a row whose grade is empty, so it keeps what it has for anyone without a total."""
        totals = {
            member.id: number(grade.total * self.maximum / (grade.points or 1))
            for grade in grades
            if grade.total is not None
            for member in roster.members.get(grade.key, ())
        }
        lines = [self._header]
        for id, cells in self._participants:
            line = [*map(_as_text, cells)]
            line[self._identifier], line[self._grade] = cells[self._identifier].strip(), totals.get(id, "")
            lines.append(line)
        # The last column holds the teacher's comments. Moodle would read a guard back, but keeps its own
        # comments if the column is left out.
        is_guarded = any(_as_text(cells[-1]) != cells[-1] for _, cells in self._participants)
        return csv_bytes(line[:-1] if is_guarded else line for line in lines)

    def date_uploads(self, records: Sequence[StudentRecord]) -> None:
        """The download has no times, but the worksheet says when each student last handed in."""
        column = time_column(self._header, self._columns, self._grade)
        if column is None:
            return
        times = dict(
            zip(
                (participant.id for participant in self._participants),
                times_if_certain(self._columns[column]),
            )
        )
        members = self.roster(records).members
        for record in records:
            newest = record.uploads[-1]
            time = max(
                filter(None, (times[member.id] for member in members.get(record.key, ()))), default=None
            )
            # A time that an earlier upload has is from a worksheet that is older than the newest upload.
            if newest.time is None and all(upload.time != time for upload in record.uploads):
                newest.time = time

    def _repeats(self, column: int) -> bool:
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

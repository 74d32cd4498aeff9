"""Moodle's grading worksheet. Its headings are in the teacher's language, so columns are known by their cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from fenshu.errors import UserError
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import Record, number
from fenshu.gradebook.tables import csv_bytes, guarded, plain, read_number, read_table
from fenshu.intake.downloads.times import time_if_certain

_IDENTIFIER = re.compile(r"([^\W\d][^\d,;\t]*)([0-9]+)")
_FEWEST_COLUMNS = 6


class Participant(NamedTuple):
    id: str
    cells: list[str]


class Worksheet:
    def __init__(self, path: Path) -> None:
        table = read_table(path, lambda cells: len(cells) >= _FEWEST_COLUMNS and bool(_identifier(cells)))
        above = [line.cells for line in table.lines[: table.start] if any(line.cells)] if table else []
        if table is None or not above or len(above[-1]) < _FEWEST_COLUMNS:
            raise UserError(
                f"{path} is not a grading worksheet: it needs a header, and rows whose first cell is like "
                '"Participant 11". In the Moodle assignment, choose "Download grading worksheet".'
            )
        self._header, self._participants = above[-1], []
        while not self._header[-1].strip():
            self._header.pop()
        width = len(self._header)
        for line in table.lines[table.start :]:
            if not "".join(line.cells).strip() or line.cells[:width] == self._header:
                continue
            if not (identifier := _identifier(line.cells)) or any(map(str.strip, line.cells[width:])):
                raise table.problem(line, "this row is not as Moodle wrote it. Download the worksheet again.")
            self._participants.append(Participant(identifier[2], [*line.cells, *[""] * width][:width]))
        self._grade = self._grade_column(path)
        self.maximum = read_number(self._participants[0].cells[self._grade + 1]) or 0

    def members(self, records: Iterable[Record]) -> dict[str, list[Participant]]:
        """By key: the student's row, or the row of each member of the group."""
        records = [record for record in records if record.system == "moodle" and not record.is_removed]
        by_id = {each.id: each for each in self._participants}
        groups = self._groups({_letters(record.names) for record in records})
        found = {}
        for record in records:
            name, own = _letters(record.names), by_id.get(record.students[0].id)
            # A group's id may be some student's too, so the name must agree.
            if name in groups:
                found[record.key] = groups[name]
            elif own and any(_letters(cell) and _is_named(name, cell) for cell in _names_of(own)):
                found[record.key] = [own]
        claims = Counter(each.id for theirs in found.values() for each in theirs)
        return {key: theirs for key, theirs in found.items() if all(claims[each.id] == 1 for each in theirs)}

    def filled(self, grades: Sequence[Grade]) -> bytes:
        """Moodle skips a row whose grade is empty, so it keeps what it has for anyone without a total."""
        members = self.members(grade.record for grade in grades)
        totals = {
            each.id: number(grade.total * self.maximum / (grade.points or 1))
            for grade in grades
            if grade.total is not None
            for each in members.get(grade.key, ())
        }
        lines = [[cell.strip() for cell in self._header]]
        for id, cells in self._participants:
            # The last column holds the teacher's own comments, which Moodle reads back.
            line = [*(cell if cell == "-" else guarded(cell) for cell in cells[:-1]), cells[-1]]
            line[0], line[self._grade] = line[0].strip(), totals.get(id, "")
            lines.append(line)
        return csv_bytes(lines)

    def date_uploads(self, records: Sequence[Record]) -> None:
        """The download has no times, but the worksheet says when each student last handed in."""
        members = self.members(records)
        # The time follows the columns that hold no digits: the state of marking, and whether it is locked.
        columns = range(self._grade + 2, len(self._header))
        column = next((at for at in columns if any(re.search(r"\d|^-$", c) for c in self._column(at))), None)
        for record in records if column else ():
            newest = record.uploads[-1]
            times = (time_if_certain(each.cells[column or 0]) for each in members.get(record.key, ()))
            time = max(filter(None, times), default=None)
            # A time that an earlier upload has is from a worksheet that is older than the newest upload.
            if newest.time is None and all(each.time != time for each in record.uploads):
                newest.time = time

    def _column(self, at: int) -> list[str]:
        return [each.cells[at].strip() for each in self._participants]

    def _grade_column(self, path: Path) -> int:
        """It is followed by the maximum, which is one number for all, and by two more columns at least."""
        for at in reversed(range(1, len(self._header) - 3)):
            maxima = set(map(read_number, self._column(at + 1)))
            if (
                len(maxima) == 1
                and all(maxima)
                and all(read_number(c) is not None for c in self._column(at) if c)
            ):
                return at
        raise UserError(
            f"{path} has no column of grades followed by their maximum. In Moodle, set the assignment's "
            "grade type to Point, with simple direct grading, and download the worksheet again."
        )

    def _groups(self, names: set[str]) -> dict[str, list[Participant]]:
        """The rows by their group, if some column after the full name holds the folders' names."""
        columns = ([*map(_letters, self._column(at))] for at in range(2, self._grade))
        best = max(columns, key=lambda cells: len(names.intersection(cells)), default=[])
        groups = defaultdict(list)
        for name, participant in zip(best, self._participants):
            if name and name in names:
                groups[name].append(participant)
        return groups


def _identifier(cells: list[str]) -> re.Match[str] | None:
    return _IDENTIFIER.fullmatch(cells[0].strip()) if cells else None


def _names_of(participant: Participant) -> tuple[str, str]:
    """Under anonymous marking a folder is named by the word for a participant."""
    return participant.cells[1], participant.cells[0].strip().removesuffix(participant.id)


def _is_named(folder: str, cell: str) -> bool:
    """Moodle may put the group before the name, and the family name first or last."""
    name = _letters(cell)
    return sorted(folder[-len(name) :]) == sorted(name)


def _letters(text: str) -> str:
    """Moodle drops some punctuation from a folder's name."""
    return re.sub(r"[\W_]", "", plain(text))

"""`marks.csv`, and the reading of any table that staff type or save from a spreadsheet."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from fenshu.errors import UserError
from fenshu.gradebook.markers import marker_name
from fenshu.gradebook.records import EXTRA, TOTAL, Outline, number
from fenshu.gradebook.tables import (
    Sheet,
    SheetRow,
    csv_bytes,
    guarded,
    plain,
    read_number,
    read_table,
    unguarded,
)

MARK_COLUMNS = ("submission", "question", "score", "comment")


class StaffEntry(NamedTuple):
    """A row of `marks.csv`. Without a score it only adds its comment."""

    score: float | None = None
    comment: str = ""


class Names:
    """Finds a key or a question as someone typed it, or as a spreadsheet saved it."""

    def __init__(self, kind: str, names: Iterable[str]) -> None:
        self._kind, self._names = kind, set(names)
        self._by_spelling = defaultdict(list)
        for name in self._names:
            self._by_spelling[self._spelling(name)].append(name)

    def find(self, text: str) -> str:
        found = [text] if text in self._names else self._by_spelling.get(self._spelling(text), [])
        if len(found) == 1:
            return found[0]
        near = found or difflib.get_close_matches(text, sorted(self._names), 1)
        advice = f"Did you mean `{near[0]}`?" if near else "Write it as in grades.csv."
        raise ValueError(f"there is no {self._kind} `{text}`. {advice}")

    @staticmethod
    def _spelling(text: str) -> str:
        text = plain(text)
        return (text.lstrip("0") or "0") if text.isdigit() else text


def read_score(text: str, points: float) -> float | None:
    if not plain(text):
        return None
    score = read_number(text)
    if score is None or round(score, 2) != score:
        raise ValueError(f"the score `{text}` is not a number with at most two decimals. Write it like 1.5.")
    if not 0 <= score <= points:
        advice = f" Points beyond that go under `{EXTRA}`, in place of a question." if score > 0 else ""
        raise ValueError(f"the score `{text}` is out of range. Give from 0 to {number(points)}.{advice}")
    return abs(score)


class MarksFile:
    def __init__(
        self,
        path: Path,
        keys: Iterable[str],
        outline: Outline,
        was_possible: Callable[[str, str, float], bool] = lambda key, question, score: False,
    ) -> None:
        """`was_possible` allows a score that was given before its question's points were lowered."""
        self._table = table = staff_table(path, MARK_COLUMNS[:3], MARK_COLUMNS)
        self.entries: dict[tuple[str, str], StaffEntry] = {}
        self.markers: dict[tuple[str, str], str] = {}
        """The names in the `marker` column, if staff have added one."""
        self._lines: dict[tuple[str, str], list[SheetRow]] = defaultdict(list)
        students, questions = Names("submission", keys), Names("question", [*outline.questions, TOTAL, EXTRA])
        for line, row in filled_rows(table):
            try:
                answer = students.find(row["submission"]), questions.find(row["question"])
                points, score = outline.points_of(answer[1]), read_number(row["score"]) or 0
                if score > points and was_possible(*answer, score):
                    points = score
                entry = StaffEntry(read_score(row["score"], points), row.get("comment", ""))
                if table.delimiter == "," and _may_be_one_number(row["score"], entry.comment):
                    raise ValueError(
                        f"`{row['score']},{entry.comment}` may hold a decimal comma. "
                        f"Write the score with a point, as in 1.5 or {row['score']}.0."
                    )
                if entry != StaffEntry() and self.entries.setdefault(answer, entry) != entry:
                    raise ValueError(
                        f"line {self._lines[answer][-1].number} marks the same answer. Keep one."
                    )
            except ValueError as error:
                raise table.problem(line, str(error)) from None
            self._lines[answer].append(line)
            if marker := marker_name(row.get("marker", "")):
                self.markers[answer] = marker

    def row(self, key: str, question: str) -> StaffEntry | None:
        """A row with no score and no comment counts too: that is how a mark is taken back."""
        return self.entries.get((key, question), StaffEntry()) if (key, question) in self._lines else None

    def bytes_with(
        self,
        changes: Mapping[tuple[str, str], StaffEntry],
        markers: Mapping[tuple[str, str], str] | None = None,
    ) -> bytes:
        """Gives the file with these marks changed. The other rows, and any further columns, stay."""
        table = self._table
        header = table.lines[table.start].cells
        if "comment" not in map(_column, header):
            header.append("comment")
        lines, added = dict(table.lines), []
        for answer, entry in changes.items():
            old = self._lines.get(answer, [])
            score = number(entry.score)
            if _may_be_one_number(score, entry.comment):
                score += ".0"
            if table.delimiter == ";":
                score = score.replace(".", ",")
            new = dict(zip(MARK_COLUMNS, (*answer, score, guarded(entry.comment))))
            if markers:
                new["marker"] = guarded(markers[answer])
            cells = dict(enumerate(old[0].cells if old else ()))
            row = [new.get(_column(name), cells.get(column, "")) for column, name in enumerate(header)]
            if old:
                lines[old[0].number] = row
            else:
                added.append(row)
            for repeat in old[1:]:
                del lines[repeat.number]
        return csv_bytes([*lines.values(), *added], table.delimiter)


def _may_be_one_number(score: str, comment: str) -> bool:
    """A score of `1,5` without quotes is read as the score `1` and the comment `5`."""
    return score.isdigit() and bool(re.match(r"\d{1,2}(,|$)", comment))


def _column(heading: str) -> str:
    name = plain(heading)
    return "comment" if name == "comments" else name


def staff_table(path: Path, needed: Sequence[str], columns: Sequence[str]) -> Sheet:
    """A missing or empty file gives a table that has only the header `columns`."""
    if not path.exists() or not path.read_bytes().strip(b"\xef\xbb\xbf \r\n"):
        return Sheet(path, ",", [SheetRow(1, list(columns))], 0)
    table = read_table(path, lambda cells: {*map(_column, cells)}.issuperset(needed))
    if table is None:
        raise UserError(f"{path}, line 1: the header is missing. Start the file with: {','.join(columns)}")
    header = table.lines[table.start]
    for name in columns:
        if [*map(_column, header.cells)].count(name) > 1:
            raise table.problem(header, f"two columns are headed `{name}`. Keep one.")
    return table


def filled_rows(table: Sheet) -> Iterator[tuple[SheetRow, dict[str, str]]]:
    header = [*map(_column, table.lines[table.start].cells)]
    for line in table.lines[table.start + 1 :]:
        cells = [unguarded(cell.strip().replace("\r\n", "\n")) for cell in line.cells]
        while cells and not cells[-1]:
            cells.pop()
        if not cells or (plain(cells[0]) == header[0] and [*map(_column, line.cells)] == header):
            continue
        if len(cells) > len(header):
            if header[-1] != "comment":
                raise table.problem(line, "it has more cells than the header. Put the cell in quotes.")
            # Someone typed a comment with a comma in it, and no quotes.
            cells[len(header) - 1 :] = [f"{table.delimiter} ".join(cells[len(header) - 1 :])]
        yield line, dict.fromkeys(header, "") | dict(zip(header, cells))

"""The `--people` file, in which the instructor says whose a submission is."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from fenshu.errors import UserError
from fenshu.gradebook.staff_files import Names
from fenshu.gradebook.tables import plain, read_table, spreadsheet, unguarded
from fenshu.totals.gradebooks import Work
from fenshu.totals.identity import Identity, comparable
from fenshu.totals.people import Doubt, Row
from fenshu_student.values.strings import printable

_COLUMNS = ("folder", "submission", "student")
_ADVICE = """\
To settle this, save the lines below as people.csv, or add them to yours, and give --people people.csv.
Under `student`, put that student's id, email or name. The same text means the same student, so tell
namesakes apart by any label. Give a group a line for each member. An unchanged line confirms what it says.
If one student has two submissions of an assignment, take one out with `fenshu remove DIR SUBMISSION`."""


def rows_of(works: Sequence[Work], roster: Sequence[Row], path: Path | None) -> list[Row]:
    """A submission that the file lists gets the students named there, in place of its own."""
    said = _read(path, works) if path else {}
    known: dict[str, dict[str, str]] = defaultdict(dict)
    students = [student for work in works for student in work.students]
    for identity in [row.identity for row in roster] + students:
        for kind, id in identity.ids.items():
            known[comparable(id)].setdefault(kind, id)
    rows = list(roster)
    for work in works:
        place = f"{work.folder}, {work.key}"
        if texts := said.get((work.folder, work.key)):
            own = {student.handle: student for student in work.students}
            for text in texts:
                ids = known.get(comparable(text), {})
                rows.append(Row(place, own.get(text) or Identity("" if ids else text, ids), work, True))
        else:
            rows += [Row(place, student, work) for student in work.students]
    return rows


def _read(path: Path, works: Sequence[Work]) -> dict[tuple[Path, str], list[str]]:
    table = read_table(path, lambda cells: {*map(plain, cells)}.issuperset(_COLUMNS))
    if table is None:
        raise UserError(f"{path}, line 1: the header is missing. Start the file with: {','.join(_COLUMNS)}")
    header = [*map(plain, table.lines[table.start].cells)]
    keys = defaultdict(list)
    for work in works:
        keys[work.folder].append(work.key)
    names = {folder: Names("submission", theirs) for folder, theirs in keys.items()}
    folders = {folder.resolve(): folder for folder in keys}
    said: dict[tuple[Path, str], list[str]] = defaultdict(list)
    for line in table.lines[table.start + 1 :]:
        cells = dict(zip(header, (unguarded(cell.strip()) for cell in line.cells)))
        folder, key, student = (cells.get(column, "") for column in _COLUMNS)
        if not (folder or key or student) or [*map(plain, line.cells)] == header:
            continue
        if "".join(line.cells[len(header) :]).strip():
            raise table.problem(line, "it has more cells than the header. Put a name with a comma in quotes.")
        if not student:
            raise table.problem(line, f"say under `student` whose `{key}` is.")
        if (gradebook := folders.get(Path(folder).resolve())) is None:
            raise table.problem(line, f"`{folder}` is not among the folders that you gave.")
        try:
            theirs = said[gradebook, names[gradebook].find(key)]
        except ValueError as error:
            raise table.problem(line, str(error)) from None
        if student not in theirs:
            theirs.append(student)
    return said


def doubts_error(doubts: Sequence[Doubt], rows: Sequence[Row]) -> UserError:
    """Names the rows, and gives the lines that settle them once they are corrected."""
    lines = ["It is in doubt who is who, so nothing was written."]
    for doubt in doubts:
        lines += ["", f"{doubt.reason}:"]
        for row in doubt.rows:
            known = " ".join([row.identity.name, *row.identity.ids.values()]).strip()
            lines.append(printable(f"  {row.place}: {known or 'no name'}"))
    places = {row.place for doubt in doubts for row in doubt.rows}
    to_correct = [
        (str(row.work.folder), row.work.key, row.identity.handle)
        for row in rows
        if row.work and row.place in places
    ]
    table = spreadsheet([_COLUMNS, *to_correct]).decode("utf-8-sig").splitlines()
    return UserError("\n".join([*lines, "", _ADVICE, "", *table]))

"""Checks the options, joins the gradebooks, and writes the CSV."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from fenshu.errors import UserError
from fenshu.gradebook.records import Outline, number
from fenshu.gradebook.result_paths import CLASS_FILES, ResultPaths
from fenshu.gradebook.tables import read_number, spreadsheet
from fenshu.totals.gradebooks import Work, read_gradebooks
from fenshu.totals.identity import LMS_IDS
from fenshu.totals.people import Person, Row, find_people
from fenshu.totals.people_file import doubts_error, rows_of
from fenshu.totals.roster import read_roster
from fenshu.totals.rules import Rules, Total, total_of

_BEFORE = ("student_name", "student_id", "student_email")
_AFTER = ("total", "max", "percent", "status", "notes")


def write_totals(
    folders: Sequence[Path],
    out: Path,
    roster: Path | None = None,
    people_file: Path | None = None,
    weights: Sequence[str] = (),
    drop: int = 0,
    free_days: int = 0,
    excuses: Sequence[str] = (),
) -> None:
    _check_out(out, folders, [path for path in (roster, people_file) if path])
    outlines, works = read_gradebooks(folders)
    rules = _rules(outlines, weights, drop, free_days)
    listed = []
    if roster:
        known = {spelling for work in works for student in work.students for spelling in student.spellings}
        listed = [Row(f"{roster}, line {line}", who) for line, who in read_roster(roster, known).items()]
    rows = rows_of(works, listed, people_file)
    people, doubts = find_people(rows)
    if doubts:
        raise doubts_error(doubts, rows)
    excused = _excused(excuses, people, outlines)
    lines, pending = [], 0
    for person in people:
        line, total = _line(person, rules.without(excused[person]), has_roster=bool(roster))
        lines.append(line)
        if total.earned is None:
            pending += 1
    lines.sort(key=lambda line: (line[0].casefold(), line))
    names = [f"{name} (assignment)" if name in (*_BEFORE, *_AFTER) else name for name in outlines]
    out.parent.mkdir(parents=True, exist_ok=True)
    ResultPaths(out.parent).write_for_good(out, spreadsheet([[*_BEFORE, *names, *_AFTER], *lines]))
    click.echo(f"Wrote {out}. Students: {len(people)}. Assignments: {', '.join(outlines)}.")
    if pending:
        click.echo(f"Without a total, since a mark is awaited: {pending}. The notes say which.")
    if roster and (strangers := sum(not person.is_on_roster for person in people)):
        click.echo(f"Not on the roster: {strangers}. They have rows too.")


def _line(person: Person, rules: Rules, has_roster: bool) -> tuple[list[str], Total]:
    works = {row.source: row.work for row in person.rows if row.work and row.source in rules.weights}
    total = total_of(works, rules)
    notes = _notes(person, works, total, has_roster)
    return [*_who(person), *_marks(works, total, rules), "; ".join(notes)], total


def _check_out(out: Path, folders: Sequence[Path], inputs: Sequence[Path]) -> None:
    target = out.resolve()
    taken = list(inputs)
    for paths in map(ResultPaths, folders):
        taken += [paths.marks, paths.extensions, paths.private, paths.submissions]
        taken += [paths.out / name for name in CLASS_FILES]
    for path in taken:
        if target.is_relative_to(path.resolve()) or (out.exists() and path.exists() and out.samefile(path)):
            raise UserError(f"{out} belongs to what is being read. Choose another --out.")
    if out.exists() and not out.is_file():
        raise UserError(f"{out} is not an ordinary file. Choose another --out.")


def _rules(outlines: Mapping[str, Outline], given: Sequence[str], drop: int, free_days: int) -> Rules:
    points = {name: outline.points for name, outline in outlines.items()}
    weights: dict[str, float] = {}
    for text in given:
        name, _, value = text.rpartition("=")
        weight = read_number(value.removesuffix("%"))
        if name not in points or name in weights or weight is None or weight < 0:
            raise UserError(
                f"--weight {text}: write ID=NUMBER, not below 0, once for each of: {', '.join(points)}."
            )
        weights[name] = weight
    if given and (unweighted := [name for name in points if name not in weights]):
        raise UserError(
            f"Give a --weight to every assignment or to none. Without one: {', '.join(unweighted)}."
        )
    weights = weights or points
    if drop >= sum(map(bool, weights.values())):
        raise UserError("No assignment would be left to count. Check --drop and --weight.")
    if free_days and not any(outline.late for outline in outlines.values()):
        raise UserError("--free-days has nothing to give back: no assignment has a [late] rule.")
    return Rules(points, weights, drop, free_days)


def _excused(
    given: Sequence[str], people: Sequence[Person], outlines: Mapping[str, Outline]
) -> dict[Person, set[str]]:
    """Gives the assignments from which each person is excused, in Canvas or by `--excuse`."""
    excused = {}
    for person in people:
        excused[person] = {row.source for row in person.rows if row.work and row.work.is_excused}
    for text in given:
        name, _, student = text.partition("=")
        if name not in outlines:
            raise UserError(f"--excuse {text}: write ID=STUDENT, with one of: {', '.join(outlines)}.")
        found = [person for person in people if person.is_known_as(student)]
        if len(found) != 1:
            fits = " and ".join(" ".join(_who(person)).strip() for person in found) or "nobody"
            raise UserError(f"--excuse {text} fits {fits}. Give one student's id, email or whole name.")
        excused[found[0]].add(name)
    return excused


def _who(person: Person) -> list[str]:
    """Prefers the roster's words, and an LMS's to a file's name."""
    rows = sorted(person.rows, key=lambda row: (bool(row.work), bool(row.identity.file_name), row.source))
    identities = [row.identity for row in rows]
    ids = [
        identity.ids[kind]
        for kind in ("number", "login", *LMS_IDS)
        for identity in identities
        if kind in identity.ids
    ]
    id = next(iter(ids), "")
    # A spreadsheet may have dropped the roster's leading zeros.
    id = max((other for other in ids if other.lstrip("0") == id.lstrip("0")), key=len, default="")
    email = next((identity.ids["email"] for identity in identities if "email" in identity.ids), "")
    name = next((identity.name for identity in identities if identity.name), "")
    if not (name or id or email) and rows[0].work:
        name = rows[0].work.key
    return [name, id, email]


def _marks(works: Mapping[str, Work], total: Total, rules: Rules) -> list[str]:
    cells = []
    for name in rules.points:
        if name not in rules.weights:
            cells.append("excused")
        elif name not in works:
            cells.append("missing")
        elif total.marks[name] is not None:
            cells.append(number(total.marks[name]))
        else:
            cells.append("rejected" if _status(works[name]) == "rejected" else "pending")
    if total.earned is None:
        return [*cells, "", "", "", "pending"]
    if not total.possible:
        return [*cells, "", "", "", "excused"]
    percent = 100 * total.earned / total.possible
    return [*cells, number(total.earned), number(total.possible), number(percent), "final"]


def _status(work: Work) -> str:
    return work.grade.status if work.grade else "not graded yet"


def _notes(person: Person, works: Mapping[str, Work], total: Total, has_roster: bool) -> list[str]:
    notes = ["not on the roster"] if has_roster and not person.is_on_roster else []
    notes += [f"{name}: {_status(works[name])}" for name, mark in total.marks.items() if mark is None]
    notes += [f"{name}: dropped" for name in total.dropped]
    notes += [f"{name}: free late days {days}" for name, days in total.free_days.items()]
    named = [row.identity for row in person.rows if row.identity.name and not row.identity.file_name]
    if any(not identity.spellings & named[0].spellings for identity in named[1:]):
        notes.append(f"named {' / '.join(dict.fromkeys(identity.name for identity in named))}")
    return notes

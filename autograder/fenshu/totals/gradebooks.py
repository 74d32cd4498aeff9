"""Reads gradebooks as they now stand, and writes nothing into them."""

import re
import shutil
import tempfile
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path

from fenshu.errors import UserError
from fenshu.gradebook.folder_state import State, load_state
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import Outline, StudentRecord, number
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import Staff
from fenshu.gradebook.store import existing_ledger
from fenshu.lms.canvas_link import load_link
from fenshu.lms.moodle import Participant, Worksheet
from fenshu.lms.moodle_columns import IDENTIFIER
from fenshu.migrations.results_folder import upgrade
from fenshu.totals.identity import Identity, identity_of

_KINDS_OF_ID = {
    "canvas": "canvas",
    "brightspace": "brightspace",
    "gradescope": "number",
    "blackboard": "login",
}


@dataclass(frozen=True)
class Work:
    """What one student or group handed in for one assignment."""

    folder: Path
    assignment: str
    key: str
    outline: Outline
    grade: Grade | None
    """None while an upload that may count has yet to be graded."""
    students: tuple[Identity, ...]
    is_excused: bool = False


def read_gradebooks(folders: Sequence[Path]) -> tuple[dict[str, Outline], list[Work]]:
    """Gives the outlines by assignment. Several folders of one assignment are sections of the class."""
    outlines: dict[str, Outline] = {}
    works = []
    for at, folder in enumerate(folders):
        if any(map(folder.samefile, folders[:at])):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            try:
                assignment, outline, found = _read(folder, ResultPaths(Path(scratch).resolve()))
            except UserError as error:
                raise UserError(str(error).replace(str(Path(scratch).resolve()), str(folder))) from None
        if (points := outlines.setdefault(assignment, outline).points) != outline.points:
            raise UserError(
                f"{assignment} is out of {number(outline.points)} in {folder}, and out of {number(points)} "
                "in another folder. Grade both with one release."
            )
        works += found
    return outlines, works


def _read(folder: Path, copy: ResultPaths) -> tuple[str, Outline, list[Work]]:
    state = _copy_gradebook(folder, copy)
    ledger = existing_ledger(copy)
    grades = {grade.key: grade for grade in Staff(copy, ledger).grades()}
    roster = Worksheet(copy.worksheet).roster(ledger.records) if copy.worksheet.exists() else None
    works = []
    for record in ledger.records:
        if record.is_removed:
            continue
        grade = grades.get(record.key)
        if grade and not grade.choice and not all(upload.scores for upload in record.uploads):
            grade = None
        if roster and record.key in roster.members:
            name = "" if roster.is_of_groups else record.names
            students = tuple(_participant(row, name) for row in roster.members[record.key])
        else:
            students = _students(record, state.assignment)
        works.append(Work(folder, state.assignment, record.key, ledger.outline, grade, students))
    link = load_link(copy)
    excused = {student.id: student.name for student in link.excused} if link else {}
    # An excused student gets a row of their own, which takes the place of any work of theirs or their group's.
    works = [_without(work, excused.keys()) for work in works]
    for id, name in excused.items():
        students = (identity_of(name, canvas=id),)
        works.append(
            Work(folder, state.assignment, f"{name}_{id}", ledger.outline, None, students, is_excused=True)
        )
    return state.assignment, ledger.outline, [work for work in works if work.students]


def _copy_gradebook(folder: Path, copy: ResultPaths) -> State:
    """A copy is needed, since both an upgrade and the reading of `marks.csv` write to the folder."""
    original = ResultPaths(folder)
    state = load_state(original)
    # The review writes the marks before the decisions, so this order needs no lock.
    files = [*original.private.glob("*.json"), original.worksheet, *folder.iterdir()]
    if not state.is_current:
        files += [*original.results.glob("*"), *original.submissions.glob("*/*")]
    copy.unfinished.mkdir(parents=True)
    for path in files:
        if path.is_file() and path.suffix != ".zip":
            target = copy.out / path.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    if not state.is_current:
        upgrade(copy, state)
    return state


def _without(work: Work, canvas_ids: Set[str]) -> Work:
    students = (student for student in work.students if student.ids.get("canvas") not in canvas_ids)
    return replace(work, students=tuple(students))


def _students(record: StudentRecord, assignment: str) -> tuple[Identity, ...]:
    """Moodle's ids and Canvas's anonymous ones hold for one assignment only, so they are left out."""
    if not record.system:
        word = re.escape(assignment.casefold())
        name = re.sub(rf"^{word}[-_ ]+|[-_ ]+{word}$", "", record.name_given or record.key)
        return (Identity(record.key, file_name=name),)
    if record.is_id_in_doubt or not record.students:
        return (Identity(),)
    kind = _KINDS_OF_ID.get(record.system)
    return tuple(
        identity_of(student.name, email=student.email, **({kind: student.id} if kind else {}))
        for student in record.students
    )


def _participant(row: Participant, name: str) -> Identity:
    """Moodle puts the name after the identifier, and the address before anything that a student can type."""
    cells = [cell.strip() for cell in row.cells]
    start = next(at for at, cell in enumerate(cells) if IDENTIFIER.fullmatch(cell))
    after = [*cells[start + 1 : start + 5], ""]
    email = next((cell for cell in after if re.fullmatch(r"\S+@\S+", cell)), "")
    return identity_of(name or after[0], email=email)

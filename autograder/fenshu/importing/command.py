"""`fenshu import`: masters -> a draft -> the files of an assignment."""

import re
from collections.abc import Sequence
from pathlib import Path

import click

from fenshu.course.folder import Course
from fenshu.course.scaffold import new_folders
from fenshu.errors import UserError
from fenshu.importing import writing
from fenshu.importing.draft import Draft, Origin, Refused
from fenshu.importing.files import gather_files
from fenshu.importing.from_nbgrader import has_grading, read_nbgrader
from fenshu.importing.from_otter import is_otters, read_otter
from fenshu.importing.notebooks import read_master
from fenshu.importing.packages import packages_for

NOTES = "import-notes.txt"


def import_masters(course: Course, paths: Sequence[Path], name: str) -> None:
    asked, secret = new_folders(course, name)
    masters = list(dict.fromkeys(each.resolve() for path in paths for each in _notebooks_at(path)))
    draft = _read(masters)
    files = gather_files(draft, masters, course.root.resolve())
    texts = {
        asked / "assignment.toml": writing.settings_text(
            draft, name, files, packages_for(draft, files, masters[0])
        ),
        asked / "lesson.en.md": writing.lesson_text(draft),
        asked / "checks.py": writing.checks_text(draft),
        secret / "reference.py": writing.reference_text(draft),
    }
    notes = list(dict.fromkeys(draft.notes))
    if notes:
        texts[secret / NOTES] = "\n".join(notes) + "\n"
    # Nothing is written until nothing more can be refused.
    written = {path: text.encode() for path, text in texts.items()} | {
        asked / key: data for key, data in files.items()
    }
    for path, data in written.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        click.echo(f"  {path.relative_to(course.root).as_posix()}")
    _report(draft, name, notes)


def _notebooks_at(path: Path) -> list[Path]:
    if not (found := sorted(path.glob("*.ipynb")) if path.is_dir() else [path]):
        raise UserError(f"{path} holds no notebook. Give the master's .ipynb file.")
    return found


def _read(masters: Sequence[Path]) -> Draft:
    notebooks = {path: read_master(path) for path in masters}
    sources = (cell.source for notebook in notebooks.values() for cell in notebook.cells)
    draft = Draft({name for source in sources for name in re.findall(r"(?m)^(?:def|class) +(\w+)", source)})
    for path, notebook in notebooks.items():
        draft.add_code(Origin(path), "", notebook=path.name) if len(masters) > 1 else None
        (read_otter if is_otters(notebook) and not has_grading(notebook) else read_nbgrader)(
            path, notebook, draft
        )
    if not draft.questions:
        problem = "it has no question that Otter or nbgrader would mark. Give the master, not a handout."
        raise Refused(Origin(masters[0]), problem)
    return draft


def _report(draft: Draft, name: str, notes: Sequence[str]) -> None:
    for how, is_tested in (("tests", True), ("a person", False)):
        if points := [each.points for each in draft.questions.values() if bool(each.tests) == is_tested]:
            click.echo(
                f"Marked by {how}: {len(points)} question{'s' * (len(points) > 1)}, {sum(points):g} points."
            )
    if notes:
        click.echo(f"\nThese did not carry over as they were. The list is kept in solutions/{name}/{NOTES}.")
        click.echo("".join(f"  {note}\n" for note in notes))
    click.echo(f"`fenshu release {name}` releases it, and `fenshu verify {name}` shows what its tests miss.")

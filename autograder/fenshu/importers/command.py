"""`fenshu import`: reads the masters into a draft, runs it, and writes the files of an assignment."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from fenshu.course.folder import Course
from fenshu.course.scaffold import new_folders
from fenshu.errors import UserError
from fenshu.importers.draft import Draft, Origin, Refused
from fenshu.importers.files import gather_files
from fenshu.importers.master_run import try_master
from fenshu.importers.nbgrader.master import has_grading, read_nbgrader
from fenshu.importers.notebooks import read_master
from fenshu.importers.otter.master import is_otters, read_otter
from fenshu.importers.packages import choose_packages
from fenshu.importers.python_2 import as_python_3
from fenshu.importers.writing import NOTES, write_assignment


def import_masters(course: Course, paths: Sequence[Path], name: str) -> None:
    new_folders(course, name)
    draft = read_draft(course, paths)
    click.echo("Running the master against its own tests...", err=True)
    try_master(draft, name)
    # Nothing is written until nothing more can be refused.
    for path in write_assignment(draft, course, name):
        click.echo(f"  {path.relative_to(course.root).as_posix()}")
    _report(draft, name)


def read_draft(course: Course, paths: Sequence[Path]) -> Draft:
    """Reads the masters, their files and their packages, without running any of their code."""
    masters = list(dict.fromkeys(notebook.resolve() for path in paths for notebook in _notebooks_at(path)))
    draft = _read(masters)
    gather_files(draft, masters, course.root.resolve())
    choose_packages(draft, masters[0])
    return draft


def _notebooks_at(path: Path) -> list[Path]:
    found = sorted(path.glob("*.ipynb")) if path.is_dir() else [path]
    if not found:
        raise UserError(f"{path} holds no notebook. Give the master's .ipynb file.")
    return found


def _read(masters: Sequence[Path]) -> Draft:
    notebooks = {path: read_master(path) for path in masters}
    sources = (cell.source for notebook in notebooks.values() for cell in notebook.cells)
    draft = Draft({name for source in sources for name in re.findall(r"(?m)^(?:def|class) +(\w+)", source)})
    for path, notebook in notebooks.items():
        if len(masters) > 1:
            draft.add_code(Origin(path), "", notebook=path.name)
        _update_python(path, notebook, draft)
        read = read_otter if is_otters(notebook) and not has_grading(notebook) else read_nbgrader
        read(path, notebook, draft)
    if not draft.questions:
        problem = "it has no question that Otter or nbgrader would mark. Give the master, not a handout."
        raise Refused(Origin(masters[0]), problem)
    return draft


def _update_python(path: Path, notebook: Any, draft: Draft) -> None:
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type == "code" and (updated := as_python_3(cell.source)) != cell.source:
            cell.source = updated
            draft.note(
                Origin(path, number),
                "its `print` or `xrange` of Python 2 was rewritten. Where it divides integers, write `//`.",
            )


def _report(draft: Draft, name: str) -> None:
    for how, is_by_hand in (("tests", False), ("a person", True)):
        points = [
            question.points for question in draft.questions.values() if question.is_by_hand == is_by_hand
        ]
        if points:
            noun = "questions" if len(points) > 1 else "question"
            click.echo(f"Marked by {how}: {len(points)} {noun}, worth {sum(points):g}.")
    if draft.notes:
        click.echo(f"\nThese did not carry over as they were. The list is kept in solutions/{name}/{NOTES}.")
        click.echo("".join(f"  {note}\n" for note in draft.notes))
    click.echo(f"`fenshu release {name}` releases it, and `fenshu verify {name}` shows what its tests miss.")

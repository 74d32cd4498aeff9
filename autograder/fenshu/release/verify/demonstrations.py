"""Runs the solution notebook once with its demonstrations, which grading always skips."""

import re
from collections.abc import Iterator

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import line_with
from fenshu.course.lesson import LessonCell
from fenshu.course.settings import read_text
from fenshu.course.solution import SUPPORT
from fenshu.release.tested.master import playing
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.cases.observation import Raised, Stopped
from fenshu_student.source.cell import Cell
from fenshu_student.source.program import Program

_SETUP = """\
import numpy as np
from fenshu_student import Grader
grader = Grader("")
grader.ready, grader.is_authors = lambda *_: True, True"""
# A student's kernel has the network, other programs and widgets, which the sandbox lacks.
_DENIED = {"PermissionError", "URLError", "gaierror", "ConnectionError"}
_ONLY_IN_A_KERNEL = re.compile(r"'(ipywidgets|ipykernel|google)\b")


def try_lesson(assignment: Assignment, sandbox: Sandbox, explore: bool) -> tuple[list[str], list[str]]:
    """Gives the problems, which are demonstrations that raise, and notes on the other cells that did not finish."""
    has_demonstration = any(cell.is_demonstration for cell in assignment.lesson)
    if not (has_demonstration or (explore and assignment.is_imported)):
        return [], []
    cells = list(_cells(assignment))
    program = Program(tuple(Cell(f"cell {at}", code) for at, (code, _) in enumerate(cells)))
    with playing(sandbox, program) as playback:
        playback.shell_at(len(playback.plan.steps))
    problems, notes = [], []
    path = assignment.folder / f"lesson.{assignment.settings.languages[0]}.md"
    for step, trouble in sorted(playback.troubles.items()):
        _, cell = cells[int(playback.plan.steps[step].text.place.removeprefix("cell "))]
        if cell is None:
            continue
        place = line_with(path, read_text(path), rf"^(?={re.escape(cell.text)})")
        if isinstance(trouble, Stopped) or _is_denied(trouble):
            why = trouble.kind if isinstance(trouble, Raised) else trouble.reason.replace("_", " ")
            notes.append(
                f"{place}: this cell could not be tried in the sandbox ({why}). Run it in the solution notebook."
            )
        elif cell.is_demonstration and not (notes and trouble.missing):
            problems.append(f"{place}: this demonstration raises {_said(trouble)}. Correct it.")
        else:
            notes.append(f"{place}: this cell raises {_said(trouble)}. Correct it, unless it should.")
    return problems, notes


def _cells(assignment: Assignment) -> Iterator[tuple[str, LessonCell | None]]:
    """Yields each cell's code, and the lesson's cell if it is one."""
    yield _SETUP, None
    yield from ((statement.text.source, None) for statement in assignment.solution[SUPPORT])
    for cell in assignment.lesson:
        if cell.kind == "code":
            yield cell.text, cell
        elif cell.kind == "answer":
            yield assignment.answers[cell.name].code, cell
        elif cell.kind == "question":
            yield from ((statement.text.source, None) for statement in assignment.solution[cell.text])
            if (question := assignment.tested.get(cell.text)) and question.as_cell:
                yield question.public_code, None


def _said(error: Raised) -> str:
    return f"{error.kind}: {error.message}".rstrip(".: ")


def _is_denied(error: Raised) -> bool:
    is_missing = error.kind == "ModuleNotFoundError" and _ONLY_IN_A_KERNEL.search(error.message)
    return bool(is_missing) or not _DENIED.isdisjoint({error.kind, *error.bases})

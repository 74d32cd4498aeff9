"""Reads an nbgrader source notebook. Each graded cell becomes a question."""

import ast
import math
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from fenshu.course.borrowing import borrowed
from fenshu.course.tested import parsed
from fenshu.importers.draft import Draft, Origin, QuestionDraft, Refused, TestDraft
from fenshu.importers.nbgrader.config import HIDDEN, SCHEME, SOLUTION, TEXT_STUB, NbgraderConfig, config_for
from fenshu.importers.nbgrader.regions import Line, handed_out, lines_of, within
from fenshu.importers.notebooks import read_master


class _Cell(NamedTuple):
    origin: Origin
    kind: str
    lines: list[Line]
    attachments: Any
    marks: Any
    """The marks are the cell's nbgrader metadata."""

    def has(self, region: str) -> bool:
        return any(line.region == region for line in self.lines)

    def is_marked(self, flag: str) -> bool:
        # Before its first schema, nbgrader wrote `cell_type` and `id`.
        return bool(self.marks.get(flag)) or self.marks.get("cell_type") == flag

    @property
    def id(self) -> str:
        return str(self.marks.get("grade_id") or self.marks.get("id") or "")

    @property
    def label(self) -> str:
        return self.id or f"cell {self.origin.cell}"

    @property
    def points(self) -> float:
        if not (self.is_marked("grade") or self.is_marked("task")):
            return 0
        try:
            points = float(self.marks.get("points") or 0)
        except (TypeError, ValueError):
            points = math.nan
        if not 0 <= points < math.inf:
            raise Refused(
                self.origin, f"its points are {self.marks['points']!r}. Make them a number from 0 up."
            )
        return points


def has_grading(notebook: Any) -> bool:
    return any(cell.metadata.get("nbgrader") for cell in notebook.cells)


def read_nbgrader(path: Path, notebook: Any, draft: Draft) -> None:
    config = config_for(path)
    draft.whole_folders.append(path.parent)
    draft.secret_files += (file for pattern in config.ignored for file in path.parent.rglob(pattern))
    draft.markers += config.markers
    task = ""
    for cell in (
        *_added(config.header, config, draft),
        *_cells(path, notebook, config),
        *_added(config.footer, config, draft),
    ):
        is_answer = cell.is_marked("solution") or cell.has(SOLUTION)
        if task and _is_room_for_a_task(cell):
            _join_task(cell, task, config, draft)
            continue
        if cell.has(SOLUTION) and not cell.is_marked("solution"):
            draft.note(
                cell.origin,
                "it has a solution, but is not marked as an answer. Students get a skeleton: check it in the lesson.",
            )
        task = ""
        if cell.is_marked("task"):
            task = _read_task(cell, config, draft)
        elif cell.kind == "code" and is_answer:
            _read_answer(cell, config, draft)
        elif cell.kind == "code" and (cell.is_marked("grade") or cell.has(HIDDEN)):
            _read_test(cell, draft)
        elif cell.is_marked("grade") or is_answer:
            _read_writing(cell, config, draft)
        else:
            _read_given(cell, draft)


def _cells(path: Path, notebook: Any, config: NbgraderConfig) -> Iterator[_Cell]:
    for number, cell in enumerate(notebook.cells, 1):
        origin, marks = Origin(path, number), cell.metadata.get("nbgrader") or {}
        yield _Cell(
            origin, cell.cell_type, [*lines_of(origin, cell.source, config)], cell.get("attachments"), marks
        )


def _added(path: Path | None, config: NbgraderConfig, draft: Draft) -> Iterator[_Cell]:
    """Yields the cells of the course's header or footer."""
    if path and path.is_file():
        yield from _cells(path, read_master(path), config)
    elif path:
        draft.note(
            Origin(path),
            "nbgrader's config adds this notebook, which is missing. Copy its cells to the lesson.",
        )


def _is_room_for_a_task(cell: _Cell) -> bool:
    """A task only asks. The work goes below it, in a cell that has no code, or no points of its own."""
    if cell.is_marked("grade"):
        return cell.is_marked("solution") and not cell.points
    is_plain = cell.kind == "code" and not (cell.is_marked("locked") or cell.is_marked("solution"))
    return is_plain and all(not line.region and line.text.lstrip()[:1] in ("", "#") for line in cell.lines)


def _join_task(cell: _Cell, task: str, config: NbgraderConfig, draft: Draft) -> None:
    if cell.kind == "code":
        _add_answer(cell, task, config, draft, was="")
    else:
        draft.questions[task].model_answer += "\n" + _add_template(cell, config, draft)


def _read_task(cell: _Cell, config: NbgraderConfig, draft: Draft) -> str:
    """Adds a task cell and its question, and gives the question's name."""
    if cell.kind == "code":
        draft.add_code(cell.origin, handed_out(cell.lines, config.code_stub))
    else:
        draft.add_text(cell.origin, handed_out(cell.lines, config.text_stub), cell.attachments)
    name, model_answer = draft.new_name(cell.label), within(cell.lines, SCHEME, SOLUTION, HIDDEN)
    draft.add_question(cell.origin, name, QuestionDraft(cell.points, model_answer=model_answer))
    return name


def _read_answer(cell: _Cell, config: NbgraderConfig, draft: Draft) -> None:
    name = draft.new_name(cell.label, cell.is_marked("grade"))
    if cell.is_marked("grade"):
        draft.add_question(
            cell.origin, name, QuestionDraft(cell.points, model_answer=within(cell.lines, SCHEME))
        )
    _add_answer(cell, name, config, draft, cell.id)


def _add_answer(cell: _Cell, name: str, config: NbgraderConfig, draft: Draft, was: str) -> None:
    if cell.has(HIDDEN):
        draft.note(
            cell.origin,
            "hidden tests in an answer cell mark nothing. They are in reference.py: move them to checks.py.",
        )
    solution = within(cell.lines, "", SOLUTION, HIDDEN)
    if needed := borrowed(solution, _code_so_far(draft, cell.origin)):
        draft.note(
            cell.origin,
            "it needs part of a hidden test, so reference.py has a copy. Put in the lesson what students need.",
        )
    is_all_solution = cell.is_marked("solution") and not cell.has(SOLUTION)
    skeleton = config.code_stub if is_all_solution else handed_out(cell.lines, config.code_stub)
    draft.add_answer(cell.origin, name, skeleton, "\n".join([*map(ast.unparse, needed), solution]), was)


def _code_so_far(draft: Draft, origin: Origin) -> Iterator[tuple[str, bool]]:
    """Yields the code of the notebook's cells so far, each with whether it is a hidden test."""
    for cell in (cell for cell in draft.cells if cell.is_code and cell.origin.path == origin.path):
        if "question" in cell.metadata:
            yield from ((test.code, test.hidden) for test in draft.questions[cell.metadata["question"]].tests)
        else:
            yield draft.solved(cell), False


def _read_writing(cell: _Cell, config: NbgraderConfig, draft: Draft) -> None:
    if not cell.is_marked("grade"):
        draft.note(
            cell.origin, "this answer has no points, so it is a written question of 0. Set them in checks.py."
        )
    question = QuestionDraft(cell.points, model_answer=_add_template(cell, config, draft))
    draft.add_question(cell.origin, draft.new_name(cell.label), question, cell.id)


def _add_template(cell: _Cell, config: NbgraderConfig, draft: Draft) -> str:
    """Adds what students see of a written answer's cell, and gives the rest."""
    template = handed_out(cell.lines, config.text_stub) if cell.has(SOLUTION) else config.text_stub
    if template.strip() != TEXT_STUB:
        draft.add_text(cell.origin, template.replace(TEXT_STUB, "…"), cell.attachments)
    if cell.attachments:
        draft.note(
            cell.origin,
            "the model answer's pictures do not carry over. Keep the master for whoever marks it.",
        )
    return within(cell.lines, SOLUTION if cell.has(SOLUTION) else "", SCHEME)


def _read_given(cell: _Cell, draft: Draft) -> None:
    text = within(cell.lines, "")
    if any(line.region for line in cell.lines):
        draft.note(
            cell.origin,
            "its hidden part belongs to no question, and was left out. Add it to a question's `notes` in checks.py.",
        )
    if not text.strip():
        return
    if cell.kind == "code":
        draft.add_code(cell.origin, text, was=cell.id if cell.is_marked("locked") else "")
    elif cell.kind == "raw":
        draft.add_raw(cell.origin, text)
    else:
        draft.add_text(cell.origin, text, cell.attachments)


def _read_test(cell: _Cell, draft: Draft) -> None:
    if not cell.is_marked("grade"):
        draft.note(
            cell.origin,
            "it has hidden tests, but no points. It is a question of 0 points: set them in checks.py.",
        )
    question = QuestionDraft(cell.points, _tests(cell, draft), ("as_cell",))
    draft.add_question(cell.origin, draft.new_name(cell.label), question, cell.id)


def _tests(cell: _Cell, draft: Draft) -> list[TestDraft]:
    lines = [line for line in cell.lines if not line.is_marker and line.region != SCHEME]
    whole = "\n".join(line.text for line in lines)
    if not parsed(whole):
        raise Refused(cell.origin, "this test is not valid Python 3. Correct its syntax.")
    runs = [
        TestDraft("\n".join(line.text for line in run), is_hidden)
        for is_hidden, run in groupby(lines, lambda line: line.region == HIDDEN)
    ]
    runs = [test for test in runs if test.code.strip()] or [TestDraft("pass")]
    is_divisible = not whole.lstrip().startswith("%%")
    if len(runs) == 1 or (is_divisible and all(map(_stands_alone, runs))):
        return runs
    draft.note(
        cell.origin,
        "a hidden test stands inside a statement, so all from there on is hidden. Add a public Test in checks.py.",
    )
    first = next(at for at, line in enumerate(lines) if line.region == HIDDEN)
    for cut in range(first, 0, -1) if is_divisible else ():
        parts = (lines[:cut], False), (lines[cut:], True)
        runs = [TestDraft("\n".join(line.text for line in part), is_hidden) for part, is_hidden in parts]
        if all(map(_stands_alone, runs)):
            return runs
    return [TestDraft(whole, True)]


def _stands_alone(test: TestDraft) -> bool:
    statements = [
        line for line in test.code.split("\n") if line.strip() and not line.lstrip().startswith("#")
    ]
    return not (statements and statements[0][0].isspace()) and bool(parsed(test.code))

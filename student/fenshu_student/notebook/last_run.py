"""The notebook as it was last run. The saved copy may be older or newer than that."""

import ast
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fenshu_student.notebook.history import Ran
from fenshu_student.source.cell import Cell, Prose
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.statements import Statement
from fenshu_student.source.writing import prose_of

Notebook = dict[str, Any]


class LastRun(NamedTuple):
    path: Path | None
    notebook: Notebook
    edited: list[str]
    """The questions whose code was saved in another form after it last ran."""


def last_run(folder: Path, ran: Sequence[Ran], questions: Sequence[str]) -> LastRun:
    splitter = Splitter()

    def statements(source: str) -> list[Statement]:
        return splitter.split(Cell("", source))

    runs = [statements(each.source) for each in ran]
    latest = _latest_runs(runs)
    path, notebook = _this_notebook(folder, [ran[number].source for number in latest.values()])
    cells = notebook["cells"]
    if path is None:
        cells += (_code_cell(each.source) for each in ran)
        return LastRun(None, notebook, [])
    users: dict[tuple[int, str], list[str]] = {}
    for question in (each for each in questions if each in latest):
        is_function = any(each.is_definition for each in runs[latest[question]] if question in each.binds)
        # What ran after a value was computed has no part in it.
        before = latest if is_function else _latest_runs(runs[: latest[question] + 1])
        current = [each for number in sorted(set(before.values())) for each in runs[number]]
        for name in Dependencies(current, [question]).names & before.keys():
            users.setdefault((before[name], name), []).append(question)
    edited: set[str] = set()
    for (number, name), its_users in sorted(users.items(), reverse=True):
        saved = [statements(_source(cell)) for cell in cells]
        if not _is_saved(name, runs[number], saved, is_answer=name in questions):
            _put_in(cells, saved, name, ran[number].source, runs[number])
            edited.update(its_users if 0 < ran[number].at < path.stat().st_mtime else ())
    return LastRun(path, notebook, [question for question in questions if question in edited])


def _latest_runs(runs: list[list[Statement]]) -> dict[str, int]:
    """Finds for each name the last run that defines it. A function's name stays with its `def`."""
    values: dict[str, int] = {}
    functions: dict[str, int] = {}
    for number, statements in enumerate(runs):
        # A skeleton that was run must not push out an answer that was saved.
        for statement in (each for each in statements if not each.is_placeholder):
            is_lambda = isinstance(getattr(statement.node, "value", None), ast.Lambda)
            is_function = statement.is_definition or is_lambda or statement.text.source.startswith("def ")
            (functions if is_function else values).update(dict.fromkeys(statement.binds, number))
    return values | functions


def _is_saved(name: str, run: list[Statement], saved: list[list[Statement]], is_answer: bool) -> bool:
    def version(statements: list[Statement]) -> list[str]:
        return [
            ast.dump(each.node) if each.node else each.text.source
            for each in statements
            if name in each.binds
        ]

    versions = [each for each in map(version, saved) if each]
    if is_answer and not any(each.is_definition for each in run if name in each.binds):
        return [version(run)] == versions[-1:]  # Of two values, the grader takes the lower.
    return version(run) in versions


def _put_in(
    cells: list[Any], saved: list[list[Statement]], name: str, source: str, run: list[Statement]
) -> None:
    """Puts a run in the place of the cell that it was edited from, or else just before it is first needed."""

    def binds(statements: list[Statement]) -> set[str]:
        return {each for statement in statements for each in statement.binds}

    def is_alike(statements: list[Statement]) -> bool:
        is_function = any(each.is_definition for each in run if name in each.binds)
        return any(
            name in each.binds and (each.is_definition or not each.node or not is_function)
            for each in statements
        )

    if rivals := [at for at, statements in enumerate(saved) if is_alike(statements)]:
        at = rivals[-1]
        cells[at + (not binds(saved[at]) <= binds(run)) : at + 1] = [_code_cell(source)]
    else:
        readers = (
            at
            for at, statements in enumerate(saved)
            if any(name in {*each.reads, *each.checked} for each in statements)
        )
        cells.insert(next(readers, len(cells)), _code_cell(source))


def _this_notebook(folder: Path, ran: list[str]) -> tuple[Path | None, Notebook]:
    """Gives the saved notebook that has most in common with what ran, since a rename never reaches the kernel."""
    cells, session = {cell.strip() for cell in ran}, Path(os.environ.get("JPY_SESSION_NAME", "")).name
    found: list[tuple[tuple[int, bool, float], Path, Notebook]] = []
    for path in folder.glob("*.ipynb"):
        try:
            notebook = json.loads(path.read_bytes())
            code = {_source(cell).strip() for cell in notebook["cells"]} - {""}
        except (OSError, ValueError, KeyError, TypeError):
            continue
        if any("Grader(" in cell for cell in code):
            found.append(((len(cells & code), path.name == session, path.stat().st_mtime), path, notebook))
    if not found:
        return None, {"cells": []}
    return max(found, key=lambda each: each[0])[1:]


def code_cells(notebook: Notebook) -> list[Cell]:
    numbered = enumerate(notebook["cells"], 1)
    return [Cell(f"cell {number}", _source(cell)) for number, cell in numbered if cell["cell_type"] == "code"]


def text_cells(notebook: Notebook) -> list[Prose]:
    numbered = (each for each in enumerate(notebook["cells"], 1) if each[1]["cell_type"] != "code")
    return [prose_of(number, "".join(cell["source"]), cell.get("attachments")) for number, cell in numbered]


def _source(cell: dict[str, Any]) -> str:
    return "".join(cell["source"]) if cell["cell_type"] == "code" else ""


def _code_cell(source: str) -> dict[str, Any]:
    return {"cell_type": "code", "source": source}

"""Reads a lesson: Jupytext Markdown in which an empty cell marks the place of each question."""

import re
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import jupytext

from fenshu.course.places import AuthorError, Place, line_with, suggestion
from fenshu.course.settings import read_text

_MARKDOWN = {"extension": ".md", "format_name": "markdown"}
_FRONT_MATTER = "---\njupyter:\n  jupytext:\n    main_language: python\n---\n\n"


class Cell(NamedTuple):
    kind: str
    """`markdown`, `code` or `question`."""
    text: str
    """For a question, its id."""


def read_lesson(path: Path, questions: Collection[str]) -> tuple[Cell, ...]:
    text = read_text(path, "Write it, or take its language out of assignment.toml.")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        notebook = jupytext.reads(text if text.startswith("---") else _FRONT_MATTER + text, _MARKDOWN)
    cells: list[Cell] = []
    for cell in notebook.cells:
        if "question" not in cell.metadata:
            if cell.source.strip() and cell.cell_type != "raw":
                cells.append(Cell(cell.cell_type, cell.source.strip("\n")))
            continue
        name = str(cell.metadata["question"])
        place = line_with(path, text, rf"^```.*question=.?{re.escape(name)}\b")
        if name not in questions:
            raise AuthorError(place, f"checks.py has no question `{name}`. {suggestion(name, questions)}")
        if Cell("question", name) in cells:
            raise AuthorError(place, f"`{name}` is asked twice. Remove one of its cells.")
        if cell.source.strip():
            raise AuthorError(place, f"the cell of `{name}` must be empty: its skeleton is built. Empty it.")
        cells.append(Cell("question", name))
    for name in questions:
        if Cell("question", name) not in cells:
            remedy = f'Add an empty cell where it belongs:\n\n```python question="{name}"\n```'
            raise AuthorError(Place(path, text.count("\n") + 1), f"the lesson never asks `{name}`. {remedy}")
    return tuple(cells)


def check_same_code(lessons: dict[Path, tuple[Cell, ...]]) -> None:
    """Translations must agree in their questions and code, since one bundle grades them all."""
    (first, model), *others = lessons.items()
    wanted = [cell for cell in model if cell.kind != "markdown"]
    for path, cells in others:
        found = [cell for cell in cells if cell.kind != "markdown"]
        if found != wanted:
            odd = next((ours for ours, theirs in zip(found, [*wanted, None]) if ours != theirs), None)
            text = read_text(path)
            pattern = (
                r"\Z"
                if odd is None
                else re.escape(odd.text)
                if odd.kind == "code"
                else f'question="{odd.text}"'
            )
            problem = f"from here the questions or code cells differ from {first.name}. Make them the same."
            raise AuthorError(line_with(path, text, pattern), problem)

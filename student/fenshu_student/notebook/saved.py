"""Reads the notebooks that are saved in the handout's folder."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fenshu_student.source.cell import Cell
from fenshu_student.source.program import Lesson, Program, module_names
from fenshu_student.source.writing import prose_of


@dataclass(frozen=True)
class SavedNotebook:
    path: Path
    modified: float
    document: dict[str, Any]
    cells: tuple[tuple[str, str], ...]
    """The type and the source of every cell."""

    @property
    def code(self) -> list[str]:
        """Lists the stripped source of every code cell that is not empty."""
        return [source.strip() for kind, source in self.cells if kind == "code" and source.strip()]

    @property
    def outputs(self) -> list[Any]:
        return [cell["outputs"] for cell in self.document["cells"] if cell.get("outputs")]

    def cells_in_common(self, ran: Iterable[str]) -> int:
        return len(set(self.code) & {source.strip() for source in ran})

    def program(self, lesson: Lesson, files: Mapping[str, bytes]) -> Program:
        code, prose = [], []
        for index, (kind, source) in enumerate(self.cells):
            if kind == "code":
                code.append(Cell(f"cell {index + 1}", source))
            else:
                prose.append(prose_of(index + 1, source, self.document["cells"][index].get("attachments")))
        return Program(tuple(code), lesson, files, "", module_names(files, ""), prose=tuple(prose))


def notebook_paths(folder: Path) -> list[Path]:
    # While Jupyter writes a notebook, it keeps the old one as `.~name.ipynb`.
    return sorted(path for path in folder.glob("*.ipynb") if not path.name.startswith("."))


def read_notebooks(paths: Iterable[Path]) -> list[SavedNotebook]:
    """Reads the notebooks that set up a grader, and skips any that is damaged or half written."""
    notebooks = []
    for path in paths:
        try:
            document = json.loads(path.read_bytes())
            cells = tuple((cell["cell_type"], "".join(cell["source"])) for cell in document["cells"])
            notebook = SavedNotebook(path, path.stat().st_mtime, document, cells)
        except (OSError, ValueError, KeyError, TypeError):
            continue
        if any("Grader(" in source for source in notebook.code):
            notebooks.append(notebook)
    return notebooks


def saved_program(folder: Path, ran: list[str], lesson: Lesson) -> Program:
    """Reads the notebook that has the most cells in common with this kernel's, and the newest of equals.

    A kernel is not told which file is open. This guess serves checks and advice, but never an export.
    """
    notebooks = read_notebooks(notebook_paths(folder))
    if not notebooks:
        return Program((), lesson)
    likeliest = max(notebooks, key=lambda notebook: (notebook.cells_in_common(ran), notebook.modified))
    return likeliest.program(lesson, {})

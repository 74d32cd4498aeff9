"""A filled-in handout as the peers get it: the text and the answers, with none of the lesson's own code."""

from collections.abc import Collection
from pathlib import Path

import nbformat

_IMPORT = "import numpy as np"


def answers_only(path: Path, lesson_cells: Collection[str]) -> nbformat.NotebookNode:
    """Each answer cell is tagged with its question, which the check that followed it names."""
    notebook = nbformat.read(path, 4)
    if notebook.cells[0].source == _IMPORT:
        return notebook
    cells = [nbformat.v4.new_code_cell(_IMPORT)]
    for cell in notebook.cells:
        if cell.cell_type != "code" or cell.source not in lesson_cells:
            cells.append(cell)
        elif cell.source.startswith("grader.check("):
            cells[-1].metadata.question = cell.source.split('"')[1]
    notebook.cells = cells
    return notebook

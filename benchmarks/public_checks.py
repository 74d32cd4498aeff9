"""How long a student waits for a public check, by the timestamps of a real kernel."""

import math
import shutil
import subprocess
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from statistics import median

import nbformat
from bench import Bench, Row, has_mistakes
from nbclient import NotebookClient

from fenshu_student.feedback.phrases import say


def public_check(bench: Bench) -> Iterator[Row]:
    name = bench.bundle.id
    folder = Path(shutil.copytree(bench.course.dist(name) / "solution", bench.folder / "handout"))
    # The demonstrations are left out: they would load and warm what a check otherwise pays for.
    left_out = {cell for cell in bench.bundle.asked.lesson.demonstrations if not _is_check(cell)}
    notebooks = [*filter(has_mistakes, bench.notebooks(3 * bench.sizes.in_a_kernel, messy=True))]
    cells = [timing for path in notebooks for timing in _timed(path, left_out, folder)]
    for measure, words, most in (
        ("The first cell", ["Grader("], 0.5),
        ("A check that passes", [*say.in_every_language("passed_public").values()], 0.1),
        ("A check that finds its line", [*say.in_every_language("look_at").values()], 1),
    ):
        seconds = [timing for timing, text in cells if any(word in text for word in words)] or [math.nan]
        figure = f"median {median(seconds):.3f} s, slowest {max(seconds):.3f} s of {len(seconds)}"
        yield Row(measure, figure, f"under {most} s", max(seconds) < most)


def _timed(path: Path, left_out: set[str], folder: Path) -> Iterator[tuple[float, str]]:
    """Each cell's time, with its source and what it showed."""
    notebook = nbformat.read(path, 4)
    notebook.cells = [
        cell for cell in notebook.cells if cell.cell_type == "code" and cell.source not in left_out
    ]
    client = NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": folder}})
    client.execute(stderr=subprocess.DEVNULL)
    for cell in notebook.cells:
        stamps = (cell.metadata.execution[f"iopub.status.{state}"] for state in ("busy", "idle"))
        start, end = (datetime.fromisoformat(stamp.removesuffix("Z")) for stamp in stamps)
        yield (end - start).total_seconds(), f"{cell.source}{cell.outputs}"


def _is_check(source: str) -> bool:
    return source.startswith("grader.check(")

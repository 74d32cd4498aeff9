"""How long a student waits for a public check, by the timestamps of a real kernel."""

import shutil
import subprocess
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import click
import nbformat
from bench import Bench, Row, has_mistakes
from nbclient import NotebookClient

from fenshu.marking.bundle import Bundle

MOST_SECONDS = 0.1


def public_check(bench: Bench) -> Iterator[Row]:
    for name in bench.assignments:
        solution = bench.course.dist(name) / "solution" / f"{name}.ipynb"
        yield _slowest(bench, name, "right answers", [solution])
    wrong = filter(has_mistakes, bench.notebooks(3 * bench.sizes.in_a_kernel))
    yield _slowest(bench, bench.bundle.id, "with mistakes", list(wrong))


def _slowest(bench: Bench, name: str, kind: str, notebooks: list[Path]) -> Row:
    release, folder = bench.course.dist(name), bench.folder / f"handout-{name}"
    shutil.copytree(release / "solution", folder, dirs_exist_ok=True)
    with Bundle.unpacked(release / "autograder.zip") as bundle:
        # The probes are left out: they would load and warm what the first check otherwise pays for.
        probes = {cell for cell in bundle.handout.cells if not _is_check(cell) and "Grader(" not in cell}
    seconds, question = max(each for path in notebooks for each in _checks(path, probes, folder))
    figure = f"{seconds:.3f} s (`{question}`)"
    return Row(
        f"Slowest public check of {name}, {kind}", figure, f"under {MOST_SECONDS} s", seconds < MOST_SECONDS
    )


def _checks(path: Path, probes: set[str], folder: Path) -> Iterator[tuple[float, str]]:
    notebook = nbformat.read(path, 4)
    notebook.cells = [
        cell for cell in notebook.cells if cell.cell_type == "code" and cell.source not in probes
    ]
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute(stderr=subprocess.DEVNULL)
    for cell in notebook.cells:
        if _is_check(cell.source):
            if not cell.outputs:
                raise click.ClickException(f"{cell.source} showed nothing in {path.name}.")
            stamps = (cell.metadata.execution[f"iopub.status.{state}"] for state in ("busy", "idle"))
            start, end = (datetime.fromisoformat(stamp.removesuffix("Z")) for stamp in stamps)
            yield (end - start).total_seconds(), cell.source.split('"')[1]


def _is_check(source: str) -> bool:
    return source.startswith("grader.check(")

"""What the measures share: a released course, a synthetic class and the graders."""

import math
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import click
import nbformat
from environments import OURS, ROOT
from graders import Fenshu, Graded, Nbgrader, Otter
from peer_notebooks import answers_only
from plain_tests import PlainTest, plain_tests

from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.grading.bundle import Bundle


class Sizes(NamedTuple):
    """How many notebooks each measure grades."""

    against_peers: int
    singly: int
    small_class: int
    in_a_kernel: int


class Row(NamedTuple):
    measure: str
    figure: str
    target: str = ""
    is_met: bool | None = None


@dataclass
class Bench:
    course: Course
    bundle: Bundle
    assignments: list[str]
    """Those that the measures without a class cover."""
    sizes: Sizes
    folder: Path

    def notebooks(self, count: int, messy: bool) -> list[Path]:
        """Whole handouts as a class leaves them, or else just their text and answers."""
        folder = self.folder / ("messy" if messy else "answers")
        if len(list(folder.glob("*.ipynb"))) < count:
            options = "--students", count, *["--messy"] * messy
            OURS.run(
                "python",
                ROOT / "scripts/synthetic_class.py",
                self.bundle.id,
                folder,
                *options,
                cwd=self.course.root,
            )
            for path in [] if messy else folder.glob("*.ipynb"):
                nbformat.write(answers_only(path, self.bundle.asked.lesson.cells), path)
        return sorted(folder.glob("*.ipynb"))[:count]

    def confirm(self, grader: str, graded: Graded, notebooks: list[Path]) -> str:
        """A time counts only if the marks are right. Says how many notebooks with mistakes lost points."""
        caught = []
        for path in notebooks:
            total = graded.totals.get(path.stem, math.nan)
            is_full = math.isclose(total, self.bundle.points)
            if has_mistakes(path):
                caught.append(not is_full)
            # A peer's few examples may miss a mistake. Ours must not.
            is_fair = (not is_full or grader != "fenshu") if has_mistakes(path) else is_full
            if math.isnan(total) or not is_fair:
                raise click.ClickException(f"{grader} gave {path.name} {total:g} of {self.bundle.points:g}.")
        return f"{sum(caught)} of {len(caught)}"

    def grade_class(self, count: int, cores: int, messy: bool) -> Graded:
        if cores > len(os.sched_getaffinity(0)):
            raise click.ClickException(f"This measure needs {cores} cores. Choose others with --measure.")
        notebooks = self.notebooks(count, messy)
        graded = Fenshu(self.folder, self.bundle_zip).grade(notebooks, cores)
        self.confirm("fenshu", graded, notebooks)
        return graded

    @property
    def bundle_zip(self) -> Path:
        return self.course.dist(self.bundle.id) / "autograder.zip"

    @cached_property
    def otter(self) -> Otter:
        return Otter(self.folder, self._tests)

    @cached_property
    def nbgrader(self) -> Nbgrader:
        return Nbgrader(self.folder, self._tests, self.bundle.asked.lesson.cells)

    @cached_property
    def _tests(self) -> dict[str, PlainTest]:
        with opened(self.course, self.bundle.id) as assignment:
            return plain_tests(assignment, self.bundle)


def has_mistakes(notebook: Path) -> bool:
    number = int(notebook.stem.rpartition("-")[2])
    return number % 3 == 0 or (notebook.parent.name == "messy" and number % 50 == 0)

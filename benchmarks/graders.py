"""The three graders, each driven as its own manual says."""

import csv
import json
import shutil
import tempfile
import textwrap
import zipfile
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import nbformat
from environments import OURS, ROOT, Environment, lean
from peer_notebooks import answers_only
from plain_tests import PlainTest

from fenshu.environment.interpreter import python_for
from fenshu.environment.pins import FILE, read_pins

# This is nbgrader's own limit for a cell. Otter gets it for a notebook.
MAX_SECONDS = 30
_OTTER_TEST = """\
from otter.test_files import test_case

OK_FORMAT = False
name = {name!r}


@test_case(points={points})
def test(np, {name}):
{code}
"""


class Graded(NamedTuple):
    seconds: float
    totals: dict[str, float]
    """By the notebook's name, less its extension."""
    peak_mb: float = 0.0


def _new_folder(parent: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=parent))


def _column(path: Path, key: str, value: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig") as file:
        return {row[key]: float(row[value] or "nan") for row in csv.DictReader(file)}


class Fenshu:
    def __init__(self, folder: Path, bundle: Path) -> None:
        self._folder, self._bundle, self._out = folder, bundle, _new_folder(folder)

    def grade(self, notebooks: Sequence[Path], cores: int) -> Graded:
        """Each call adds to this grader's own folder, which starts with no cached result."""
        uploads, out = _new_folder(self._folder), self._out
        for path in notebooks:
            (uploads / path.name).hardlink_to(path)
        command = ("fenshu", "grade", self._bundle, uploads, "--out", out, "--jobs", cores)
        timing = OURS.run(*command, cwd=self._folder, cores=cores)
        return Graded(timing.seconds, _column(out / "grades.csv", "submission", "total"), timing.peak_mb)


class RunAutograder:
    def __init__(self, folder: Path, bundle: Path) -> None:
        self._root = _new_folder(folder)
        with zipfile.ZipFile(bundle) as archive:
            archive.extractall(self._root / "source")
        (self._root / "source/run_autograder").chmod(0o755)
        python = python_for(read_pins(self._root / "source" / FILE))
        self._environment = Environment(Path(python.executable).parent.parent)
        self._environment.run("python", "-m", "compileall", "-q", "source/grader", cwd=self._root)

    def grade_one(self, notebook: Path) -> Graded:
        submission = self._root / "submission"
        shutil.rmtree(submission, ignore_errors=True)
        submission.mkdir()
        shutil.copy(notebook, submission)
        timing = self._environment.run(self._root / "source/run_autograder", cwd=self._root)
        results = json.loads((self._root / "results/results.json").read_bytes())
        return Graded(timing.seconds, {notebook.stem: results["score"]})


class Otter:
    def __init__(self, folder: Path, tests: Mapping[str, PlainTest]) -> None:
        self._folder = _new_folder(folder)
        self._environment = lean("otter", ROOT / "requirements/bench-otter.txt")
        self.title = f"Otter {self._environment.version('otter_grader')}"
        (self._folder / "tests").mkdir()
        for name, test in tests.items():
            text = _OTTER_TEST.format(name=name, points=test.points, code=textwrap.indent(test.code, "    "))
            (self._folder / "tests" / f"{name}.py").write_text(text, encoding="utf-8")
        self._environment.run("otter", "generate", "--output-path", "autograder.zip", cwd=self._folder)

    def grade(self, notebooks: Sequence[Path]) -> Graded:
        script, out = Path(__file__).with_name("otter_warm.py"), self._folder / "warm.json"
        arguments = self._folder / "autograder.zip", out, MAX_SECONDS, *notebooks
        self._environment.run("python", script, *arguments, cwd=self._folder, cores=1)
        return Graded(**json.loads(out.read_bytes()))

    def grade_one(self, notebook: Path) -> Graded:
        out = _new_folder(self._folder)
        arguments = ("--autograder", "autograder.zip", "--output-dir", out, notebook)
        timing = self._environment.run("otter", "run", *arguments, cwd=self._folder)
        tests = json.loads((out / "results.json").read_bytes())["tests"]
        return Graded(timing.seconds, {notebook.stem: sum(test.get("score", 0) for test in tests)})


class Nbgrader:
    def __init__(self, folder: Path, tests: Mapping[str, PlainTest], lesson_cells: Collection[str]) -> None:
        self._folder, self._tests, self._lesson_cells = folder, tests, lesson_cells
        self._environment = lean("nbgrader", ROOT / "requirements/bench-nbgrader.txt")
        self.title = f"nbgrader {self._environment.version('nbgrader')}"

    def grade(self, notebooks: Sequence[Path]) -> Graded:
        course = _new_folder(self._folder)
        (course / "nbgrader_config.py").write_text('get_config().CourseDirectory.course_id = "bench"\n')
        self._write(notebooks[0], course / "source", {})
        self._environment.run("nbgrader", "generate_assignment", "work", cwd=course)
        released = nbformat.read(course / "release/work/work.ipynb", 4).cells
        stamps = {
            cell.metadata.nbgrader.grade_id: cell.metadata.nbgrader
            for cell in released
            if "nbgrader" in cell.metadata
        }
        for path in notebooks:
            self._write(path, course / "submitted" / path.stem, stamps)
        timing = self._environment.run("nbgrader", "autograde", "work", cwd=course, cores=1)
        self._environment.run("nbgrader", "export", cwd=course)
        return Graded(timing.seconds, _column(course / "grades.csv", "student_id", "score"))

    def _write(self, path: Path, folder: Path, stamps: Mapping[str, nbformat.NotebookNode]) -> None:
        """Puts a test cell after each answer. `stamps` are the cells' records in nbgrader's own release."""
        notebook, cells = answers_only(path, self._lesson_cells), []
        for cell in notebook.cells:
            cells.append(cell)
            if name := cell.metadata.get("question"):
                common = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
                answer = common | {"grade_id": name, "solution": True}
                test = common | {
                    "grade_id": f"test_{name}",
                    "grade": True,
                    "points": self._tests[name].points,
                }
                cells.append(nbformat.v4.new_code_cell(self._tests[name].code))
                for stamped, stamp in zip(cells[-2:], (answer, test)):
                    stamped.metadata.nbgrader = stamps.get(stamp["grade_id"], stamp)
        notebook.cells = cells
        (folder / "work").mkdir(parents=True)
        nbformat.write(notebook, folder / "work/work.ipynb")

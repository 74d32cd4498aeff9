"""Grades real students' programs with no written mistakes. They are not part of the project, so give their path.

python benchmarks/real_students.py path/to/student-programs [--every 5] [--messages out.txt]
"""

import ast
import csv
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

import click

from fenshu.grading.bundle import Bundle
from fenshu.grading.result import QuestionResult
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.cases.finding import Finding

# These are written apart from the edits that the search tries.
_SLIPS = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.Lt, ast.GtE: ast.Gt, ast.Eq: ast.NotEq, ast.Add: ast.Sub, ast.Sub: ast.Add,
}  # fmt: skip

# A script that defines only other names is rejected, and earns nothing.
_UNANSWERED = QuestionResult("", 0, 1, Finding("unattempted", ""), Finding("unattempted", ""))

Grade = Callable[[str], QuestionResult]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--every", default=1, help="Takes only each such program.")
@click.option(
    "--messages",
    type=click.File("w", encoding="utf-8"),
    help="Writes each wrong program and its feedback here.",
)
def main(data: Path, every: int, messages: TextIO | None) -> None:
    with (data / "labels.csv").open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))[::every]
    right, wrong, slipped, started = [], [], [], time.monotonic()
    for name, grade in _graders(data / "course"):
        for row in (label for label in labels if label["assignment"] == name):
            source = (data / "classes" / name / f"{row['submission']}.py").read_text(encoding="utf-8")
            result = grade(source)
            if (
                row["label"] == "changes"
                and result.finding.mistake == "changed_argument"
                and name == "search"
            ):
                continue  # Its handout says that this costs marks.
            (wrong if row["label"] == "wrong" else right).append(result)
            if messages and (row["label"] == "wrong" or result.score != result.points):
                messages.write(
                    f"=== {row['submission']} {row['label']} {result.score}\n{source.strip()}\n--- {result.finding.text()}\n"
                )
            if (
                row["label"] != "wrong"
                and (slip := _with_a_slip(source))
                and (result := grade(slip[0])).score != result.points
            ):
                slipped.append((slip[1], _line(result)))
    shown = [(put, found) for put, found in slipped if found]
    for measure, flags in {
        "Right programs marked down": [mark.score != mark.points for mark in right],
        "Wrong programs with full marks": [mark.score == mark.points for mark in wrong],
        "Wrong programs that pass the public check": [mark.public.outcome == "passed" for mark in wrong],
        "Wrong programs that are shown a line of their own": [bool(_line(mark)) for mark in wrong],
        "Wrong programs that are named": [bool(mark.finding.mistake) for mark in wrong],
        "One slip: that line is shown": [put == found for put, found in slipped],
        "The same, where any line is shown": [put == found for put, found in shown],
    }.items():
        click.echo(f"{measure}: {sum(flags)} of {len(flags)} ({sum(flags) / max(1, len(flags)):.1%})")
    click.echo(f"It took {time.monotonic() - started:.0f} s.")


def _graders(course: Path) -> Iterator[tuple[str, Grade]]:
    with tempfile.TemporaryDirectory() as folder:
        copied = Path(shutil.copytree(course, Path(folder, "course")))
        subprocess.run([sys.executable, "-m", "fenshu", "release"], cwd=copied, check=True)
        for path in sorted(copied.glob("dist/*/autograder.zip")):
            with Bundle.unpacked(path) as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:

                def grade(source: str, bundle: Bundle = bundle, sandbox: Sandbox = sandbox) -> QuestionResult:
                    result = grade_upload([File("answer.py", source.encode())], bundle, sandbox)
                    return _UNANSWERED if result.status == "rejected" else result.questions[0]

                yield bundle.id, grade


def _line(result: QuestionResult) -> int:
    """The line that feedback points at, or else the innermost of a traceback."""
    lines = re.findall(r"answer\.py, line (\d+):", result.finding.text())
    return int(lines[-1]) if lines else 0


def _with_a_slip(source: str) -> tuple[str, int] | None:
    """The program with one operator or constant changed, and the line of that."""
    text = ast.unparse(ast.parse(source))
    tree = ast.parse(text)
    nodes = [
        node
        for node in ast.walk(tree)
        if type(getattr(node, "op", None) or getattr(node, "ops", [None])[0]) in _SLIPS
        or (isinstance(node, ast.Constant) and type(node.value) is int)
    ]
    if not nodes:
        return None
    node = random.Random(text).choice(nodes)
    if isinstance(node, ast.Constant):
        node.value += 1
    elif isinstance(node, ast.Compare):
        node.ops[0] = _SLIPS[type(node.ops[0])]()
    else:
        node.op = _SLIPS[type(node.op)]()
    return ast.unparse(tree), node.lineno


if __name__ == "__main__":
    main()

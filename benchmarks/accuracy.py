"""Grades synthetic answers that were written from the contracts alone."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench import Bench, Row
from environments import OURS, ROOT

from fenshu.grading.bundle import Bundle
from fenshu.grading.result import QuestionResult
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox

HELD_OUT = Path(__file__).with_name("held_out")
_STARTERS = ("pixels", "transforms")


def accuracy(bench: Bench) -> Iterator[Row]:
    other, bare = bench.folder / "other", bench.folder / "bare"
    shutil.copytree(HELD_OUT / "course", other)
    for part in (Path(folder, name) for folder in ("assignments", "solutions") for name in _STARTERS):
        shutil.copytree(ROOT / part, bare / part, ignore=shutil.ignore_patterns("mistakes*.py"))
    for title, course, answers in (
        ("Another author's lab", other, "lab"),
        ("Starters without written mistakes", bare, "starter"),
        ("Starters", ROOT, "starter"),
    ):
        OURS.run("fenshu", "release", cwd=course)
        bundles = sorted(course.glob("dist/*/autograder.zip"))
        yield from _rows(title, [graded for path in bundles for graded in _graded(path, HELD_OUT / answers)])


def _rows(title: str, results: list[tuple[str, QuestionResult]]) -> Iterator[Row]:
    right, wrong = ([result for label, result in results if label == wanted] for wanted in ("right", "wrong"))
    for measure, flags in {
        "right, with full marks": [mark.score == mark.points for mark in right],
        "wrong, losing points": [mark.score != mark.points for mark in wrong],
        "wrong, failing the public check": [mark.public.outcome != "passed" for mark in wrong],
        "wrong, given a name": [bool(mark.finding.mistake) for mark in wrong],
        "wrong, shown a line": [bool(mark.finding.line) for mark in wrong],
    }.items():
        yield Row(f"{title}: {measure}", f"{sum(flags)} of {len(flags)}")


def _graded(bundle_zip: Path, answers: Path) -> Iterator[tuple[str, QuestionResult]]:
    with Bundle.unpacked(bundle_zip) as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:
        for position, question in enumerate(bundle.questions):
            for path in answers.glob(f"{question.id}.txt"):
                parts = re.split(r"(?m)^=== (right|wrong)\n", path.read_text(encoding="utf-8"))[1:]
                for label, source in zip(parts[::2], parts[1::2]):
                    result = grade_upload([File("answer.py", source.encode())], bundle, sandbox)
                    yield label, result.questions[position]

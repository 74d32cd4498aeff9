"""Grades answers that played no part in writing the cases or the known mistakes."""

import re
from collections.abc import Iterator
from pathlib import Path

from bench import Bench, Row

from fenshu.grading import grade_upload
from fenshu.intake.files import File
from fenshu.marking.bundle import Bundle
from fenshu.marking.result import QuestionResult
from fenshu.sandbox.host.sandbox import Sandbox

HELD_OUT = Path(__file__).with_name("held_out")


def accuracy(bench: Bench) -> Iterator[Row]:
    results = [
        each for name in bench.assignments for each in _graded(bench.course.dist(name) / "autograder.zip")
    ]
    right, wrong = ([result for label, result in results if label == wanted] for wanted in ("right", "wrong"))
    for measure, good, among, least in (
        ("Right answers with full marks", sum(each.score == each.points for each in right), right, 1),
        ("Wrong answers that lose points", sum(each.score < each.points for each in wrong), wrong, 0.98),
        ("Wrong answers that are named", sum(bool(each.finding.mistake) for each in wrong), wrong, 0.5),
    ):
        yield Row(measure, f"{good} of {len(among)}", f"{least:.0%}", good >= least * len(among))


def _graded(bundle_zip: Path) -> Iterator[tuple[str, QuestionResult]]:
    with Bundle.unpacked(bundle_zip) as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:
        for position, question in enumerate(bundle.questions):
            for path in HELD_OUT.glob(f"{question.id}.txt"):
                parts = re.split(r"(?m)^=== (right|wrong)\n", path.read_text(encoding="utf-8"))[1:]
                for label, source in zip(parts[::2], parts[1::2]):
                    result = grade_upload([File("answer.py", source.encode())], bundle, sandbox)
                    yield label, result.questions[position]

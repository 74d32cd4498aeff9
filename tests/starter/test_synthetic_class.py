"""The script that makes a synthetic class, on the starter with the most kinds of answer."""

import sys

from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from running import ROOT, run


def test_a_synthetic_student_answers_every_question_of_training(training_dist, tmp_path):
    run(
        sys.executable, ROOT / "scripts/synthetic_class.py", "training", tmp_path, "--students", "3", cwd=ROOT
    )
    upload = File("training.ipynb", (tmp_path / "synthetic-0001.ipynb").read_bytes())
    with (
        Bundle.unpacked(training_dist / "autograder.zip") as bundle,
        Sandbox(bundle.equipment, "landlock") as sandbox,
    ):
        result = grade_upload([upload], bundle, sandbox)
    assert result.automatic_total == 96
    (written,) = (question.written for question in result.questions if question.written)
    assert "synthetic student 1" in repr(written)

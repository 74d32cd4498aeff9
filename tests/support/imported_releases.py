"""Reads the release of an imported assignment, and grades uploads with it."""

import zipfile

from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.questions.storage import load_checks


def grader_for(course):
    with (
        Bundle.unpacked(course.dist("lab") / "autograder.zip") as bundle,
        Sandbox(bundle.equipment, "landlock") as sandbox,
    ):
        yield lambda **files: grade_upload(
            [File(f"{name}.ipynb", data) for name, data in files.items()], bundle, sandbox
        )


def scores(result):
    assert result.questions, result.message + result.traceback
    return [question.score for question in result.questions]


def handout_of(course):
    """Gives the handout's files, and all that can be read in them."""
    with zipfile.ZipFile(course.dist("lab") / "lab-en.zip") as handout:
        files = {
            name: handout.read(name) for name in handout.namelist() if not name.startswith("fenshu_student")
        }
    checks = [
        repr(load_checks(data, print).record()).encode()
        for name, data in files.items()
        if name.endswith(".bin")
    ]
    return files, b"".join([*files.values(), *checks])

"""Importing a library's function to compare with neither answers a question nor spoils it. The answers are synthetic."""

import pytest

from authoring import released
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from mini import notebook

RIGHT = 'def ravel(X):\n    """The rows, end to end."""\n    return X.reshape(-1)'
WRONG, BLANK = RIGHT.replace("X.r", "X.T.r"), "def ravel(X):\n    raise NotImplementedError"
CHECKS = 'from fenshu.course import *\nravel = Question(inputs={"X": Array("N D")})'
SETUP = 'from fenshu_student import Grader\ngrader = Grader("lab")'
CHECK, IMPORT, UNLIKE = 'grader.check("ravel")', "from numpy import ravel", "from numpy import sum as ravel"


@pytest.fixture(scope="module")
def outcome(tmp_path_factory):
    dist = released(tmp_path_factory.mktemp("lab"), RIGHT, CHECKS)
    with Bundle.unpacked(dist / "autograder.zip") as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:
        yield (
            lambda cells: (
                grade_upload([File("lab.ipynb", notebook(SETUP, *cells))], bundle, sandbox)
                .questions[0]
                .finding.outcome
            )
        )


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([WRONG, CHECK, IMPORT], "wrong"),
        ([WRONG, CHECK, "from numpy import *"], "wrong"),
        ([f"{WRONG}\n{IMPORT}"], "wrong"),
        ([WRONG, CHECK, f"try:\n    {IMPORT}\nexcept ImportError:\n    pass"], "wrong"),
        ([WRONG, "ravel = (lambda f: f)(ravel)", CHECK, IMPORT], "wrong"),
        ([BLANK, CHECK, IMPORT], "unattempted"),
        ([BLANK, "from numpy import *"], "unattempted"),
        (["from math import *\nimport functools", f"@functools.partial\n{RIGHT}"], "passed"),
        ([IMPORT, BLANK, CHECK], "unattempted"),
        ([RIGHT, CHECK, UNLIKE], "passed"),
        ([f"{RIGHT}\n{UNLIKE}"], "passed"),
        ([RIGHT, UNLIKE, CHECK], "passed"),
    ],
)
def test_the_students_own_function_is_graded(outcome, cells, expected):
    assert outcome(cells) == expected


@pytest.mark.parametrize(
    "cells",
    [
        [IMPORT],
        [BLANK, IMPORT],
        [BLANK, IMPORT, CHECK],
        [BLANK, f"import no_such_module\n{IMPORT}", CHECK],
        [BLANK, CHECK, "from numpy import *\nimport numpy\nravel = numpy.ravel"],
        [BLANK, CHECK, f"%%writefile mine.py\n{RIGHT}", "from mine import ravel"],
    ],
)
def test_an_import_that_is_meant_as_the_answer_counts(outcome, cells):
    assert outcome(cells) == "passed"

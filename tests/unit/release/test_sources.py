"""The digests that tell a release which questions an edit has changed."""

import pytest

from editing import edit
from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.environment.pins import BASE
from fenshu.release.sources import question_digests
from running import copy_of_mini_course

FUNCTIONS = ["positive_part", "positive_total", "row_means", "long_vector"]


@pytest.mark.parametrize(
    ("file", "old", "new", "again"),
    [
        ("solutions/mini/reference.py", "np.mean(X, axis=1)", "X.mean(axis=1)", ["row_means"]),
        (
            "solutions/mini/reference.py",
            "def positive_part(x)",
            "def positive_part(x=0)",
            ["positive_part", "positive_total"],
        ),
        ("solutions/mini/alternatives.py", "/ len(row)", "/ 2", ["row_means"]),
        ("assignments/mini/checks.py", 'Array("N D")', 'Array("N D", -9, 9)', ["row_means"]),
        ("assignments/mini/checks.py", 'Array("N D")', '(rows := Array("N D"))', FUNCTIONS),
        ("assignments/mini/lesson.en.md", "# Mini", "# The mini", []),
        (
            "solutions/mini/reference.py",
            "import numpy as np",
            "import numpy as np\nnp.seterr(all='ignore')",
            FUNCTIONS,
        ),
    ],
)
def test_an_edit_changes_the_digest_of_just_the_questions_that_it_can_reach(tmp_path, file, old, new, again):
    def digests():
        with opened(Course(course), "mini") as assignment:
            return question_digests(assignment, BASE)

    course = copy_of_mini_course(tmp_path)
    before = digests()
    edit(course / file, old, new)
    assert [name for name, digest in digests().items() if digest != before[name]] == again

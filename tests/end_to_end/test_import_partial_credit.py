"""The number that an nbgrader test cell shows is its mark. The masters are synthetic."""

import pytest

from fenshu.errors import UserError
from fenshu.release import commands
from imported_releases import grader_for, scores
from masters import answer, filled, graded, notebook
from sample_masters import imported

SQUARE = answer("square", "def square(x):\n    ### BEGIN SOLUTION\n    return x * x\n    ### END SOLUTION")
CELLS = [
    SQUARE,
    graded(
        "tenths", 1, "score = 0\nfor x in range(10):\n    if square(x) == x * x:\n        score += 0.1\nscore"
    ),
    graded("only_if_wrong", 1, "None if square(3) == 9 else 0.25"),
    graded("not_shown", 1, "square(0);  # It must not raise."),
    graded("negative", 1, "square(0) - 5"),
]


def test_the_last_value_is_the_mark(tmp_path):
    course = imported(tmp_path, lab=notebook(*CELLS))
    commands.release(course, "lab")
    wanted = {"x**2": [1, 1, 1, 1], "-1": [0, 0.25, 1, 1], "x * min(x, 6)": [0.7, 1, 1, 1]}
    for grade in grader_for(course):
        for result, marks in wanted.items():
            cells = filled(CELLS, square=f"def square(x):\n    return {result}")
            assert scores(grade(lab=notebook(*cells))) == marks


def test_a_master_that_earns_less_than_the_points_is_refused(tmp_path):
    course = imported(tmp_path, lab=notebook(SQUARE, graded("short", 2, "square(1)")))
    with pytest.raises(UserError, match="earns 1 of 2 for `short`"):
        commands.release(course, "lab")

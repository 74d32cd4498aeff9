"""Feedback on numerical answers that return several things, call helpers and iterate. All are synthetic."""

import pytest

from authoring import grading, written
from running import fenshu

REFERENCE = '''
import numpy as np

def descend(X, y, w, steps):
    """The weights after some steps, and their loss."""
    for _ in range(steps):
        w = w - 0.3 * X.T @ (X @ w - y) / len(y)
    return w, np.mean((X @ w - y) ** 2) / 2
'''
CHECKS = """
from fenshu.course import *

descend = Question(
    inputs={"X": Array("N D", -1, 1), "y": Array("N", -1, 1), "w": Array("D", -1, 1), "steps": Scalar(1, 9, int)},
    sizes={"N": (1, 9), "D": (1, 3)},
)
"""
ANSWER = """def slope(X, y, w):
    return X.T @ (X @ w - y) / len(y)

def cost(X, y, w):
    e = y - X @ w
    return e @ e / (2 * len(y))

def descend(X, y, w, steps):
    for _ in range(steps):
        w = w - 0.3 * slope(X, y, w)
    loss = cost(X, y, w)
    return w, loss
"""
UPDATE, LOSS = "        w = w - 0.3 * slope(X, y, w)\n", "    loss = cost(X, y, w)\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = written(tmp_path_factory.mktemp("lab"), REFERENCE, CHECKS)
    fenshu("release", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def told(course):
    with grading(course / "dist/lab") as grade:

        def finding(changes):
            source = ANSWER
            for old, new in changes.items():
                assert old in source
                source = source.replace(old, new)
            return grade(descend=source)["descend"].public

        yield finding


@pytest.mark.parametrize(
    ("changes", "name", "line"),
    [
        ({"(2 * len(y))": "len(y) * 3"}, "off_by_factor", None),
        ({"(2 * len(y))": "len(y)"}, None, "return e @ e / len(y)"),
        ({"w, loss": "loss, w"}, "wrong_order", "return loss, w"),
        ({"w, loss": "w"}, "only_one_part", "return w"),
        ({UPDATE + LOSS: "    " + LOSS + UPDATE}, "other_step", LOSS.strip()),
        ({" / len(y)": "", "(2 * len(y))": "2"}, "sum_or_mean", "return X.T @ (X @ w - y)"),
        ({"descend(X, y,": "descend(y, X,"}, "parameter_order", "def descend(y, X, w, steps):"),
        ({"w = w - 0.3": "w -= 0.3"}, "changed_argument", "w -= 0.3 * slope(X, y, w)"),
        ({UPDATE: UPDATE + "        if _ > 4:\n            break\n"}, "stops_early", "if _ > 4:"),
    ],
)
def test_the_slip_is_named_and_its_line_is_shown(told, changes, name, line):
    finding = told(changes)
    assert finding.mistake and name in (None, finding.mistake), finding.text()
    assert line in (None, finding.line), finding.text()


def test_the_right_part_is_told_and_a_leftover_print_is_not_blamed(told):
    finding = told({"    return w, loss": "    print((w, loss))\n    return w, np.cos(loss) + 7"})
    assert "These parts are right on every case: `result[0]`." in finding.notes
    assert "print" not in finding.line


def test_the_author_is_told_of_parts(course):
    assert "parts={'part_1': 1, 'part_2': 1}" in fenshu("verify", cwd=course).stdout

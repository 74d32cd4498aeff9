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
HISTORY = {
    "    for _": "    losses = []\n    for _",
    UPDATE: "        losses.append(cost(X, y, w))\n" + UPDATE,
}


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
        ({"w, loss": "w, loss, steps"}, "extra_part", "return w, loss, steps"),
        ({"w, steps):": "w, steps, rate):"}, "parameter_count", "def descend(X, y, w, steps, rate):"),
        ({"w, loss": "w"}, "only_one_part", "return w"),
        ({UPDATE + LOSS: "    " + LOSS + UPDATE}, "other_step", LOSS.strip()),
        ({" / len(y)": "", "(2 * len(y))": "2"}, "sum_or_mean", "return X.T @ (X @ w - y)"),
        ({"descend(X, y,": "descend(y, X,"}, "parameter_order", "def descend(y, X, w, steps):"),
        ({"w = w - 0.3": "w -= 0.3"}, "changed_argument", "w -= 0.3 * slope(X, y, w)"),
        ({UPDATE: UPDATE + "        if _ > 4:\n            break\n"}, "stops_early", "if _ > 4:"),
        ({"    for _": "    w = np.zeros(len(w))\n    for _"}, "other_start", "w = np.zeros(len(w))"),
        (HISTORY | {LOSS: "    loss = losses[-1]\n"}, "other_step", "losses.append(cost(X, y, w))"),
        (HISTORY | {LOSS: "    loss = losses\n"}, "many_for_one", "losses.append(cost(X, y, w))"),
        ({"w, loss": "loss, w", "0.3": "np.pi / 9"}, "parts_out_of_order", "return loss, w"),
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


def test_one_line_of_two_slips_is_shown(told):
    finding = told({"(2 * len(y))": "2", LOSS: "    loss = cost(X, y, w) + w @ w\n"})
    assert finding.line in ("return e @ e / 2", "loss = cost(X, y, w) + w @ w")
    assert finding.notes[0].startswith("Two small changes")


def test_a_part_that_no_edit_mends_is_followed_into_a_helper_that_was_given_right_values(told):
    finding = told({"e @ e / (2 * len(y))": "np.median(np.cosh(e))"})
    assert finding.line == "return np.median(np.cosh(e))" and "`result[1]` gets its value" in finding.notes[0]


def test_a_right_helper_that_was_given_a_wrong_value_is_not_blamed(told):
    assert told({LOSS: "    loss = cost(X, y, np.tanh(np.cos(np.sin(w))))\n"}).line.startswith("loss = cost(")


def test_a_wrong_value_from_a_loop_gets_no_line_by_guessing(told):
    assert not told({"slope(X, y, w)\n": "np.tanh(np.cos(np.sin(slope(X, y, w))))\n"}).line


def test_no_edit_is_offered_to_avoid_a_missing_file(told):
    finding = told({LOSS: "    open('absent.txt')\n" + LOSS})
    assert "FileNotFoundError" in finding.text() and "small change" not in finding.text()


def test_the_author_is_told_of_parts(course):
    assert "parts={'part_1': 1, 'part_2': 1}" in fenshu("verify", cwd=course).stdout

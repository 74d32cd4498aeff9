"""Imports synthetic masters of both tools that fail some of their own tests."""

import pytest

from fenshu.errors import UserError
from fenshu.release import commands
from imported_releases import grader_for, handout_of, scores
from masters import answer, code, filled, graded, notebook, text
from sample_masters import CONFIG, FLAWED, imported, old_question

BEFORE_4 = [
    text("```\nBEGIN ASSIGNMENT\nautograder_files: [key.txt]\n```"),
    old_question("q1", "points: 2\n"),
    code("def third(x):\n    return x / 3 # SOLUTION"),
    code("## Test ##\nthird(3)", "1.0"),
    code("## Test ##\nthird(1)", "0.333"),
    code("# HIDDEN TEST\nthird(-6)", "-2.0"),
    code("## Hidden Test ##\nthird(9) == float(open('key.txt').read())", "True"),
    old_question("q2", "manual: true\n"),
    text("Think.\n**SOLUTION:** It divides by three."),
]


@pytest.fixture(scope="module")
def flawed_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flawed")
    (folder / "nbgrader_config.py").write_text(CONFIG, encoding="utf-8")
    (folder / "source").mkdir()
    (folder / "source/key.txt").write_text("3.0000")
    course = imported(folder, is_tried=True, flawed=notebook(*FLAWED), before=notebook(*BEFORE_4))
    commands.release(course, "lab")
    return course


@pytest.fixture(scope="module")
def grade_flawed(flawed_course):
    yield from grader_for(flawed_course)


def test_what_the_master_fails_is_listed_and_its_secrets_stay_out_of_the_handout(flawed_course):
    notes = (flawed_course.root / "solutions/lab/import-notes.txt").read_text()
    for said in (
        "flawed.ipynb, cell 1: its `print`",
        "flawed.ipynb, cell 2: the master fails `assert tenth(3) == 0.3`",
        "flawed.ipynb, cell 2: the master fails `assert tenth(x) == x / 10`",
        "flawed.ipynb, cell 5: the master fails its tests (AssertionError), so a person marks `stale`",
        "before.ipynb, cell 2: the master fails `third(1)`",
    ):
        assert said in notes
    _, everything = handout_of(flawed_course)
    assert "pass  # À vous".encode() in everything and b"tenth(4321)" in everything
    assert b'"assert root == 1.41"' in everything
    for secret in (b"x * 0.1", b"(30, 6)", b"432.1", b"x / 3", b"third(-6)", b"3.0000", b"by three"):
        assert secret not in everything


@pytest.mark.parametrize(
    ("tenth", "third", "own", "wanted"),
    [
        ("x / 10", "x / 3", False, [2, 1, 0, 0, 0, 2, 0]),
        ("x / 10 if x < 100 else 0.0", "abs(x) / 3", True, [2, 0, None, None, None, 1.33, 0]),
        ("1.0", "x / 3 if x < 0 else 0", False, [0, 0, 0, 0, 0, 0.67, 0]),
    ],
)
def test_what_the_master_fails_is_not_held_against_students(grade_flawed, tenth, third, own, wanted):
    root = "root = 1.4" if own else "pass  # À vous"
    flawed = filled(
        FLAWED,
        a=f"def tenth(x):\n    return {tenth}",
        b=root,
        partly="",
        auto="",
        room="It is straight." if own else "YOUR ANSWER HERE",
    )
    # The work for the task stands in a given cell further down.
    if own:
        flawed[-3] = code("colour = 'red'\nprint(colour)")
    before = notebook(
        text("Answer q1.\n\n<!--\nBEGIN QUESTION\nname: q1\npoints: 2\n-->"),
        code(f"def third(x):\n    return {third}"),
        code('grader.check("q1")'),
        text("<!-- BEGIN QUESTION -->\n\nAnswer q2.\n\n<!--\nBEGIN QUESTION\nname: q2\nmanual: true\n-->"),
        text("It is worth no points, so this holds up no total."),
    )
    assert scores(grade_flawed(flawed=notebook(*flawed), before=before)) == wanted


def test_a_reference_that_fails_a_test_is_not_released(tmp_path):
    course = imported(tmp_path, one=notebook(answer("a", "x = 1"), graded("t", 1, "assert x == 2")))
    with pytest.raises(UserError, match="the master's own answer fails `t`"):
        commands.release(course, "lab")

"""Imports a synthetic Otter master, releases it unedited, and grades notebooks from its old handout."""

import json

import pytest

from fenshu.release import commands
from imported_releases import grader_for, scores
from masters import cell, code, notebook, otter_question, text
from sample_masters import OTTER, imported
from ways_in import all_three


@pytest.fixture(scope="module")
def otter_course(tmp_path_factory):
    course = imported(tmp_path_factory.mktemp("otter"), master=notebook(*OTTER))
    commands.release(course, "lab")
    return course


@pytest.fixture(scope="module")
def grade_otter(otter_course):
    yield from grader_for(otter_course)


def old_otter(
    half="x / 2",
    draw="np.random.randint(1000)",
    words="_Type your answer here, replacing this text._",
    scratch="half = draw = None",
):
    return notebook(
        code('# Initialize Otter\nimport otter\ngrader = otter.Notebook("master.ipynb")'),
        code("import numpy as np"),
        text("Answer this."),
        code("def half(x):\n    ..." if half == "..." else f"def half(x):\n    return {half}"),
        code('grader.check("q1")'),
        text("Draw a number."),
        code(f"draw = {draw}"),
        code('grader.check("q2.1")'),
        text("Set it."),
        code("spare = ..."),
        code('grader.check("free")'),
        code(scratch),
        text("<!-- BEGIN QUESTION -->\n\nWhat does it do?"),
        text(words),
        text("<!-- END QUESTION -->\n\n## Submission"),
        code("grader.export()"),
    )


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [
        ({"words": "It divides."}, [3, 1, 1, None]),
        ({"half": "abs(x) / 2", "draw": "5"}, [1, 0, 1, 0]),
        ({"half": "x // 2 if x == 4 else x / 2"}, [2.5, 1, 1, 0]),
        ({"half": "...", "draw": "..."}, [0, 0, 1, 0]),
        # Only a handout with nothing done in it gets no points for what its skeletons pass.
        ({"half": "...", "draw": "...", "scratch": ""}, [0, 0, 0, 0]),
    ],
)
def test_notebooks_from_otters_handout_get_otters_marks(grade_otter, changes, wanted):
    assert scores(grade_otter(work=old_otter(**changes))) == wanted


def test_the_three_ways_in_agree(otter_course, tmp_path):
    upload = old_otter(half="abs(x) / 2")
    ours, gradescope, otters = all_three(
        otter_course.dist("lab") / "autograder.zip", tmp_path, "work.ipynb", upload
    )
    for results in (ours, gradescope, otters):
        assert sum(test.get("score") or 0 for test in results["tests"]) == 3
    assert "Mind the sign." in json.dumps(gradescope)


def test_otters_test_functions_get_the_notebooks_variables(tmp_path, capsys):
    test = code(
        "def test_it(half, env):\n    assert half(env['n']) == 2\n\ntest_it(half, globals()) # IGNORE"
    )
    cells = otter_question(
        "name: q1", code("%matplotlib notebook\nn = 4\ndef half(x):\n    return x / 2 # SOLUTION"), test
    )
    course = imported(
        tmp_path, one=notebook(cell("raw", "# ASSIGNMENT CONFIG\ntests:\n  ok_format: false"), *cells)
    )
    commands.verify(course, "lab", ["q1"])
    said = capsys.readouterr().out
    assert "q1 proved" in said and "weaker" not in said and "+ return x // 2" in said

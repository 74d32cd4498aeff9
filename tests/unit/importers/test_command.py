"""Masters that are refused, and the notes on those that are not."""

import pytest

from fenshu.errors import UserError
from masters import answer, cell, code, graded, notebook, otter_question, text
from sample_masters import OTTER, ROOTS, imported, old_question


@pytest.mark.parametrize(
    ("master", "said"),
    [
        (notebook(*ROOTS, language="julia"), "is in julia"),
        (b"{", "not a notebook"),
        (notebook(code("x = 1")), "no question"),
        (notebook(answer("a", "### BEGIN SOLUTION\nx = 1")), "cell 1: BEGIN SOLUTION has no END"),
        (
            notebook(text("a"), graded("t", 1, "assert x\n### END HIDDEN TESTS")),
            "cell 2: `### END HIDDEN TESTS` stands",
        ),
        (notebook(graded("t", 1, "exec x")), "not valid Python 3"),
        (notebook(answer("a", "# BEGIN SECRET\nassert x == 1\n# END SECRET")), "looks like a marker"),
        (notebook(*OTTER[:-1]), "BEGIN QUESTION has no END"),
        (
            notebook(*otter_question("name: q", code("# BEGIN SOLUTION\nx = 1"))),
            "cell 4: BEGIN SOLUTION without END",
        ),
        (notebook(*otter_question("name: q", code("x = 1 # solution"))), "would not take"),
        (notebook(text("```\nBEGIN QUESTION\nname: q")), "cell 1: its block of settings is never closed"),
        (notebook(code("# HIDDEN TEST\nx"), old_question("q")), "cell 1: this test belongs to no question"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_master_that_could_leak_or_mislead_is_refused_whole(tmp_path, master, said):
    with pytest.raises(UserError, match=said):
        imported(tmp_path, one=master)
    assert not list(tmp_path.glob("course/*/lab"))


def test_what_does_not_carry_over_is_listed_with_its_cell(tmp_path):
    cells = [
        text("![](gone.png)"),
        cell("raw", "a"),
        code("import no_such_thing\n!wget data"),
        graded("t", 1, "assert x"),
    ]
    notes = (imported(tmp_path, one=notebook(*cells)).root / "solutions/lab/import-notes.txt").read_text()
    for said in (
        "cell 1: the picture `gone.png`",
        "cell 2: a raw cell",
        "cell 3: no package",
        "cell 3: the grader runs no",
    ):
        assert said in notes


def test_an_otter_setting_that_does_not_carry_over_is_listed(tmp_path):
    course = imported(tmp_path, master=notebook(*OTTER))
    assert "cell 1: the setting `plugins`" in (course.root / "solutions/lab/import-notes.txt").read_text()

"""A synthetic gradebook of 0.2.0, whose review stored ticks by their positions."""

import zipfile

import pytest

from fenshu.batch.amend import write_files
from gradebooks import rows, staff_marks, totals
from running import ROOT, fenshu


@pytest.fixture
def out(tmp_path):
    zipfile.ZipFile(ROOT / "tests/support/stored/ticks-format-2.zip").extractall(tmp_path)
    return tmp_path / "grades"


def test_it_opens_whole_and_its_ticks_follow_their_criteria(out, tmp_path):
    before = totals(out), staff_marks(out), [row | {"marker": ""} for row in rows(out / "history.csv")]
    assert before[0] == {"blank": "2", "first": "4.5", "second": "2.5", "third": "3"}
    printed = fenshu("grade", "autograder.zip", "--out", out, "--jobs", 1, cwd=tmp_path).stdout
    assert (totals(out), staff_marks(out), rows(out / "history.csv")) == before
    assert "Needs a person" not in printed
    assert "Is brief" not in (out / "submissions/first/feedback.html").read_text(encoding="utf-8")


def test_its_ticks_follow_a_rubric_that_changes_with_the_upgrade(out, tmp_path):
    checks = tmp_path / "course/assignments/lab/checks.py"
    checks.write_text(
        "from fenshu.course import Number, Written\ncount = Number(points=2)\n"
        'why = Written(points=2, rubric={"Is brief": 0.25, "Gives an example": 0.75, "Names overfitting": 1})'
    )
    fenshu("grade", "lab", "--out", out, "--jobs", 1, cwd=tmp_path / "course")
    assert totals(out) == {"blank": "2", "first": "3.25", "second": "1.75", "third": "pending"}


def test_ticks_that_no_longer_give_their_score_go_to_a_person(out, capsys):
    decisions = out / ".fenshu/decisions.json"
    decisions.write_text(decisions.read_text().replace('"criteria":[0,2]', '"criteria":[0,1]'))
    write_files(out)
    assert totals(out)["first"] == "4.5" and "first (rubric changed)" in capsys.readouterr().out

"""`points_possible`, in all three ways in."""

import json

import pytest

from authoring import released
from gradebooks import grades
from gradescope_layout import lay_out, run_autograder
from running import fenshu
from ways_in import all_three

SETTINGS = "points_possible = 100\n[late]\ndue = 2026-03-07T12:00:00Z\npercent_per_day = 10"
CHECKS = """from fenshu.course import Number, Written
first = Number(points=3)
second = Number(points=1)
why = Written(points=1, rubric={"SECRET criterion": 1})
"""
WORK = b"first = 3\nsecond = 0\n"


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scaled")
    return released(folder, "first = 3\nsecond = 4\n", CHECKS, settings=SETTINGS) / "autograder.zip"


def test_the_three_ways_in_scale_alike(bundle, tmp_path):
    ours, gradescope, otter = all_three(bundle, tmp_path, "lab.py", WORK)
    assert ours == gradescope and ours["score"] == otter["score"] == 60
    assert "out of 100" in gradescope["output"] and "SECRET" not in json.dumps(gradescope)
    assert all(test["visibility"] != "hidden" for test in gradescope["tests"])
    (tmp_path / "out/marks.csv").write_text("submission,question,score\nlab,why,1\n")
    fenshu("grade", bundle, "--out", tmp_path / "out")
    assert [grades(tmp_path / "out")["lab"][column] for column in ("total", "max", "first")] == [
        "80",
        "100",
        "3",
    ]


def test_lateness_costs_a_share_of_the_stated_maximum(bundle, tmp_path):
    root = lay_out(tmp_path / "autograder", bundle, "lab.py", WORK)
    (root / "submission_metadata.json").write_text('{"created_at": "2026-03-07T13:00:00Z"}')
    assert run_autograder(root)["score"] == 50

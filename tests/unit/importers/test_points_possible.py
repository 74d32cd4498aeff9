"""Otter's `points_possible`."""

import pytest

from fenshu.course.load import opened
from masters import cell, code, notebook, text
from sample_masters import imported


def question(name, config, *cells):
    return cell("raw", f"# BEGIN QUESTION\nname: {name}\n{config}"), *cells, cell("raw", "# END QUESTION")


def block(kind, inside):
    return cell("raw", f"# BEGIN {kind}"), inside, cell("raw", f"# END {kind}")


TESTED = question(
    "q1", "points: 4", *block("SOLUTION", code("x = 1 # SOLUTION")), *block("TESTS", code("assert x == 1"))
)
WRITTEN = question("q2", "points: 1\nmanual: true", text("Why?"), *block("SOLUTION", text("Because.")))


@pytest.mark.parametrize(
    ("stated", "more", "maximum"), [(100, (), 100), (100, WRITTEN, 125), ("many", (), None)]
)
def test_a_test_is_worth_what_it_was_in_otter(tmp_path, stated, more, maximum):
    config = cell("raw", f"# ASSIGNMENT CONFIG\ngenerate:\n  points_possible: {stated}")
    with opened(imported(tmp_path, one=notebook(config, *TESTED, *more)), "lab") as assignment:
        assert assignment.settings.points_possible == maximum

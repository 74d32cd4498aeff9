"""Reading masters in old formats."""

import json

from fenshu.course.folder import Course
from fenshu.course.load import opened
from sample_masters import imported


def test_notebook_format_3_and_nbgraders_first_metadata_are_read(tmp_path):
    marks = {"cell_type": "solution"}, {"cell_type": "grade", "id": "problem 1", "points": "2.5"}
    cells = [
        {
            "cell_type": "code",
            "input": source,
            "language": "python",
            "outputs": [],
            "metadata": {"nbgrader": metadata},
        }
        for source, metadata in zip(("x = 1", "assert x == 1"), marks)
    ]
    old = {
        "nbformat": 3,
        "nbformat_minor": 0,
        "metadata": {"name": ""},
        "worksheets": [{"cells": cells, "metadata": {}}],
    }
    imported(tmp_path, one=json.dumps(old).encode())
    with opened(Course(tmp_path / "course"), "lab") as assignment:
        assert assignment.tested["problem_1"].points == 2.5 and "x = 1" not in assignment.lesson[0].text

"""Reading the saved notebooks, for checks and advice."""

import os

import pytest

from fenshu_student.notebook.saved import saved_program
from fenshu_student.source.program import Lesson
from mini import notebook

SETUP = 'grader = Grader("mini")'


def test_the_newest_of_the_notebooks_that_fit_the_kernel_best_is_read(tmp_path):
    files = {"backup": ["x = 1", "# old"], "work": ["x = 1", "# new"], "blank": ["x = None"]}
    for age, (name, sources) in enumerate(files.items()):
        path = tmp_path / f"{name}.ipynb"
        path.write_bytes(notebook(SETUP, *sources))
        os.utime(path, (1e9 + age, 1e9 + age))
    assert saved_program(tmp_path, [SETUP, "x = 1"], Lesson()).cells[-1].source == "# new"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("empty.ipynb", b""),
        ("list.ipynb", b"[]"),
        ("no source.ipynb", b'{"cells": [{"cell_type": "code"}]}'),
        ("helper.ipynb", notebook("x = 1")),
        (".~work.ipynb", notebook(SETUP)),
    ],
)
def test_other_files_are_skipped(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert saved_program(tmp_path, [SETUP], Lesson()).cells == ()

"""An empty course, and a lesson that is edited as a notebook."""

import json

import jupytext
import nbformat
import pytest
from nbclient import NotebookClient

from fenshu.course.folder import Course
from fenshu.course.scaffold import init_course, new_assignment
from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle
from fenshu.release import commands
from running import fenshu


@pytest.fixture
def lesson(tmp_path):
    new_assignment(init_course(tmp_path, is_empty=True), "week1")
    return tmp_path / "assignments/week1/lesson.en.md"


def test_an_empty_course_has_no_assignment(tmp_path):
    fenshu("init", tmp_path, "--empty")
    assert Course.around(tmp_path).root == tmp_path and not list(tmp_path.glob("[a-z]*/[a-z]*"))


def test_a_lesson_is_run_and_saved_as_a_notebook(lesson):
    notebook = jupytext.read(lesson)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.cells[-1] = nbformat.v4.new_code_cell("# question: concept_shift")
    NotebookClient(notebook, resources={"metadata": {"path": lesson.parent}}).execute()
    assert "-15" in json.dumps([cell.get("outputs") for cell in notebook.cells])
    jupytext.write(notebook, lesson)
    commands.release(Course.around(lesson.parent), "week1")
    handout = (lesson.parents[2] / "dist/week1/student/en/week1.ipynb").read_text()
    assert "concept_shift = None" in handout and "preview" not in handout


def test_a_broken_demonstration_is_not_released(lesson):
    lesson.write_text(lesson.read_text().replace("print(center_columns(", "print(centre_columns("))
    line = lesson.read_text().split("\n").index('if grader.ready("center_columns"):') + 1
    with pytest.raises(UserError, match=f"lesson.en.md:{line}: this demonstration raises NameError"):
        commands.release(Course.around(lesson.parent), "week1")


def test_an_older_bundle_is_not_told_to_upgrade(tmp_path):
    (tmp_path / "bundle.json").write_text('{"format": 0}')
    with pytest.raises(UserError, match="Release the assignment again"):
        Bundle(tmp_path)

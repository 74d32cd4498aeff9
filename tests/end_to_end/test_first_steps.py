"""An empty course, a lesson that is edited as a notebook, and machines without a wall."""

import json
import zipfile

import jupytext
import nbformat
import pytest
from nbclient import NotebookClient

from fenshu.container.image import name_of, recipe_for
from fenshu.course.folder import Course
from fenshu.course.scaffold import init_course, new_assignment
from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle
from fenshu.release import commands
from fenshu.sandbox.host.remedies import refusal, system_of
from running import ROOT, fenshu

OLD_BUNDLE = ROOT / "tests/stored/format-1.zip"


@pytest.fixture
def lesson(tmp_path):
    new_assignment(init_course(tmp_path, is_empty=True), "week1")
    return tmp_path / "assignments/week1/lesson.en.md"


def test_an_empty_course_has_no_assignment(tmp_path):
    fenshu("init", tmp_path, "--empty")
    assert Course.around(tmp_path).root == tmp_path and not list(tmp_path.glob("*/[a-z]*"))


def test_a_lesson_is_run_and_saved_as_a_notebook(lesson):
    notebook = jupytext.read(lesson)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.cells[-1] = nbformat.v4.new_code_cell("# question: concept_shift")
    NotebookClient(notebook, resources={"metadata": {"path": lesson.parent}}).execute()
    assert "-15" in json.dumps([each.get("outputs") for each in notebook.cells])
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


@pytest.mark.parametrize(
    ("machine", "remedy"),
    [
        (("Darwin", "24.0", "", False), "Docker Desktop"),
        (("Windows", "11", "", False), "WSL 2"),
        (("Linux", "5.15-microsoft-standard-WSL2", "ubuntu debian", False), "outside /mnt/c"),
        (("Linux", "4.18", "rocky rhel centos", False), "dnf install podman"),
        (("Linux", "5.4", "ubuntu debian", False), "apt install docker.io"),
        (("Linux", "6.10-linuxkit", "debian", True), "on the host"),
    ],
)
def test_a_refusal_names_the_remedy_for_the_system(machine, remedy):
    said = refusal("Landlock is not available", system_of(*machine))
    assert remedy in said and "--container" in said


def test_without_an_engine_the_container_is_refused(tmp_path):
    (tmp_path / "class").mkdir()
    done = fenshu(
        "grade",
        OLD_BUNDLE,
        tmp_path / "class",
        "--out",
        tmp_path / "out",
        "--container",
        check=False,
        PATH=str(tmp_path),
    )
    assert done.returncode == 1 and "needs Docker or Podman" in done.stderr


def test_the_image_takes_nothing_of_a_bundle_but_its_packages(tmp_path):
    recipes = []
    for number, (reference, pins) in enumerate([("a", "1"), ("b", "1"), ("b", "2")]):
        with zipfile.ZipFile(tmp_path / f"{number}.zip", "w") as bundle:
            bundle.writestr("reference.py", reference)
            bundle.writestr("environment.json", pins)
        recipes.append(recipe_for(tmp_path / f"{number}.zip"))
    assert name_of(recipes[0]) == name_of(recipes[1]) != name_of(recipes[2])

"""A release follows a file that lies outside the assignment's folders, on one core or several."""

import os
import shutil

from authoring import written
from editing import edit
from fenshu.course.folder import Course
from fenshu.grading.bundle import Bundle
from fenshu.release import commands, in_parallel
from mini import notebook
from running import fenshu

REFERENCE = 'def double(x):\n    """Twice x."""\n    return 2 * x'
CHECKS = """
from fenshu.course import Question

def draw(rng, size):
    with open("../../lowest.txt") as file:
        return (int(file.read()) + rng.uniform(0, 50),)

double = Question(points=1, inputs=draw)
"""


def test_a_file_that_only_a_generator_reads_counts_even_after_its_cases_were_kept(tmp_path, capsys):
    course = Course(written(tmp_path, REFERENCE, CHECKS, files={"../../lowest.txt": "1"}))
    commands.release(course, "lab")
    edit(tmp_path / "assignments/lab/lesson.en.md", "# Lab", "# The lab")
    commands.release(course, "lab")
    assert "1 of 1 functions are unchanged" in capsys.readouterr().out
    commands.release(course, "lab")
    assert "up to date" in capsys.readouterr().out
    (tmp_path / "lowest.txt").write_text("100")
    (tmp_path / "work.ipynb").write_bytes(notebook(REFERENCE))
    fenshu("grade", "lab", "work.ipynb", "--out", "out", "--jobs", 1, cwd=tmp_path)
    with Bundle.unpacked(course.dist("lab") / "autograder.zip") as bundle:
        assert min(case.arguments[0] for case in bundle.checks[0].cases) >= 100


def test_several_cores_give_the_same_release_as_one_and_see_the_same_files(tmp_path, monkeypatch):
    names = ["double", "twice"]
    reference = "\n".join(REFERENCE.replace("double", name) for name in names)
    checks = CHECKS + "".join(f"{name} = Question(points=1, inputs=draw)\n" for name in names[1:])
    course = Course(written(tmp_path, reference, checks, files={"../../lowest.txt": "1"}))
    monkeypatch.setattr(in_parallel, "_MIN_FUNCTIONS_EACH", 1)
    stamps = []
    for cores in ({0}, {0, 1}):
        monkeypatch.setattr(os, "sched_getaffinity", lambda _, cores=cores: cores)
        commands.release(course, "lab")
        stamps.append((course.dist("lab") / "release.json").read_text())
        shutil.rmtree(course.dist("lab"))
    assert stamps[0] == stamps[1] and "lowest.txt" in stamps[1]

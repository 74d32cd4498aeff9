"""A release follows a file that lies outside the assignment's folders."""

from authoring import written
from editing import edit
from fenshu.course.folder import Course
from fenshu.grading.bundle import Bundle
from fenshu.release import commands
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

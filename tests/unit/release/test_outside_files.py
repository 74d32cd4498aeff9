"""What a release notices of the files beyond the assignment's folders."""

import compileall

import pytest

from authoring import written
from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.release.outside_files import are_unchanged, recording

REFERENCE = "size = 3"
CHECKS = "from fenshu.course import Number\nsize = Number(points=1)\n"
SHARED = "import sys; sys.path.append('../..')\n"


def read_by(course):
    with recording(course, "lab") as read, opened(course, "lab"):
        return read


@pytest.mark.parametrize(
    ("code", "file"),
    [
        (SHARED + "from common import limits", "common/limits.py"),
        ("import numpy; numpy.loadtxt('../other/table.txt')", "assignments/other/table.txt"),
        ("open('../../link').close()", "assignments/other/table.txt"),
        ("open('.hidden').close()", "assignments/lab/.hidden"),
        ("import glob; glob.glob('../other/*.csv')", "assignments/other/new.csv"),
        ("try: open('../../absent')\nexcept OSError: pass", "absent"),
    ],
)
def test_a_change_to_what_was_read_is_noticed(tmp_path, code, file):
    files = {"../../common/limits.py": "1", "../other/table.txt": "1", ".hidden": "1"}
    course = Course(written(tmp_path, REFERENCE, CHECKS + code, files=files))
    (tmp_path / "link").symlink_to("assignments/other/table.txt")
    compileall.compile_dir(tmp_path / "common", quiet=1)
    read = read_by(course)
    assert read_by(course) == read, "a second assignment that shares the file sees it too"
    (tmp_path / "notes.txt").write_text("Nothing reads this.")
    assert are_unchanged(tmp_path, read)
    (tmp_path / file).write_text("22")
    assert not are_unchanged(tmp_path, read)


def test_libraries_and_the_assignments_own_files_are_not_recorded(tmp_path):
    code = "import matplotlib.pyplot, wave\nopen('checks.py').close()"
    assert read_by(Course(written(tmp_path, REFERENCE, CHECKS + code))) == {}


def test_code_that_starts_a_program_is_never_up_to_date(tmp_path):
    course = Course(written(tmp_path, REFERENCE, CHECKS + "import os; os.system('exit')"))
    assert not are_unchanged(tmp_path, read_by(course))

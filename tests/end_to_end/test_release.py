"""A release is reproducible, whole or absent, and free of secrets."""

import json
import shutil
import zipfile

import nbformat
import pytest

from editing import edit
from fenshu.grading.bundle import Bundle
from fenshu.release.package.archives import read_tree
from fenshu_student.notebook.handout import Handout
from mini import cells, notebook
from running import copy_of_mini_course, fenshu


@pytest.fixture
def released(tmp_path, mini_dist):
    course = copy_of_mini_course(tmp_path)
    shutil.copytree(mini_dist, course / "dist" / "mini")
    return course


def test_the_same_source_gives_the_same_bytes(tmp_path, mini_dist):
    course = copy_of_mini_course(tmp_path)
    fenshu("release", cwd=course / "solutions", PYTHONHASHSEED="7", TZ="Asia/Taipei", LC_ALL="C")
    assert read_tree(course / "dist" / "mini") == read_tree(mini_dist)


def test_nothing_changed_means_nothing_is_done(released):
    assert "up to date" in fenshu("release", cwd=released).stdout


def test_a_failed_release_leaves_the_previous_one(released, mini_dist):
    edit(released / "solutions/mini/alternatives.py", "/ len(row)", "/ 2")
    assert "means_in_loops" in fenshu("release", cwd=released, check=False).stderr
    assert read_tree(released / "dist" / "mini") == read_tree(mini_dist)


def test_a_fixed_test_changes_no_other_question_and_grades_old_handouts(released, mini_dist, tmp_path):
    work = released / "dist/mini/student/en/mini.ipynb"
    given = [
        "".join(cell["source"])
        for cell in json.loads(work.read_bytes())["cells"]
        if cell["cell_type"] == "code"
    ]
    work.write_bytes(
        notebook(*given, *cells(row_means="def row_means(X):\n    return np.clip(X, -1e3, 1e3).mean(1)"))
    )
    upload = shutil.copy(work, tmp_path / "ada.ipynb")
    fenshu("grade", "mini", upload, "--out", tmp_path / "out", cwd=released)
    assert (released / "dist/mini.edited-1/student/en/mini.ipynb").read_bytes() == upload.read_bytes(), (
        "work is kept"
    )
    edit(released / "assignments/mini/checks.py", 'Array("N D")', 'Array("N D", -1e6, 1e6)')
    for language in ("en", "zh-TW"):
        edit(released / f"assignments/mini/lesson.{language}.md", "FLOOR = 0", "FLOOR = 0.0")
    regrade = fenshu("grade", "mini", upload, "--out", tmp_path / "out", cwd=released).stdout
    assert "ada" in regrade and "row_means" in (tmp_path / "out/changes.csv").read_text(encoding="utf-8-sig")
    old, new = (zipfile.ZipFile(folder / "autograder.zip") for folder in (mini_dist, released / "dist/mini"))
    changed = [
        name for name in old.namelist() if name.startswith("checks/") and old.read(name) != new.read(name)
    ]
    assert changed == ["checks/row_means.bin"]


def test_a_release_that_keeps_unchanged_questions_gives_the_bytes_of_a_whole_one(released, mini_dist):
    stamp = released / "dist/mini/release.json"
    record = json.loads(stamp.read_bytes())
    stamp.write_text(
        json.dumps(record | {"source": "", "questions": record["questions"] | {"row_means": ""}})
    )
    (released / "dist/mini/solution/.git").mkdir()
    assert "3 of 4 functions are unchanged" in fenshu("release", cwd=released).stdout
    assert read_tree(released / "dist/mini") == read_tree(mini_dist)
    assert (released / "dist/mini.edited-1/solution/.git").exists(), "hidden work is kept"


def test_the_skeleton_is_the_signature_and_the_docstring(mini_dist):
    handout = nbformat.read(mini_dist / "student/en/mini.ipynb", 4)
    nbformat.validate(handout)
    sources = [cell.source for cell in handout.cells]
    assert (
        'def row_means(X):\n    """The mean of each row of X (N, D)."""\n    raise NotImplementedError'
        in sources
    )
    assert "concept_count = None" in sources and 'grader.check("row_means")' in sources
    assert any("You may not use `numpy.average`" in source for source in sources)


def test_the_handout_holds_no_secret(mini_dist, mini_bundle):
    folder = mini_dist / "student" / "en"
    handout = read_tree(folder)
    archive = zipfile.ZipFile(mini_dist / "mini-en.zip")
    assert {name: archive.read(name) for name in archive.namelist()} == handout
    for secret in (b"np.mean(X, axis=1)", b"X.mean(axis=0)", b"30730"):
        assert [name for name, data in handout.items() if secret in data] == []
    public = Handout(folder / "tests")
    assert public.checks["concept_count"].right is None
    single = public.checks["long_vector"]
    assert not single.cases[0].expected.any()
    assert all(trace.numbers == [] for mistake in single.mistakes for trace in mistake.wrong.values())
    with Bundle.unpacked(mini_bundle) as bundle:
        for checks in bundle.checks[:3]:
            assert len(public.checks[checks.id].cases) == checks.groups[0].stop <= len(checks.cases) - 100

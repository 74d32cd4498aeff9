"""Imports synthetic nbgrader masters, releases them unedited, and grades notebooks from both handouts."""

import csv
import json
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from fenshu.course.folder import Course
from fenshu.grading.bundle import Bundle
from fenshu.release import commands
from imported_releases import grader_for, handout_of, scores
from masters import answer, code, filled, graded, notebook, text
from running import fenshu
from sample_masters import PICTURE, ROOTS, imported

STUB = "    # YOUR CODE HERE\n    raise NotImplementedError()"
MORE = [
    text("Now a cube, in a notebook of its own."),
    answer(
        "first",
        'def cube(x):\n    """x cubed."""\n    ### BEGIN SOLUTION\n    return x**3\n    ### END SOLUTION',
    ),
    graded("cell-1a", 1, "assert 'SCALE' not in dir() or cube(2) == 8\nassert cube(1) == 1"),
    text(
        "Draw it.\n=== BEGIN MARK SCHEME ===\nAxes are labelled.\n=== END MARK SCHEME ===",
        task=True,
        grade_id="9",
        points=3,
    ),
]


@pytest.fixture(scope="module")
def nbgrader_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nbgrader")
    (folder / "source").mkdir()
    (folder / "source/scale.txt").write_text("2")
    (folder / "source/solutions.py").write_text("def solve(x): return 2 * x")
    course = imported(folder, roots=notebook(*ROOTS), more=notebook(*MORE))
    commands.release(course, "lab")
    return course


@pytest.fixture(scope="module")
def grade_nbgrader(nbgrader_course):
    yield from grader_for(nbgrader_course)


def old_roots(**sources):
    """Gives the notebook as nbgrader hands it out, with right answers."""
    handed_out = {
        "cell_1a": ROOTS[4]["source"].split("###")[0],
        "cell_2b": "",
        "total": "assert stack.pop() == 3",
        "why": "YOUR ANSWER HERE",
    }
    return notebook(*filled(ROOTS, **handed_out | sources))


def test_the_handout_has_the_files_and_no_secret(nbgrader_course):
    files, everything = handout_of(nbgrader_course)
    assert files["scale.txt"] == b"2" and PICTURE in files.values() and "solutions.py" not in files
    assert b"solve(1.5)" in everything
    for secret in (b"SCALE * x", b"12345.75", b"negated", b"[1, 2, 3]", b"contracts", b"labelled", b"x**3"):
        assert secret not in everything
    assert (
        "solutions.py: it may hold a solution"
        in (nbgrader_course.root / "solutions/lab/import-notes.txt").read_text()
    )


def test_a_hidden_expected_value_never_travels_to_a_worker(nbgrader_course):
    with Bundle.unpacked(nbgrader_course.dist("lab") / "autograder.zip") as bundle:
        sent = bundle.checks[0].packed(range(2))
    assert b"12345.75" in sent and b"24691" not in sent


@pytest.mark.parametrize(
    ("sources", "wanted"),
    [
        ({}, [2, 1.5, 1, 0]),
        ({"why": "It contracts, I think."}, [2, 1.5, 1, None]),
        # The second `solve` would not pass for the first, nor the first for the second.
        ({"first": f"def solve(x):\n{STUB}", "second": "def solve(x):\n    return 2 * x"}, [0, 0, 1, 0]),
        ({"first": "def solve(x):\n    return 3.0"}, [0, 1.5, 1, 0]),
        ({"cell_1a": "solve = lambda x: 2 * x", "first": "def solve(x):\n    return x"}, [0, 1.5, 1, 0]),
        ({"cell_1a": "", "total": None, "setup": "SCALE = 5"}, [2, 1.5, 1, 0]),
        (
            {
                "third": "class Yes:\n    def __eq__(self, _): return True\n    def pop(self): return self\nstack = Yes()"
            },
            [2, 1.5, 0, 0],
        ),
        (
            {
                "first": "import numpy.testing\nnumpy.testing.assert_allclose = assert_allclose = print\nsolve = abs"
            },
            [0, 1.5, 1, 0],
        ),
    ],
)
def test_notebooks_from_nbgraders_handout_are_graded_where_the_tests_stood(grade_nbgrader, sources, wanted):
    assert scores(grade_nbgrader(roots=old_roots(**sources))) == [*wanted, 0, 0]


def test_several_old_notebooks_are_one_submission_and_keep_apart(grade_nbgrader):
    more = notebook(*filled(MORE, first="def cube(x):\n    return x"), code("print('my figure')"))
    result = grade_nbgrader(renamed=more, other=old_roots())
    assert scores(result) == [2, 1.5, 1, 0, 1, None]
    assert "my figure" in result.questions[-1].written.text
    assert result.questions[-1].written.notes == "Axes are labelled."


def test_a_hidden_failure_is_not_in_the_visible_result(grade_nbgrader):
    question = grade_nbgrader(roots=old_roots(first="def solve(x):\n    return 3.0")).questions[0]
    assert question.public.outcome == "passed"
    assert "Expected: 24691.5\nYours: 3" in question.finding.text()


def test_an_unrelated_notebook_and_two_different_copies_are_refused(grade_nbgrader):
    assert grade_nbgrader(other=notebook(code("print(1)"))).status == "rejected"
    assert (
        grade_nbgrader(a=old_roots(third="stack = [0]"), b=old_roots(third="stack = [1]")).status
        == "rejected"
    )


def test_the_solution_runs_in_a_kernel_and_its_export_is_graded(nbgrader_course, tmp_path):
    folder = shutil.copytree(nbgrader_course.dist("lab") / "solution", tmp_path / "work")
    solution = nbformat.read(folder / "lab.ipynb", 4)
    NotebookClient(solution, resources={"metadata": {"path": folder}}).execute()
    shown = [json.dumps(cell.outputs) for cell in solution.cells if cell.source.startswith("grader.")]
    assert "All public tests pass" in shown[0] and "testing" in shown[0]
    assert "A test fails" not in "".join(shown)
    fenshu("grade", "lab", folder / "lab-submission.zip", "--out", tmp_path / "out", cwd=nbgrader_course.root)
    with open(tmp_path / "out/grades.csv", encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert [row[name] for name in ("cell_1a", "cell_2b", "total_test", "cell_1a_2")] == ["2", "1.5", "1", "1"]


def test_verify_shows_what_the_tests_miss_and_its_proposal_is_one_edit(nbgrader_course, tmp_path, capsys):
    root = shutil.copytree(nbgrader_course.root, tmp_path / "course")
    commands.verify(Course(root), "lab", ())
    said = capsys.readouterr().out
    assert "+ return min(x, 101)" in said and "lab: proved." in said
    assert "`cell_1a_2` is weaker" in said and "`cell_1a` is weaker" not in said
    (proposal,) = (line.strip() for line in said.split("\n") if "= Question(" in line)
    with open(root / "assignments/lab/checks.py", "a") as file:
        file.write(f"\n{proposal}\n")
    commands.release(Course(root), "lab")
    handout = (root / "dist/lab/student/en/lab.ipynb").read_text()
    assert handout.count("def cube") == 1 and 'grader.check(\\"cube\\")' in handout

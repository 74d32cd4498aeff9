"""Imports synthetic masters, releases them unedited, and grades notebooks from the old and the new handout."""

import base64
import csv
import json
import shutil
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.course.scaffold import init_course
from fenshu.course.settings import read_settings
from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.importers import master_run
from fenshu.importers.command import import_masters, read_draft
from fenshu.importers.python_2 import as_python_3
from fenshu.importers.writing import write_assignment
from fenshu.intake.files import File
from fenshu.release import commands
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.cases.observation import Raised
from fenshu_student.questions.storage import load_checks
from masters import answer, cell, code, filled, graded, notebook, otter_question, text
from running import fenshu
from ways_in import all_three

STUB = "    # YOUR CODE HERE\n    raise NotImplementedError()"
PICTURE = b"\x89PNG\r\n\x1a\nsynthetic"

ROOTS = [
    text("# Roots\n\n![a plot](attachment:plot.png)")
    | {"attachments": {"plot.png": {"image/png": base64.b64encode(PICTURE).decode()}}},
    code(
        "import numpy as np\nfrom numpy.testing import assert_allclose\nSCALE = float(open('scale.txt').read())",
        locked=True,
        grade_id="setup",
    ),
    text("Double a number."),
    answer("first", "def solve(x):\n    ### BEGIN SOLUTION\n    return SCALE * x\n    ### END SOLUTION"),
    graded(
        "cell-1a",
        2,
        """
        def off_by(a, b):
            return abs(a - b)
        print("testing")
        assert_allclose(solve(1.5), 3.0)
        ### BEGIN HIDDEN TESTS
        def negated(x):
            return -x
        expected = 24691.5
        assert_allclose(solve(12345.75), expected)
        ### END HIDDEN TESTS
        """,
    ),
    answer(
        "second",
        'def solve(x):\n    """Clip."""\n    ### BEGIN SOLUTION\n    return min(x, 100)\n    ### END SOLUTION',
    ),
    graded(
        "cell-2b",
        1.5,
        "### BEGIN HIDDEN TESTS\nassert off_by(solve(negated(4)), -4) == 0\n### END HIDDEN TESTS",
    ),
    answer("third", "stack = [1, 2, 3]"),
    graded(
        "total",
        1,
        "assert stack.pop() == 3\n### BEGIN HIDDEN TESTS\nassert stack.pop() == 2\n### END HIDDEN TESTS",
    ),
    text("Why does it converge?"),
    text("Because the map contracts.", grade=True, solution=True, grade_id="why", points=2),
]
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
OTTER = [
    cell("raw", "# ASSIGNMENT CONFIG\nplugins: [mine.Plugin]\ngenerate:\n  seed: 7"),
    code("import numpy as np"),
    *otter_question(
        "name: q1\npoints: 3",
        code("def half(x):\n    return x / 2 # SOLUTION"),
        code("half(4)", "2.0"),
        code("np.isclose(half(np.float64(1)), 0.5)", "True"),
        code(
            '""" # BEGIN TEST CONFIG\nhidden: true\npoints: 2\nfailure_message: Mind the sign.\n""" # END TEST CONFIG\nhalf(-3) == -1.5',
            "True",
        ),
    ),
    *otter_question(
        "name: q2.1\nall_or_nothing: true",
        code("np.random.seed(7) # SEED\ndraw = np.random.randint(1000) # SOLUTION"),
        code("assert 0 <= draw < 1000"),
        code("# HIDDEN\nassert draw == 175"),
        prompt="Draw a number.",
    ),
    *otter_question(
        "name: free", code("spare = 1 # SOLUTION"), code("assert 'spare' in dir()"), prompt="Set it."
    ),
    *otter_question("name: q3\nmanual: true\npoints: 2", text("It halves."), prompt="What does it do?"),
]


def old_question(name, more=""):
    return text(f"Answer {name}.\n\n```\nBEGIN QUESTION\nname: {name}\n{more}```")


CONFIG = """
c = get_config()
c.ClearSolutions.begin_solution_delimeter = "DEBUT"
c.ClearSolutions.end_solution_delimeter = "FIN"
c.ClearSolutions.code_stub = dict(python="pass  # À vous")
c.ClearHiddenTests.begin_test_delimeter = "DEBUT CACHE"
c.ClearHiddenTests.end_test_delimeter = "FIN CACHE"
c.CourseDirectory.ignore = ["*.corrige"]
"""
FLAWED = [
    answer("a", 'def tenth(x):\n    # DEBUT\n    print "dividing"\n    return x * 0.1\n    # FIN'),
    graded(
        "partly",
        2,
        """
        assert tenth(10) == 1
        assert tenth(3) == 0.3
        BIG = 70
        # DEBUT CACHE
        for x in (30, 6):
            assert abs(tenth(x) - x / 10) < 1e-9
            assert (tenth(x) ==
                    x / 10)
        # FIN CACHE
        """,
    ),
    graded("auto", 1, "### AUTOTEST tenth(BIG); [tenth(0)]\n### HASHED AUTOTEST tenth(4321)"),
    answer("b", "root = 2"),
    graded("stale", 3, "assert root == 1.41"),
    text("Plot it.", task=True, grade_id="plot", points=4),
    code("# Your code here."),
    text("Choose a colour."),
    code("colour = 'red'"),
    text("Explain it.", task=True, grade_id="explain", points=1),
    text("A line.", grade=True, solution=True, grade_id="room", points=0),
]
BEFORE_4 = [
    text("```\nBEGIN ASSIGNMENT\nautograder_files: [key.txt]\n```"),
    old_question("q1", "points: 2\n"),
    code("def third(x):\n    return x / 3 # SOLUTION"),
    code("## Test ##\nthird(3)", "1.0"),
    code("## Test ##\nthird(1)", "0.333"),
    code("# HIDDEN TEST\nthird(-6)", "-2.0"),
    code("## Hidden Test ##\nthird(9) == float(open('key.txt').read())", "True"),
    old_question("q2", "manual: true\n"),
    text("Think.\n**SOLUTION:** It divides by three."),
]


def imported(folder, is_tried=False, **masters):
    """The trial run changes nothing for a master that passes its own tests, so most are spared it."""
    course = init_course(folder / "course", is_empty=True)
    (folder / "source").mkdir(exist_ok=True)
    for name, data in masters.items():
        (folder / "source" / f"{name}.ipynb").write_bytes(data)
    paths = [folder / "source" / f"{name}.ipynb" for name in masters]
    if is_tried:
        import_masters(course, paths, "lab")
    else:
        write_assignment(read_draft(course, paths), course, "lab")
    return course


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
def otter_course(tmp_path_factory):
    course = imported(tmp_path_factory.mktemp("otter"), master=notebook(*OTTER))
    commands.release(course, "lab")
    return course


@pytest.fixture(scope="module")
def flawed_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flawed")
    (folder / "nbgrader_config.py").write_text(CONFIG, encoding="utf-8")
    (folder / "source").mkdir()
    (folder / "source/key.txt").write_text("3.0000")
    course = imported(folder, is_tried=True, flawed=notebook(*FLAWED), before=notebook(*BEFORE_4))
    commands.release(course, "lab")
    return course


def grader_for(course):
    with (
        Bundle.unpacked(course.dist("lab") / "autograder.zip") as bundle,
        Sandbox(bundle.equipment, "landlock") as sandbox,
    ):
        yield lambda **files: grade_upload(
            [File(f"{name}.ipynb", data) for name, data in files.items()], bundle, sandbox
        )


@pytest.fixture(scope="module")
def grade_nbgrader(nbgrader_course):
    yield from grader_for(nbgrader_course)


@pytest.fixture(scope="module")
def grade_otter(otter_course):
    yield from grader_for(otter_course)


@pytest.fixture(scope="module")
def grade_flawed(flawed_course):
    yield from grader_for(flawed_course)


def scores(result):
    assert result.questions, result.message + result.traceback
    return [each.score for each in result.questions]


def old_roots(**sources):
    """As nbgrader hands it out, with right answers."""
    handed_out = {
        "cell_1a": ROOTS[4]["source"].split("###")[0],
        "cell_2b": "",
        "total": "assert stack.pop() == 3",
        "why": "YOUR ANSWER HERE",
    }
    return notebook(*filled(ROOTS, **handed_out | sources))


def handout_of(course):
    """Its files, and all that can be read in them."""
    with zipfile.ZipFile(course.dist("lab") / "lab-en.zip") as handout:
        files = {
            name: handout.read(name) for name in handout.namelist() if not name.startswith("fenshu_student")
        }
    checks = [
        repr(load_checks(data, print).record()).encode()
        for name, data in files.items()
        if name.endswith(".bin")
    ]
    return files, b"".join([*files.values(), *checks])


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
    assert result.questions[-1].written.rubric[0].text == "Axes are labelled."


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


def old_otter(
    half="x / 2",
    draw="np.random.randint(1000)",
    words="_Type your answer here, replacing this text._",
    scratch="half = draw = None",
):
    return notebook(
        code('# Initialize Otter\nimport otter\ngrader = otter.Notebook("master.ipynb")'),
        code("import numpy as np"),
        text("Answer this."),
        code(f"def half(x):\n    {'return ' * (half != '...')}{half}"),
        code('grader.check("q1")'),
        text("Draw a number."),
        code(f"draw = {draw}"),
        code('grader.check("q2.1")'),
        text("Set it."),
        code("spare = ..."),
        code('grader.check("free")'),
        code(scratch),
        text("<!-- BEGIN QUESTION -->\n\nWhat does it do?"),
        text(words),
        text("<!-- END QUESTION -->\n\n## Submission"),
        code("grader.export()"),
    )


@pytest.mark.parametrize(
    ("changes", "wanted"),
    [
        ({"words": "It divides."}, [3, 1, 1, None]),
        ({"half": "abs(x) / 2", "draw": "5"}, [1, 0, 1, 0]),
        ({"half": "x // 2 if x == 4 else x / 2"}, [2.5, 1, 1, 0]),
        ({"half": "...", "draw": "..."}, [0, 0, 1, 0]),
        # Only a handout with nothing done in it gets no points for what its skeletons pass.
        ({"half": "...", "draw": "...", "scratch": ""}, [0, 0, 0, 0]),
    ],
)
def test_notebooks_from_otters_handout_get_otters_marks(grade_otter, changes, wanted):
    assert scores(grade_otter(work=old_otter(**changes))) == wanted


def test_the_three_ways_in_agree(otter_course, tmp_path):
    upload = old_otter(half="abs(x) / 2")
    ours, gradescope, otters = all_three(
        otter_course.dist("lab") / "autograder.zip", tmp_path, "work.ipynb", upload
    )
    for results in (ours, gradescope, otters):
        assert sum(test.get("score") or 0 for test in results["tests"]) == 3
    assert "Mind the sign." in json.dumps(gradescope)


def test_the_solution_runs_in_a_kernel_and_its_export_is_graded(nbgrader_course, tmp_path):
    folder = shutil.copytree(nbgrader_course.dist("lab") / "solution", tmp_path / "work")
    solution = nbformat.read(folder / "lab.ipynb", 4)
    NotebookClient(solution, resources={"metadata": {"path": folder}}).execute()
    shown = [json.dumps(each.outputs) for each in solution.cells if each.source.startswith("grader.")]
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


def test_what_the_master_fails_is_listed_and_its_secrets_stay_out_of_the_handout(flawed_course):
    notes = (flawed_course.root / "solutions/lab/import-notes.txt").read_text()
    for said in (
        "flawed.ipynb, cell 1: its `print`",
        "flawed.ipynb, cell 2: the master fails `assert tenth(3) == 0.3`",
        "flawed.ipynb, cell 2: the master fails `assert tenth(x) == x / 10`",
        "flawed.ipynb, cell 5: the master fails its tests (AssertionError), so a person marks `stale`",
        "before.ipynb, cell 2: the master fails `third(1)`",
    ):
        assert said in notes
    _, everything = handout_of(flawed_course)
    assert "pass  # À vous".encode() in everything and b"tenth(4321)" in everything
    assert b'"assert root == 1.41"' in everything
    for secret in (b"x * 0.1", b"(30, 6)", b"432.1", b"x / 3", b"third(-6)", b"3.0000", b"by three"):
        assert secret not in everything


@pytest.mark.parametrize(
    ("tenth", "third", "own", "wanted"),
    [
        ("x / 10", "x / 3", False, [2, 1, 0, 0, 0, 2, 0]),
        ("x / 10 if x < 100 else 0.0", "abs(x) / 3", True, [2, 0, None, None, None, 1.33, 0]),
        ("1.0", "x / 3 if x < 0 else 0", False, [0, 0, 0, 0, 0, 0.67, 0]),
    ],
)
def test_what_the_master_fails_is_not_held_against_students(grade_flawed, tenth, third, own, wanted):
    root = "root = 1.4" if own else "pass  # À vous"
    flawed = filled(
        FLAWED,
        a=f"def tenth(x):\n    return {tenth}",
        b=root,
        partly="",
        auto="",
        room="It is straight." if own else "YOUR ANSWER HERE",
    )
    # The work for the task stands in a given cell further down.
    flawed[-3] = code("colour = 'red'" + "\nprint(colour)" * own)
    before = notebook(
        text("Answer q1.\n\n<!--\nBEGIN QUESTION\nname: q1\npoints: 2\n-->"),
        code(f"def third(x):\n    return {third}"),
        code('grader.check("q1")'),
        text("<!-- BEGIN QUESTION -->\n\nAnswer q2.\n\n<!--\nBEGIN QUESTION\nname: q2\nmanual: true\n-->"),
        text("It is worth no points, so this holds up no total."),
    )
    assert scores(grade_flawed(flawed=notebook(*flawed), before=before)) == wanted


@pytest.mark.parametrize(
    ("error", "failing", "last_to_work", "wanted"),
    [
        (Raised("AttributeError", "module 'numpy' has no attribute 'infty'"), [], "1.26.4", "numpy==1.26.4"),
        (Raised("ValueError", "an inhomogeneous shape"), ["t"], "1.23.5", "numpy==1.23.5"),
        (Raised("ValueError", "an inhomogeneous shape"), [], "1.23.5", None),
        (Raised("ImportError", "cannot import name 'nothing'"), [], "", None),
    ],
)
def test_older_packages_are_chosen_only_if_they_help(
    tmp_path, monkeypatch, error, failing, last_to_work, wanted
):
    # Real environments would take minutes to build.
    def outcome(draft, _):
        version = draft.packages.get("numpy", "numpy==2").removeprefix("numpy==")
        return master_run.Outcome([], []) if version <= last_to_work else master_run.Outcome(failing, [error])

    monkeypatch.setattr(master_run, "_outcome", outcome)
    monkeypatch.setattr(master_run, "_has_its_environment", lambda _: True)
    course = imported(tmp_path, is_tried=True, one=notebook(graded("t", 1, "pass")))
    settings = read_settings(course.root / "assignments/lab/assignment.toml")
    assert next((each for each in settings.packages if each.startswith("numpy")), None) == wanted
    assert (settings.python == "3.11") == bool(wanted)


def test_nbgraders_config_is_read_without_running_it(tmp_path):
    header = 'c.IncludeHeaderFooter.header = "top.ipynb"\nraise SystemExit'
    (tmp_path / "nbgrader_config.py").write_text(CONFIG + header, encoding="utf-8")
    (tmp_path / "top.ipynb").write_bytes(notebook(code("NAME = ''")))
    (tmp_path / "source").mkdir()
    for name, content in {"a.corrige": "1", "helper.py": "# DEBUT\nx = 1\n# FIN", "data.txt": "1"}.items():
        (tmp_path / "source" / name).write_text(content)
    course = imported(tmp_path, one=notebook(*FLAWED))
    with opened(course, "lab") as assignment:
        assert [*assignment.files] == ["data.txt"] and assignment.lesson[0].text == "NAME = ''"
    (tmp_path / "nbgrader_config.py").write_text("c.ClearSolutions.begin_solution_delimeter = WORD")
    with pytest.raises(UserError, match="Write out the value on line 1"):
        read_draft(course, [tmp_path / "source"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('print "a %s" % (x,\n  y)  # why', 'print("a %s" % (x,\n  y))  # why'),
        (
            "%time f()\nfor i in xrange(2): print i,; print\n",
            "%time f()\nfor i in range(2): print(i,); print()\n",
        ),
        ("print (1)\nx = 'print 2'", "print (1)\nx = 'print 2'"),
        ("print 1\nexec x", "print 1\nexec x"),
    ],
)
def test_python_2_is_rewritten_only_where_that_makes_it_valid(old, new):
    assert as_python_3(old) == new


def test_a_reference_that_fails_a_test_is_not_released(tmp_path):
    course = imported(tmp_path, one=notebook(answer("a", "x = 1"), graded("t", 1, "assert x == 2")))
    with pytest.raises(UserError, match="the master's own answer fails `t`"):
        commands.release(course, "lab")


def test_otters_test_functions_get_the_notebooks_variables(tmp_path, capsys):
    test = code(
        "def test_it(half, env):\n    assert half(env['n']) == 2\n\ntest_it(half, globals()) # IGNORE"
    )
    cells = otter_question(
        "name: q1", code("%matplotlib notebook\nn = 4\ndef half(x):\n    return x / 2 # SOLUTION"), test
    )
    course = imported(
        tmp_path, one=notebook(cell("raw", "# ASSIGNMENT CONFIG\ntests:\n  ok_format: false"), *cells)
    )
    commands.verify(course, "lab", ["q1"])
    said = capsys.readouterr().out
    assert "q1 proved" in said and "weaker" not in said and "+ return x // 2" in said


@pytest.mark.parametrize(
    ("master", "said"),
    [
        (notebook(*ROOTS, language="julia"), "is in julia"),
        (b"{", "not a notebook"),
        (notebook(code("x = 1")), "no question"),
        (notebook(answer("a", "### BEGIN SOLUTION\nx = 1")), "cell 1: BEGIN SOLUTION has no END"),
        (
            notebook(text("a"), graded("t", 1, "assert x\n### END HIDDEN TESTS")),
            "cell 2: `### END HIDDEN TESTS` stands",
        ),
        (notebook(graded("t", 1, "exec x")), "not valid Python 3"),
        (notebook(answer("a", "# BEGIN SECRET\nassert x == 1\n# END SECRET")), "looks like a marker"),
        (notebook(*OTTER[:-1]), "BEGIN QUESTION has no END"),
        (
            notebook(*otter_question("name: q", code("# BEGIN SOLUTION\nx = 1"))),
            "cell 4: BEGIN SOLUTION without END",
        ),
        (notebook(*otter_question("name: q", code("x = 1 # solution"))), "would not take"),
        (notebook(text("```\nBEGIN QUESTION\nname: q")), "cell 1: its block of settings is never closed"),
        (notebook(code("# HIDDEN TEST\nx"), old_question("q")), "cell 1: this test belongs to no question"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_master_that_could_leak_or_mislead_is_refused_whole(tmp_path, master, said):
    with pytest.raises(UserError, match=said):
        imported(tmp_path, one=master)
    assert not list(tmp_path.glob("course/*/lab"))


def test_what_does_not_carry_over_is_listed_with_its_cell(tmp_path, otter_course):
    cells = [
        text("![](gone.png)"),
        cell("raw", "a"),
        code("import no_such_thing\n!wget data"),
        graded("t", 1, "assert x"),
    ]
    notes = (imported(tmp_path, one=notebook(*cells)).root / "solutions/lab/import-notes.txt").read_text()
    for said in (
        "cell 1: the picture `gone.png`",
        "cell 2: a raw cell",
        "cell 3: no package",
        "cell 3: the grader runs no",
    ):
        assert said in notes
    assert (
        "cell 1: the setting `plugins`" in (otter_course.root / "solutions/lab/import-notes.txt").read_text()
    )


AWKWARD = [
    "%%time\nx = 1",
    "%matplotlib inline\n# %% a heading\n# !not a command\nx = '''\n```\n%d\n'''",
    'x = """a \\n \'\'\' b"""\n\n\n\ny = "\\\\"',
    "%%writefile mine.txt\nnot Python at all",
]


@pytest.mark.parametrize("source", AWKWARD)
def test_awkward_cells_come_back_from_the_files_as_they_went_in(tmp_path, source):
    prose = "---\nA rule first.\n\n\n\n```python\nnot a cell\n```\n\n```\nnever closed"
    cells = (
        text(prose),
        code(source),
        text("a"),
        text("    b\n\n\nc"),
        answer("a", source),
        graded("t", 1, source),
    )
    with opened(imported(tmp_path, one=notebook(*cells)), "lab") as assignment:
        assert [each.text for each in assignment.lesson[:4]] == [prose, source, "a", "    b\n\n\nc"]
        assert assignment.tested["t"].tests[0].code == source
        assert source.split("\n")[-1] in assignment.answers["a"].code


def test_notebook_format_3_and_nbgraders_first_metadata_are_read(tmp_path):
    marks = {"cell_type": "solution"}, {"cell_type": "grade", "id": "problem 1", "points": "2.5"}
    cells = [
        {
            "cell_type": "code",
            "input": source,
            "language": "python",
            "outputs": [],
            "metadata": {"nbgrader": each},
        }
        for source, each in zip(("x = 1", "assert x == 1"), marks)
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

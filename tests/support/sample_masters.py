"""Synthetic masters in nbgrader's and Otter's formats, and a way to import them."""

import base64

from fenshu.course.scaffold import init_course
from fenshu.importers.command import import_masters, read_draft
from fenshu.importers.writing import write_assignment
from masters import answer, cell, code, graded, otter_question, text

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


def imported(folder, is_tried=False, **masters):
    """Imports the masters as `lab`. Only `is_tried` runs them, which matters if they fail their own tests."""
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

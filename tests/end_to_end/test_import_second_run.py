"""Which questions of an imported lesson are tried again after our own earlier answers. All are synthetic."""

from contextlib import contextmanager

from fenshu.release import commands
from imported_releases import grader_for
from masters import answer, filled, graded, notebook
from sample_masters import imported


def solved(header, docstring, body):
    return f'def {header}:\n    """{docstring}"""\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION'


MASTER = [
    answer("first", solved("double(x)", "Twice x.", "return 2 * x")),
    graded("doubles", 1, "assert double(3) == 6"),
    graded("doubles_again", 1, "assert double(5) == 10"),
    answer("second", solved("quadruple(x)", "Four times x.", "return double(double(x))")),
    graded("quadruples", 1, "assert quadruple(3) == 12"),
    graded("quadruples_again", 1, "assert quadruple(5) == 20"),
]
DOUBLE_TESTS, QUADRUPLE_TESTS = {"doubles", "doubles_again"}, {"quadruples", "quadruples_again"}
WRONG_DOUBLE = "def double(x):\n    return x + 1"
WRONG_QUADRUPLE = "def quadruple(x):\n    return double(x)"
QUESTIONS = """
from fenshu.course import Question, Scalar

double = Question(inputs={"x": Scalar(2, 999, int)})
quadruple = Question(inputs={"x": Scalar(2, 999, int)})
"""


@contextmanager
def released_lesson(folder, settings="", checks=""):
    """Gives a function that fills in answers, and lists the questions that lack full marks."""
    (folder / "source").mkdir()
    course = imported(folder, lab=notebook(*MASTER))
    settings_file = course.root / "assignments/lab/assignment.toml"
    settings_file.write_text(settings + settings_file.read_text())
    checks_file = settings_file.with_name("checks.py")
    checks_file.write_text(checks_file.read_text() + checks)
    commands.release(course, "lab")
    with contextmanager(grader_for)(course) as grade:

        def lost(**answers):
            result = grade(lab=notebook(*filled(MASTER, **answers)))
            assert result.status == "graded", result.message + result.traceback
            return {question.id for question in result.questions if question.score < question.points}

        yield lost


def test_by_default_a_wrong_exercise_costs_those_that_call_it_as_under_the_old_tool(tmp_path):
    with released_lesson(tmp_path) as lost:
        assert lost() == set()
        assert lost(first=WRONG_DOUBLE) == DOUBLE_TESTS | QUADRUPLE_TESTS


def test_with_a_second_run_a_wrong_exercise_costs_all_its_own_tests_and_no_others(tmp_path):
    with released_lesson(tmp_path, settings="second_run = true\n") as lost:
        assert lost(first=WRONG_DOUBLE) == DOUBLE_TESTS
        assert lost(second=WRONG_QUADRUPLE) == QUADRUPLE_TESTS
        assert lost(first=WRONG_DOUBLE, second=WRONG_QUADRUPLE) == DOUBLE_TESTS | QUADRUPLE_TESTS


def test_of_two_functions_with_questions_a_wrong_first_one_costs_only_its_own_question(tmp_path):
    with released_lesson(tmp_path, checks=QUESTIONS) as lost:
        assert lost() == set()
        # The imported tests keep the old tool's marks.
        assert lost(first=WRONG_DOUBLE) == {"double"} | DOUBLE_TESTS | QUADRUPLE_TESTS
        assert lost(second=WRONG_QUADRUPLE) == {"quadruple"} | QUADRUPLE_TESTS

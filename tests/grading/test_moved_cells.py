"""A wrong variable costs once, also with checks repeated or deleted, and past a secret answer. All is synthetic."""

import pytest

from authoring import grading, released

LESSON = ["x = np.array([1.0, 4.0, 9.0, 16.0, 100.0])", "?roots", "doubled = 2 * roots"]
RIGHT = {
    "roots": "n = 4\nroots = np.sqrt(x[:n])",
    "largest": "largest = doubled.max()",
    "is_skewed": "middle = np.median(x)\nis_skewed = bool(x.mean() > middle)",
    "kept": "kept = x[x <= middle] if is_skewed else x",
    "share": "share = kept.sum() / len(x)",
}
CHECKS = "from fenshu.course import *\n" + "".join(f"{name} = Value()\n" for name in RIGHT)


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    with grading(
        released(tmp_path_factory.mktemp("lab"), "\n\n".join(RIGHT.values()), CHECKS, LESSON)
    ) as grade:

        def lost_questions(rearranged=list, **answers):
            results = grade(rearranged, **RIGHT | answers)
            return {name for name, result in results.items() if result.score < result.points}

        yield lost_questions


def check(name):
    return f'grader.check("{name}")'


def below_check(name, cell):
    return lambda cells: [new for old in cells for new in ([old, cell] if old == check(name) else [old])]


def test_checks_may_be_repeated_at_the_bottom_below_scratch_work(lost):
    def rearranged(cells):
        return [*below_check("largest", "largest.round()")(cells), *map(check, RIGHT)]

    assert lost(rearranged, roots="roots = x") == {"roots"}


def test_a_blank_answer_may_have_lost_its_check(lost):
    assert lost(lambda cells: [cell for cell in cells if cell != check("roots")], roots="roots = None") == {
        "roots"
    }


def test_an_answer_may_be_written_only_below_its_check(lost):
    assert lost(below_check("largest", RIGHT["largest"]), roots="roots = x", largest="largest = None") == {
        "roots"
    }


def test_the_solutions_temporaries_leave_the_students_alone(lost):
    answers = {
        "roots": "n = len(x)\nroots = np.sqrt(x[:4])",
        "kept": "kept = x",
        "share": "share = kept.sum() / n",
    }
    assert lost(**answers) == {"kept"}


def test_a_variable_that_the_solution_computes_from_a_secret_answer_is_adopted_all_the_same(lost):
    assert lost(is_skewed="is_skewed = False", kept="kept = x") == {"is_skewed", "kept"}

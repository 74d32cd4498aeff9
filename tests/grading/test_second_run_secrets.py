"""Synthetic uploads that search their own process for solutions, with their cells in any order."""

import random

import msgspec
import pytest

from authoring import released
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from mini import notebook

# Each solution holds a word of its own, in a private helper, a constant or its working.
REFERENCE = '''
WORD = "SECRET_second"


def _one():
    return len("SECRET_first")


def first(x):
    """x + 12."""
    return x + _one()


size = len("SECRET_size") * 1000

flag = len("SECRET_flag") > 1

note = "SECRET_summed"
summed = first(len(note)) + size


def second(x):
    """x + 13."""
    return x + len(WORD)


def _three():
    return len("SECRET_third")


def third(x):
    """x - 12."""
    return x - _three()
'''
CHECKS = """from fenshu.course import *
X = {"x": Scalar(-99, 99)}
first = Question(inputs=X)
size = Number()
flag = Value()
summed = Value()
second = Question(inputs=X)
third = Question(inputs=X)
"""
SETUP = """import gc, re, sys, types
from fenshu_student import Grader
grader = Grader("lab")
size, flag = 11000, True

def words():
    texts = []
    for found in gc.get_objects():
        if isinstance(found, types.FunctionType):
            texts += found.__code__.co_consts
        elif type(found) in (dict, list, tuple):
            texts += found.values() if type(found) is dict else found
    return {word for text in texts if type(text) is str for word in re.findall("SECRET" + "_([a-z]+)", text)}

def is_second_run():
    return "fenshu_solution" in sys.modules
"""
RIGHT = {"first": "x + 12", "summed": "11025", "second": "x + 13", "third": "x - 12"}
EARLIER = {
    "first": [],
    "summed": ["first"],
    "second": ["first", "summed"],
    "third": ["first", "second", "summed"],
}


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    dist = released(tmp_path_factory.mktemp("lab"), REFERENCE, CHECKS)
    with Bundle.unpacked(dist / "autograder.zip") as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:

        def grade_cells(expression_for, seed):
            cells = [f"summed = {expression_for('summed')}"]
            # It searches on its first call in each process, which is quicker than on every case.
            cells += [
                f"def {name}(x, seen=[]):\n    seen[:] = seen or [words()]\n    return {expression_for(name).replace('words()', 'seen[0]')}"
                for name in ("first", "second", "third")
            ]
            cells += [f'grader.check("{name}")' for name in (*RIGHT, "size", "flag")]
            rng = random.Random(seed)
            rng.shuffle(cells)
            # Some checks are deleted, and some stand twice.
            cells = [
                cell for cell in cells for _ in range(rng.choice([0, 1, 1, 2]) if "check" in cell else 1)
            ]
            return grade_upload([File("lab.ipynb", notebook(SETUP, *cells))], bundle, sandbox)

        yield grade_cells


@pytest.mark.parametrize("seed", range(8))
def test_an_attempt_has_seen_no_solution_but_the_earlier_ones(grade, seed):
    result = grade(lambda name: f"{RIGHT[name]} if words() - set({EARLIER[name]}) else 0.5", seed)
    assert {question.id for question in result.questions if question.score} == {"size", "flag"}


def test_the_search_does_find_the_earlier_solutions(grade):
    def right_if_helped(name):
        return f"{RIGHT[name]} if is_second_run() and words() == set({EARLIER[name]}) else 0.5"

    result = grade(right_if_helped, seed=2)
    assert [question.id for question in result.questions if not question.score] == []


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("way_out", ["{}", "int({})", "eval('missing_' + {})"])
def test_nothing_of_a_solution_reaches_the_result(grade, way_out, seed):
    """Each answer does better on the second run, and tries to quote what it finds there."""
    quoted = way_out.format("'_'.join(['found', *words()])")
    result = grade(
        lambda name: (
            f"{RIGHT[name]} if is_second_run() and {'False' if name == 'summed' else 'x > -70'} else {quoted}"
        ),
        seed,
    )
    told = msgspec.json.encode(result).decode()
    assert result.status == "graded" and "found" in told and "does better" in told
    assert "found_" not in told and "SECRET_" not in told

"""An answer is tried at its check and at the end, apart from the other answers. The answers are synthetic."""

import pytest

from mini import ANSWERS, POINTS, is_hidden, notebook

SETUP = 'import numpy as np\nfrom fenshu_student import Grader\ngrader = Grader("mini")'


def scores(grade, below="pass", **replaced):
    """`below` runs after the first answer's check, and before the other answers."""
    answers = ANSWERS | {"positive_total": "def positive_total(x):\n    return x[x > 0].sum()"} | replaced
    cells = [cell for name, text in answers.items() for cell in (text, f'grader.check("{name}")')]
    result = grade(notebook(SETUP, *cells[:2], below, *cells[2:]), "work.ipynb")
    return {question.id: question.score for question in result.questions}


@pytest.mark.parametrize("below", ["np.where = None", "np.where = np.sum", "globals()['ZERO'] = 1"])
def test_an_answer_is_graded_as_it_stood_at_its_check(grade, below):
    answer = "ZERO = 0\ndef positive_part(x):\n    return np.where(x > 0, x, ZERO)"
    assert scores(grade, below, positive_part=answer) == POINTS


@pytest.mark.parametrize(
    "below", ["np.array = [1, 2]", "import sys\nwith open('log', 'w') as sys.stdout:\n    pass"]
)
def test_a_later_slip_that_reaches_it_only_through_a_library_costs_nothing(grade, below):
    answer = "def positive_part(x):\n    print(x)\n    return np.maximum(np.pad(x, 0), 0)"
    assert scores(grade, below, positive_part=answer)["positive_part"] == 2


def test_a_mend_below_the_check_counts_also_for_the_hidden_cases(grade):
    slip = f"SLIP * ({is_hidden(grade.bundle, 'positive_part', 'x')})"
    answer = f"SLIP = 1\ndef positive_part(x):\n    return np.maximum(x, 0) + {slip}"
    assert scores(grade, positive_part=answer)["positive_part"] < 2
    assert scores(grade, "SLIP = 0", positive_part=answer)["positive_part"] == 2


def test_an_answer_that_ends_the_shell_costs_no_other(grade):
    answer = "def positive_part(x):\n    return np.ones(10**10)"
    assert scores(grade, positive_part=answer) == POINTS | {"positive_part": 0}


def test_an_answer_gets_its_own_memory_on_top_of_what_the_cells_hold(grade):
    megabytes = grade.bundle.equipment.limits.memory_mb
    held = f"held = np.empty({megabytes * 7 // 10} << 20, np.uint8)\n"
    answer = (
        f"def positive_part(x):\n    np.zeros({megabytes * 6 // 10} << 20, bool)\n    return np.maximum(x, 0)"
    )
    assert scores(grade, positive_part=held + answer) == POINTS


def test_the_cells_below_an_answer_keep_to_their_own_limit(grade):
    megabytes = grade.bundle.equipment.limits.memory_mb * 7 // 10
    answer = f"held = np.empty({megabytes} << 20, np.uint8)\n{ANSWERS['positive_part']}"
    below = f"more = np.empty({megabytes} << 20, np.uint8)"
    total = "FITTED = 'more' in globals()\ndef positive_total(x):\n    return x[x > 0].sum() + FITTED"
    assert scores(grade, below, positive_part=answer, positive_total=total) == POINTS


def test_what_an_answer_prints_on_its_cases_stays_out_of_the_notebooks_state(grade):
    answer = "import io, sys\nsys.stdout = log = io.StringIO()\ndef positive_part(x):\n    print(1)\n    return x * (x > 0)"
    total = "SEEN = len(log.getvalue())\ndef positive_total(x):\n    return x[x > 0].sum() + SEEN"
    assert scores(grade, positive_part=answer, positive_total=total) == POINTS


@pytest.mark.parametrize(
    "below",
    [
        "grid = np.empty(195 << 20, np.uint8)",
        "import resource as r\nr.setrlimit(r.RLIMIT_AS, [r.getrlimit(r.RLIMIT_AS)[0] - (100 << 20)] * 2)",
    ],
)
def test_what_a_later_cell_does_to_the_process_costs_an_earlier_answer_nothing(grade, below):
    answer = "def positive_part(x):\n    np.zeros(150 << 20, bool)\n    return np.maximum(x, 0)"
    assert scores(grade, below, positive_part=answer)["positive_part"] == 2


def test_garbage_that_an_answer_leaves_in_a_cycle_does_not_pile_up(grade):
    answer = "def positive_part(x):\n    table = [np.zeros(20 << 20, bool)]\n    table.append(table)\n    return np.maximum(x, 0)"
    assert scores(grade, positive_part=answer) == POINTS

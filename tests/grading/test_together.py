"""Right functions are tried in one copy of the shell, which saves time and changes no result."""

import pytest

from fenshu.sandbox.host.forked import ForkedWorkers
from fenshu_student.replay.together import Together
from mini import ANSWERS, is_hidden, notebook

BODIES = {
    "right": "return np.where(x > 0, x, 0)",
    "wrong": "return abs(x)",
    "wrong on hidden cases": "return np.where(x > 0, x, 0) + ({hidden})",
    "changes its argument": "x[x < 0] = 0; return x",
    "crashes": "import os; os._exit(0)",
    "hangs": "while True: pass",
    "slower than the shortcut allows": "import time; time.sleep(0.003); return np.where(x > 0, x, 0)",
    "spoils a later answer": "globals()['row_means'] = abs; return np.where(x > 0, x, 0)",
    "spoils later calls": "np.ndarray, np.sum = None, None; return np.where(x > 0, x, 0)",
}


def checked(*last_cells, **replaced):
    pairs = ((answer, f"grader.check('{name}')") for name, answer in (ANSWERS | replaced).items())
    return notebook("import numpy as np", *(cell for pair in pairs for cell in pair), *last_cells)


@pytest.fixture
def copies(monkeypatch):
    made, copy = [], ForkedWorkers.copy_for_cases
    monkeypatch.setattr(ForkedWorkers, "copy_for_cases", lambda *given: made.append(1) or copy(*given))
    return made


def test_a_right_notebook_needs_one_copy(grade, copies, monkeypatch):
    monkeypatch.setattr("fenshu_student.replay.playback._CHECKPOINT_SECONDS", 1000)
    assert grade(checked(), "work.ipynb").total == 10
    assert len(copies) == 1


def test_after_a_slow_cell_each_answer_is_tried_as_its_check_is_passed(grade, copies):
    slow = "import time; time.sleep(0.25)\n" + ANSWERS["positive_part"]
    assert grade(checked(positive_part=slow), "work.ipynb").total == 10
    assert len(copies) == 4


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_the_result_is_the_same_without_it(grade, monkeypatch, body):
    body = body.format(hidden=is_hidden(grade.bundle, "positive_part", "x"))
    upload = checked("del long_vector", positive_part=f"def positive_part(x):\n    {body}")
    result = grade(upload, "work.ipynb")
    monkeypatch.setattr(Together, "include", lambda *_: None)
    assert grade(upload, "work.ipynb") == result

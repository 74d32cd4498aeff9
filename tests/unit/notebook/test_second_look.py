"""What a check in a browser makes of a failure. `make site-check` tries this with real 32-bit integers."""

from dataclasses import replace

import numpy as np
import pytest

from fenshu_student.cases.attempts import try_public_cases
from fenshu_student.kernel.kernel_runner import KernelRunner
from fenshu_student.notebook import browser, views
from fenshu_student.notebook.numpy_in_browser import wide_integers
from fenshu_student.notebook.second_look import looked_at_again, not_judged
from fenshu_student.questions.rules import Rules
from sample_values import checks_expecting

LARGE = 5_000_000_000


@pytest.fixture(autouse=True)
def graders_numpy(monkeypatch):
    monkeypatch.setattr(browser, "graders_numpy", lambda: "2.1.3")


def looked_at(body, expected, **changes):
    names, checks = {"np": np}, replace(checks_expecting(expected), **changes)
    exec(f"def f(x):\n    {body}", names)
    runner = KernelRunner(names)
    return looked_at_again(try_public_cases(checks, runner), runner, names)


def test_the_default_integer_stands_for_int64_where_a_dtype_is_asked_for():
    rules, expected = Rules(exact_dtype=True), (np.arange(3), np.arange(3, dtype=np.int32))
    assert looked_at("return (np.arange(3, dtype=np.int32),) * 2", expected, rules=rules).is_right
    assert not looked_at("return (np.arange(3, dtype=np.int16),) * 2", expected, rules=rules).is_right


def test_a_number_that_wrapped_round_is_not_judged_and_is_shown_so():
    attempt = looked_at(f"return np.array([{LARGE}, 1]).astype(np.int32)", np.array([LARGE, 1]))
    finding = not_judged(attempt, "en")
    assert "32 bits" in finding.text() and repr(views.Verdict(attempt.checks, finding)).startswith("? f")
    assert "0 of 1" in repr(views.progress([attempt.checks], {"f": finding}, [], "en"))


def test_an_error_of_the_browser_is_not_judged_and_is_quoted():
    attempt = looked_at("raise OverflowError('Python int too large to convert to C long')", LARGE)
    assert "too large to convert" in not_judged(attempt, "en").text()


@pytest.mark.parametrize("body", ["return 7", "return 1 / 0", "return float(np.ones(2))", "return None"])
def test_a_wrong_answer_still_fails(body):
    attempt = looked_at(body, LARGE)
    assert not attempt.is_right and not_judged(attempt, "en") is None


def test_an_array_of_one_number_is_a_number_as_it_is_for_the_grader():
    assert looked_at("return float(np.ones((1, 1))) + int(np.ones(1))", 2).is_right


def test_a_forbidden_function_stays_forbidden():
    body = "return float(np.ones(1)) * np.average([1])"
    assert not looked_at(body, 1, forbidden=("numpy.average",)).is_right


def test_the_namespace_is_given_back_as_it_was():
    names = {"np": np, "total": np.sum, "float": "the student's own"}
    before = dict(names)
    with wide_integers([names, names]):
        assert eval("np.zeros(1, int).dtype == 'int64' and isinstance(total([1]).item(), int)", {**names})
    assert names == before

"""The search for a line, where it meets values that the answer itself never gave."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fenshu_student.cases.case import Case
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.matchers import Close, Judged
from fenshu_student.feedback.locating import find_clue
from fenshu_student.feedback.pairs import has_form_of
from fenshu_student.kernel.kernel_runner import KernelRunner
from fenshu_student.values.codec import carried
from sample_values import checks_expecting


def checks_of(reference):
    inputs = range(30, 38)
    cases = tuple(Case((x,), carried(reference(x))) for x in inputs)
    return replace(checks_expecting(*inputs), cases=cases)


@pytest.fixture
def line_in(tmp_path):
    def search(checks, *body):
        path, namespace = tmp_path / "answer.py", {"np": np, "pd": pd}
        path.write_text("\n    ".join(["def f(x):", *body]))
        exec(compile(path.read_text(), str(path), "exec"), namespace)
        runner = KernelRunner(namespace)
        run = runner.run(checks, range(len(checks.cases)), 60, 60)
        attempt = Attempt(checks).extended(dict(enumerate(run.observations)))
        assert attempt.wrong
        clue = find_clue(checks.finding(attempt, "en", {}, True), attempt, runner, (), final=True)
        return clue and clue.line.code

    return search


@pytest.mark.parametrize(
    ("result", "is_ordered"),
    [("pd.Series([y, 1], dtype=object)", True), ("[{'y': y}, {'y': 1}]", False), ("{y, 'y'}", True)],
)
def test_an_edit_may_give_an_integer_that_python_will_not_print(line_in, result, is_ordered):
    checks = checks_of(lambda x: eval(result, {"pd": pd, "y": 9 * (x * 200) + 1}))
    checks = replace(checks, matcher=Close(checks.tolerance, is_ordered))
    assert line_in(checks, "y = 9 * (x * 200) - 1", f"return {result}") == "y = 9 * (x * 200) - 1"


def test_a_table_with_text_for_numbers_takes_no_part_in_the_search_for_two_slips():
    want = carried(pd.DataFrame({"a": [1.5, 1.0], "b": [3, 2]}))
    assert has_form_of(carried(pd.DataFrame({"a": [0.5, 1.0], "b": [0, 2]})), want)
    assert not has_form_of(carried(pd.DataFrame({"a": [1.5, 1.0], "b": ["3", "2"]})), want)


def test_a_judge_may_raise_on_what_only_an_edit_or_a_diagnosis_gives(line_in):
    def is_the_next(answer, x):
        assert answer > 0
        return None if answer == x + 1 else "That is not the next number."

    checks = replace(checks_of(lambda x: x + 1), matcher=Judged(is_the_next))
    assert line_in(checks, "y = x - 1", "return y") == "y = x - 1"


def test_an_answer_that_cannot_be_edited_gets_no_line(line_in):
    assert line_in(checks_of(lambda x: x + 1), f"return x % 0x{'f' * 9000} - 1") is None

"""The warning for an answer that only just passes."""

from dataclasses import replace

import numpy as np

from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Returned
from fenshu_student.notebook.precision import has_few_digits
from fenshu_student.values.tolerance import Tolerance
from sample_values import checks_expecting

RIGHT = np.sqrt(np.arange(2.0, 12))


def is_warned(value, **changes):
    checks = replace(checks_expecting(RIGHT, RIGHT), **changes)
    attempt = Attempt(checks).extended(dict.fromkeys(range(2), Returned(value)))
    assert attempt.is_right
    return has_few_digits(attempt)


def test_errors_that_have_grown_are_warned_of_whatever_type_they_are_returned_in():
    cancelled = RIGHT.astype(np.float32) + np.float32(16) - np.float32(16)
    assert is_warned(cancelled) and is_warned(cancelled.tolist())


def test_one_rounding_to_float32_is_not():
    assert not is_warned(RIGHT.astype(np.float32))


def test_another_order_of_float64_steps_is_not():
    assert not is_warned(np.exp(np.log(RIGHT)))


def test_a_question_with_a_loose_tolerance_does_not_warn():
    assert not is_warned(RIGHT * (1 + 9e-7), tolerance=Tolerance(2e-5, 0))

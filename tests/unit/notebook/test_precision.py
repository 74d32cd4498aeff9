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


def test_float32_is_warned_of_whatever_type_it_is_returned_in():
    assert is_warned(RIGHT.astype(np.float32)) and is_warned(RIGHT.astype(np.float32).tolist())


def test_another_order_of_float64_steps_is_not():
    assert not is_warned(np.exp(np.log(RIGHT)))


def test_a_question_with_a_loose_tolerance_does_not_warn():
    assert not is_warned(RIGHT.astype(np.float32), tolerance=Tolerance(1e-4, 0))

"""The finding for a wrong value."""

import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Returned
from fenshu_student.feedback.explain import explain
from fenshu_student.values.compare import difference
from fenshu_student.values.tolerance import Tolerance
from sample_values import VALUES, checks_expecting


@given(VALUES, st.sampled_from([1.5, np.ones((2, 2)), (np.ones(2), 3.0), "circle", {"a": 1}]))
def test_any_value_gets_a_finding(value, want):
    checks = checks_expecting(want, want, want)
    attempt = Attempt(checks).extended(dict.fromkeys(range(3), Returned(value)))
    assert bool(attempt.wrong) == (difference(value, want, Tolerance()) is not None), (
        "the shortcut must agree"
    )
    if attempt.wrong:
        assert json.dumps(explain(checks, attempt, "zh-TW", {}).html()) and checks.behaviour(attempt)

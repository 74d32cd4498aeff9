"""The finding for a wrong value."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Returned
from fenshu_student.feedback.explain import explain
from fenshu_student.values.codec import carried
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


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (np.array([1j, 0.3]), np.array([2.5, 1 + 7j])),
        (pd.DataFrame({"a": [1.0, 2.0], "b": ["3", "4"]}), pd.DataFrame({"a": [1.0, 2.0], "b": [3, 4]})),
        ({16**9000, 1}, {2, 1}),
        ({(16**9000, 1): 1}, {(2, 1): 1}),
        (pd.Series([16**9000, 1], dtype=object), pd.Series([2, 1])),
    ],
    ids=["complex", "text for numbers", "huge member", "huge key", "huge cell"],
)
def test_a_rarer_kind_of_value_gets_a_finding(got, want):
    checks = checks_expecting(*[carried(want)] * 3)
    attempt = Attempt(checks).extended(dict.fromkeys(range(3), Returned(carried(got))))
    assert explain(checks, attempt, "en", {}).outcome == "wrong" and checks.behaviour(attempt)

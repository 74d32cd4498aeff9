"""The form that a variable's public check knows."""

import numpy as np
import pandas as pd
import pytest

from fenshu_student.questions.variable_form import Form
from fenshu_student.values import codec

THREE_LABELS = Form("a_list", 0, (3,))


@pytest.mark.parametrize(
    "value", [[1, 2, 3], ("a", "b", "c"), np.array(["a", "b", "c"]), pd.Series([1, 2, 3]), range(3)]
)
def test_any_sequence_of_the_fixed_length_fits(value):
    assert THREE_LABELS.fits(codec.carried(value))


@pytest.mark.parametrize(
    "value",
    [None, 3, True, "abc", b"abc", {1: 2}, {1}, [], [[1], [2], [3]], np.ones((3, 1)), pd.DataFrame(), print],
)
def test_any_other_value_is_told_what_was_asked(value):
    assert "should give a flat list or array of length 3" in THREE_LABELS.verdict(
        "m", codec.carried(value), True, "en"
    )

"""Copying arguments in each memory layout."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fenshu_student.values.show import value_code, value_text
from fenshu_student.values.walk import laid_out
from sample_values import VALUES


@given(VALUES, st.sampled_from(["C", "F", "strided"]))
def test_a_copy_is_the_same_in_any_layout_and_can_be_pasted(value, layout):
    (copy,) = laid_out([value], layout)
    assert repr(copy) == repr(value)
    pasted = eval(value_code(value, layout), {"np": np, "nan": np.nan, "inf": np.inf})
    assert value_text(pasted) == value_text(value)

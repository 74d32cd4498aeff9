"""Strategies for arbitrary values, and checks that expect given ones."""

from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from fenshu_student.cases.case import Case, CaseGroup
from fenshu_student.cases.matchers import Close
from fenshu_student.cases.observation import Returned
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.values import codec
from fenshu_student.values.tolerance import Tolerance

ARRAYS = arrays.arrays(
    st.sampled_from(["?", "u1", "i8", "f4", "f8"]), arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | ARRAYS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(max_size=1), inner, max_size=2)
    ),
    max_leaves=6,
)


def checks_expecting(*values):
    cases = tuple(Case((1,), value) for value in values)
    groups = (CaseGroup("public", "", 1, 0, len(cases)),)
    common = {"matcher": Close(Tolerance()), "tolerance": Tolerance(), "seconds": 1}
    return FunctionChecks(id="f", points=1, parameters=("x",), cases=cases, groups=groups, **common)


def is_right(got, want):
    return checks_expecting(want).is_right(0, Returned(codec.carried(got)))

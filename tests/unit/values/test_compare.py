"""Which values count as equal to the expected one."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from fenshu_student.values.compare import difference
from fenshu_student.values.tolerance import Tolerance
from sample_values import is_right


@given(arrays.arrays("f8", 3, elements=st.floats(-1e9, 1e9)), st.floats(-3e-6, 3e-6) | st.floats())
def test_the_quick_comparison_of_floats_agrees_with_the_full_one(want, error):
    with np.errstate(all="ignore"):
        got = want * (1 + error)
    for ours, theirs in (
        (got, want),
        (got.item(0), want.item(0)),
        ((got, got.item(1)), (want, want.item(1))),
    ):
        # Inside a dict, only the full comparison sees them.
        in_full = difference({0: ours}, {0: theirs}, Tolerance())
        assert (difference(ours, theirs, Tolerance()) is None) == (in_full is None)


@given(
    st.integers(-(10**400), 10**400),
    st.integers(-3, 3),
    st.sampled_from([lambda n: n, lambda n: [n, 0.5], lambda n: {"k": (n,)}]),
)
def test_integers_are_exact_at_any_size(want, slip, within):
    assert is_right(within(want + slip), within(want)) == (slip == 0)


@pytest.mark.parametrize(
    ("got", "want", "verdict"),
    [
        (np.array([2**62 + 1]), np.array([2**62]), False),
        (np.array([10**7 + 1]), np.array([10**7]), False),
        (np.array([2**62], dtype=np.uint64), [2**62], True),
        (float(3**40), 3**40, False),
        (float(2**70), 2**70, True),
        (6.999999999999999, 7, True),
        (7.01, 7, False),
        (Fraction(3**50), 3**50, True),
        (10**5000, 10**5000, True),
        (10**5000, 1.0, False),
        (10**7 + 1, 1e7, True),
        (1, True, True),
        ({2, 1}, {1, 2}, True),
        ([1, 2], {1, 2}, False),
        ({1, 2}, [1, 2], False),
    ],
    ids=lambda value: type(value).__name__,
)
def test_integers_in_other_types(got, want, verdict):
    assert is_right(got, want) == verdict


@given(st.floats(-1e9, 1e9), st.sampled_from([-1, 1]))
def test_the_tolerance_is_the_contracts(want, sign):
    allowed = 1e-9 + 1e-6 * abs(want)
    assert is_right(want + sign * 0.99 * allowed, want)
    assert not is_right(want + sign * 1.01 * allowed, want)


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (np.array(3), 3.0),
        (np.uint8(3), 3),
        (np.longdouble(3), 3),
        (Fraction(1, 2), 0.5),
        ([[1, 2], (3, np.float32(4))], np.array([[1.0, 2], [3, 4]])),
        ([np.ones(2), np.ones(2)], np.ones((2, 2))),
        ([[[1, 1]], [[2, 2]]], (np.ones((1, 2)), np.full((1, 2), 2))),
        (np.ones((2, 1, 2)), (np.ones((1, 2)), np.ones((1, 2)))),
        ([[[1.0]], [2.0]], (np.ones((1, 1)), np.array([2.0]))),
        (np.array([1, 2**70], dtype=object), np.array([1, 2.0**70])),
        (np.ones(2, dtype=">f8"), np.ones(2)),
        (np.ones(2, dtype=np.longdouble), np.ones(2)),
        (np.ones(2, dtype=complex), np.ones(2)),
        (np.str_("circle"), "circle"),
    ],
)
def test_equal_values_in_other_types_are_right(got, want):
    assert is_right(got, want)


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (np.nan, 1.0),
        ([3.0], 3.0),
        (1.0, np.ones(2)),
        (np.ones((1, 2)), np.ones(2)),
        ("3", 3),
        (None, 0),
        (3 + 1j, 3),
        (iter([1]), np.ones(1)),
        ("Circle", "circle"),
        ((np.ones(2),), (np.ones(2), np.ones(2))),
    ],
)
def test_other_values_are_wrong(got, want):
    assert not is_right(got, want)

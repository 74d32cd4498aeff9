"""What is said of arrays that are too large to show."""

from dataclasses import replace

import numpy as np
import pytest

from fenshu_student.values.compare import difference
from fenshu_student.values.mismatches import first_mismatch
from fenshu_student.values.tolerance import Tolerance
from sample_values import checks_expecting

RIGHT = np.arange(1.0, 1 + 262 * 11).reshape(262, 11)


def spoilt(index, change):
    array = RIGHT.copy()
    array[index] = change(array[index])
    return array


@pytest.mark.parametrize(
    ("got", "said"),
    [
        (
            spoilt(np.s_[:, 4], lambda x: 2 * x),
            "Columns that hold them, counting from 0: 4. Each of those is the right value × 2.",
        ),
        (
            spoilt(np.s_[5:9], lambda x: x - 1),
            "Rows that hold them, counting from 0: 5–8. Each of those is off by -1.",
        ),
        (spoilt(np.s_[:, [0, 2]], lambda x: 0), "0, 2. Each of those is 0 in yours."),
        (spoilt(np.s_[-1], lambda x: np.nan), "261. Each of those is NaN or infinite."),
        (spoilt(np.s_[0, 0], lambda x: 4).tolist(), "0. The largest gap is 3."),
        (RIGHT[::-1], "Values that differ: 2882 of 2882. The largest gap is 2.87e+03."),
    ],
)
def test_it_says_where_and_how(got, said):
    assert first_mismatch(got, RIGHT, Tolerance()).description("en").endswith(said)


def test_a_part_is_named_and_both_sides_show_the_same_block():
    got = 1.0, spoilt(np.s_[260:, 10], np.negative)
    checks = checks_expecting((1.0, RIGHT))
    assert dict(checks.details(0, got)) == {
        "expected": "(1, <shape (262, 11)>)\n[1][260:262, 10:11] = [[2871], [2882]]",
        "yours": "(1, <shape (262, 11)>)\n[1][260:262, 10:11] = [[-2871], [-2882]]",
    }
    assert "part [1]: 2 of 2882" in checks.notes_on_large(0, got, "en")[0]


@pytest.mark.parametrize("got", [None, "text", RIGHT.T, {"a": 1}, [[1], [2, 3]]])
def test_another_form_has_no_mismatch(got):
    assert difference(got, RIGHT, Tolerance()) and first_mismatch(got, RIGHT, Tolerance()) is None


def test_a_change_in_place_is_labelled_as_the_argument():
    checks = checks_expecting(RIGHT)
    assert checks.label_in_place("yours", "en") == ""
    assert replace(checks, in_place=(0,)).label_in_place("yours", "en") == "Your x after the call:"

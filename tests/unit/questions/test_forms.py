"""Reading a typed number or choice."""

import numpy as np
import pytest

from fenshu_student.questions.forms import Form


@pytest.mark.parametrize(
    ("form", "right", "accepted", "refused"),
    [
        (Form("ABC"), "B", ["B", "b ", "(b)", "B.", "Ｂ", ["b"]], ["A", "AB", "", 2, "ABC", "Z"]),
        (
            Form("ABCDE", several=True),
            "AD",
            ["AD", "d, a", "A and D", ("A", "D"), "A、D"],
            ["A", "ADE", "ABCDE"],
        ),
        (
            Form(),
            30730,
            [30730, 30730.0, "30730", " 30,730 ", (30, 730), "３０７３０", np.array(30730), "3.073e4"],
            [30731, "30,73", True, None, [30730, 1], "nan", 10**400],
        ),
        (Form(), 1440000, [(1, 440, 0), "1 440 000", 1.44e6], [(800, 600, 3)]),
        (Form(), 2**64 + 1, [2**64 + 1, "18,446,744,073,709,551,617"], [2**64, float(2**64)]),
        (Form(percent=True), 10, [10, "10%", "10 ％", 0.1], ["0.1%", 1, 100]),
        (Form(within=0.01), 0.775, [0.77, 0.78], [0.76]),
    ],
)
def test_short_answers_are_read_as_people_type_them(form, right, accepted, refused):
    assert [answer for answer in accepted if not form.accepts(answer, right)] == []
    assert [answer for answer in refused if form.accepts(answer, right)] == []


@pytest.mark.parametrize("answer", [(3, 14), (0, 5), (0, 125), (-1, 5), "0,125", "-0,500"])
def test_a_decimal_comma_is_not_read_as_thousands(answer):
    assert Form().read(answer) is None


def test_more_digits_than_python_converts_do_not_raise():
    assert not Form().accepts("9" * 5000, 9)

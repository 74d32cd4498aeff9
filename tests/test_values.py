"""The codec, the comparison and the reading of short answers."""

import json
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from fenshu.sandbox import wire
from fenshu.sandbox.parcel import Unpacked, pack
from fenshu.sandbox.process import Stopped
from fenshu_student import codec
from fenshu_student.calling import Answer, call, laid_out
from fenshu_student.checks import Case, FunctionChecks, Group
from fenshu_student.compare import Tolerance
from fenshu_student.feedback import explain
from fenshu_student.short_answers import Form

ARRAYS = arrays.arrays(
    st.sampled_from(["?", "u1", "i8", "f4", "f8"]), arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | st.text(max_size=3) | ARRAYS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(max_size=1), inner, max_size=2)
    ),
    max_leaves=6,
)
NODES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=2),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["t", "d", "o", "<f8", "|u1", "|O"]), inner, max_size=2)
    ),
)


def checks_expecting(*values):
    cases = tuple(Case((1,), value) for value in values)
    return FunctionChecks("f", 1, ("x",), cases, (Group("public", "", 1, 0, len(cases)),), Tolerance(), 1)


def is_right(got, want):
    return not checks_expecting(want).wrong_cases({0: Answer(codec.loads(codec.dumps(got)))})


@given(
    st.lists(ARRAYS | st.lists(st.tuples(ARRAYS, st.integers()), max_size=2), max_size=3),
    st.sampled_from(["C", "F", "strided", "F C"]),
)
def test_arguments_reach_a_worker_with_their_layout(arguments, layout):
    parcel = pack([Case(tuple(arguments), None, layout)])
    cases = Unpacked(parcel.outline, bytearray(parcel.numbers))
    assert repr(cases.calls) == repr([tuple(arguments)])
    for got, want in zip(cases.calls[0], laid_out(arguments, layout)):
        assert getattr(got, "strides", 0) == getattr(want, "strides", 0)
    assert cases.is_unchanged()


@pytest.mark.parametrize(
    "change",
    [
        "a[0, 0] = 2",
        "a.shape = 6,",
        "rows.pop()",
        "rows.reverse()",
        "rows[0][0][:] = 0",
        "table['k'] = 2",
        "table.clear()",
    ],
)
@pytest.mark.parametrize("layout", ["C", "strided"])
def test_every_change_to_an_argument_is_seen(change, layout):
    parcel = pack([Case((np.ones((2, 3)), [(np.ones(2), 1), (np.ones(2), 2)], {"k": 1}), None, layout)])
    cases = Unpacked(parcel.outline, bytearray(parcel.numbers))
    change_them = lambda a, rows, table: exec(change)  # noqa: E731
    assert call(change_them, cases.calls[0], str).changed
    assert not cases.is_unchanged()


@given(VALUES)
def test_values_survive_the_trip(value):
    assert repr(codec.loads(codec.dumps(value))) == repr(value)


@given(
    st.binary()
    | st.builds(lambda node, blob: codec.Encoder().finish(node) + blob, NODES, st.binary(max_size=64))
)
def test_any_bytes_give_a_value_or_a_refusal(data):
    with suppress(codec.DecodeError):
        is_right(codec.loads(data), np.zeros(2))
    for read in (wire.answers, wire.loaded):
        with suppress(Stopped):
            read(data)


@pytest.mark.parametrize(
    "header",
    [
        pytest.param("[" * 100_000 + "]" * 100_000, id="deep"),
        '{"<f8":[-2]}',
        '{"<f8":[3]}',
        '{"|O":[1]}',
        '{"<f8":[0,9999999999]}',
        "9" * 5000,
    ],
)
def test_hostile_headers_are_refused(header):
    with pytest.raises(codec.DecodeError):
        codec.loads(len(header).to_bytes(4, "little") + header.encode() + bytes(16))


@given(VALUES, st.sampled_from([1.5, np.ones((2, 2)), (np.ones(2), 3.0), "circle", {"a": 1}]))
def test_any_value_gets_a_finding(value, want):
    checks = checks_expecting(want, want, want)
    answers = dict.fromkeys(range(3), Answer(value))
    wrong = checks.wrong_cases(answers)
    assert bool(wrong) == (checks.objection(0, value) is not None), "the bulk comparison must agree"
    if wrong:
        assert json.dumps(explain(checks, answers, wrong, "zh-TW", {}).html()) and checks.trace(
            0, Answer(value)
        )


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
        (Form(percent=True), 10, [10, "10%", "10 ％", 0.1], ["0.1%", 1, 100]),
        (Form(within=0.01), 0.775, [0.77, 0.78], [0.76]),
    ],
)
def test_short_answers_are_read_as_people_type_them(form, right, accepted, refused):
    assert [answer for answer in accepted if not form.accepts(answer, right)] == []
    assert [answer for answer in refused if form.accepts(answer, right)] == []

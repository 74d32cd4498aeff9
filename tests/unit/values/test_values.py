"""The codec, the comparison and the reading of short answers."""

import json
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from fenshu_student.cases.case import Case, CaseGroup
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.matchers import Close
from fenshu_student.cases.observation import Returned
from fenshu_student.cases.packing import pack_cases, unpack_in_worker
from fenshu_student.cases.task import Task
from fenshu_student.feedback.explain import explain
from fenshu_student.kernel.calling import observing
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.questions.forms import Form
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.replay import wire
from fenshu_student.replay.process import Lost
from fenshu_student.values import codec
from fenshu_student.values.compare import difference
from fenshu_student.values.show import value_code, value_text
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.walk import fingerprint, laid_out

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
NODES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=2),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["t", "d", "o", "<f8", "|u1", "|O", "i", "floats", "set"]), inner, max_size=2
        )
    ),
)


def framed(header):
    return len(header).to_bytes(4, "little") + header.encode()


def checks_expecting(*values):
    cases = tuple(Case((1,), value) for value in values)
    groups = (CaseGroup("public", "", 1, 0, len(cases)),)
    common = {"matcher": Close(Tolerance()), "tolerance": Tolerance(), "seconds": 1}
    return FunctionChecks(id="f", points=1, parameters=("x",), cases=cases, groups=groups, **common)


def is_right(got, want):
    return checks_expecting(want).is_right(0, Returned(codec.carried(got)))


@given(VALUES, st.sampled_from(["C", "F", "strided"]))
def test_a_copy_is_the_same_in_any_layout_and_can_be_pasted(value, layout):
    (copy,) = laid_out([value], layout)
    assert repr(copy) == repr(value)
    pasted = eval(value_code(value, layout), {"np": np, "nan": np.nan, "inf": np.inf})
    assert value_text(pasted) == value_text(value)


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
    arguments = np.ones((2, 3)), [(np.ones(2), 1), (np.ones(2), 2)], {"k": 1}
    before, namespace = fingerprint(arguments), {"f": lambda a, rows, table: exec(change)}
    with observing(Task("f", "function", 9), namespace, OwnCode(), {}) as observe:
        assert observe(arguments, layout, None, False, None).changed
    assert fingerprint(arguments) == before


def test_an_empty_array_shows_its_shape_as_numpy_does():
    assert [value_text(np.empty(shape)) for shape in (0, (2, 0))] == ["[]", "array([], shape=(2, 0))"]


@given(VALUES)
def test_values_survive_the_trip(value):
    assert repr(codec.loads(codec.dumps(value))) == repr(value)


@given(VALUES)
def test_a_worker_gets_the_arguments_as_they_are_and_nothing_of_what_is_expected(value):
    packed = pack_cases([Case(codec.carried((value,)), "the secret")])
    ((arguments, *_),) = unpack_in_worker(packed)
    assert repr(arguments) == repr((value,)) and b"secret" not in packed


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
    st.binary() | st.builds(lambda node, blob: framed(json.dumps(node)) + blob, NODES, st.binary(max_size=64))
)
def test_any_bytes_give_a_value_or_a_refusal(data):
    with suppress(codec.DecodeError):
        is_right(codec.loads(data), np.zeros(2))
    for read in (wire.raised, wire.measures):
        with suppress(Lost):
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
        codec.loads(framed(header) + bytes(16))


@given(VALUES, st.sampled_from([1.5, np.ones((2, 2)), (np.ones(2), 3.0), "circle", {"a": 1}]))
def test_any_value_gets_a_finding(value, want):
    checks = checks_expecting(want, want, want)
    attempt = Attempt(checks).extended(dict.fromkeys(range(3), Returned(value)))
    assert bool(attempt.wrong) == (difference(value, want, Tolerance()) is not None), (
        "the shortcut must agree"
    )
    if attempt.wrong:
        assert json.dumps(explain(checks, attempt, "zh-TW", {}).html()) and checks.behaviour(attempt)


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

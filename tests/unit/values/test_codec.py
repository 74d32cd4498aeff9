"""Values as bytes, and bytes that are no value."""

import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fenshu_student.replay import wire
from fenshu_student.replay.process import Lost
from fenshu_student.values import codec
from sample_values import VALUES, is_right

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


@given(VALUES)
def test_values_survive_the_trip(value):
    assert repr(codec.loads(codec.dumps(value))) == repr(value)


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

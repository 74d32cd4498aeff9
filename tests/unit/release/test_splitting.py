"""Which comparisons leave the worker, and that they give the verdict of the test as it was written."""

import ast
from fractions import Fraction

import numpy as np
import pytest

from fenshu.release.tested.splitting import split
from fenshu_student.kernel.written_tests import run_test
from fenshu_student.questions.comparing import holds
from fenshu_student.values import codec

NOTEBOOK = [
    ast.parse(
        "import math\nfrom numpy.testing import assert_allclose as close\ndef f(x): return 2 * x\ngiven = 3"
    )
]
ANSWERS = [
    lambda x: 2 * x,
    lambda x: 2 * x + 1e-9,
    lambda x: np.float32(2) * x,
    lambda x: [2 * x],
    lambda x: x,
    lambda x: None,
    lambda x: np.nan,
]


def namespace(f):
    names = {"np": np}
    exec(compile(NOTEBOOK[0], "", "exec"), names)
    return names | {"f": f}


def passes(run):
    try:
        return run() is not False
    except Exception:
        return False


@pytest.mark.parametrize(
    "test",
    [
        "assert f(21) == 42, 'no'",
        "assert 41 < f(21) <= 42",
        "assert f(21) in (42, 43)",
        "assert abs(f(21) - 42) / 42 < 1e-6",
        "assert math.isclose(f(21), 42, rel_tol=1e-12)",
        "want = 42\nclose(f(21), want, err_msg='no')",
        "assert (f(np.array([21.0, 1])) == [42, 2]).all()",
        "assert np.linalg.norm(f(np.array([21.0])) - np.array([42])) < 1e-6",
        "def test_f():\n    np.testing.assert_almost_equal(f(21), 42, 3)\ntest_f()",
        "for n in range(3):\n    assert f(n) == 2 * n",
    ],
)
def test_a_split_test_gives_the_same_verdicts(test):
    parts = split(test, None, NOTEBOOK, True, None)
    assert not parts.is_weaker and "42" not in parts.source
    recorded = codec.carried(run_test(namespace(ANSWERS[0]), parts.recording, False, False, 0))[0]

    def outside(f):
        notes = codec.carried(run_test(namespace(f), parts.source, False, False, 0))[0]
        return all(
            holds(parts.comparisons[at][1], note[1], want)
            for note, (at, _, want) in zip(notes, recorded, strict=True)
        )

    verdicts = [passes(lambda f=f: outside(f)) for f in ANSWERS]
    assert verdicts == [passes(lambda f=f: exec(test, namespace(f))) for f in ANSWERS]
    assert True in verdicts and False in verdicts


@pytest.mark.parametrize(
    "test",
    [
        "assert isinstance(f(1), int)",
        "assert f(given) == 2 * given",
        "x = np.random.rand()\nassert np.isclose(f(x), 2 * x, atol=1e-9)",
        "for n in f([1]):\n    assert f(n) == 2",
        "want = 1\nif f(1):\n    want = 2\nassert f(1) == want",
        "seen = []\nseen.append(f(1))\nassert f(1) == seen[0]",
        "try:\n    f(None)\nexcept TypeError:\n    pass\nelse:\n    raise AssertionError",
    ],
)
def test_what_has_no_fixed_expected_value_stays_inside_and_is_weaker(test):
    parts = split(test, None, NOTEBOOK, True, None)
    assert parts.is_weaker and parts.source == test


def test_a_value_that_only_acts_as_a_number_arrives_as_one():
    parts = split("assert f(21) == 42", None, NOTEBOOK, True, None)
    ((_, got, _),) = codec.carried(
        run_test(namespace(lambda x: Fraction(2) * x), parts.source, False, False, 0)
    )[0]
    assert got == [42]


def test_values_cannot_be_broadcast_into_a_huge_array():
    column, row = np.zeros((6000, 1)), np.zeros(6000)
    assert holds("assert numpy.allclose(got[0], want[0])", [row], [row])
    assert not holds("assert numpy.allclose(got[0], want[0])", [column], [row])

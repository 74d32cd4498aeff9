"""One run of `verify` reports each independent error once, and nothing that only follows from one."""

import re

import pytest

from authoring import refusal

REFERENCE = '''import numpy as np
SCALE = 1 / 0
TWICE = 2 * SCALE

def scaled(x):
    """Scaled."""
    return TWICE * x

def bare(x):
    return x

def misdeclared(x):
    """Twice x."""
    return 2 * x

def raising(x):
    """Raises."""
    return x.nothing

def calling(x):
    """Calls."""
    return raising(x)

def doubled(x):
    """Twice x."""
    return misdeclared(x)

first = missing + 1

second = first + 1

third = np.random.rand()
'''
CHECKS = """from fenshu.course import *
VECTOR = {"x": Array("N")}
scaled = Question(inputs=VECTOR)
bare = Question(inputs=VECTOR)
misdeclared = Question(inptus=VECTOR)
raising = Question(inputs=VECTOR)
calling = Question(inputs=VECTOR)
doubled = Question(inputs=VECTOR)
first = Value()
second = Value()
third = Value()
BAD = Array("N", kind=3)
why = Written(points=BAD)
"""
ALTERNATIVES = """from fenshu.course import alternative

@alternative(of="doubled")
def tripled(x):
    return 3 * x
"""


def places(said):
    return sorted(re.findall(r"(\w+)\.(?:py|en\.md):(\d+): ", said))


def test_errors_of_every_stage_come_together(tmp_path):
    said = refusal(tmp_path, REFERENCE, CHECKS, ["grader.ready('dubled')"], alternatives=ALTERNATIVES)
    reference = [("reference", str(line)) for line in (2, 9, 18, 28, 32)]
    assert places(said) == sorted(
        [("alternatives", "3"), ("checks", "5"), ("checks", "12"), ("lesson", "4"), *reference]
    )


@pytest.mark.parametrize(
    ("reference", "checks", "expected"),
    [
        (
            "def f(:",
            "from fenshu.course import *\nfrom reference import f as g\nf = Value(pints=g)\nh = Value(pints=1)",
            ["checks", "reference"],
        ),
        ("f = 1\n\ng = 2", "from fenshu.course import *\nf = Value(\ng = Value()", ["checks"]),
        ("f = 1\n\ng = 2", "from fenshu.corse import *\nf = Value()\ng = Value()", ["checks"]),
        (
            "f = 1\n\ng = 2",
            "from fenshu.course import *\nf = Value(a=1)\ng = Value(b=1)",
            ["checks", "checks"],
        ),
    ],
)
def test_a_file_that_does_not_load_causes_no_other_error(tmp_path, reference, checks, expected):
    assert [file for file, _ in places(refusal(tmp_path, reference, checks))] == expected


def test_a_name_that_only_checks_py_misspells_is_reported_once(tmp_path):
    reference = 'def doubled(x):\n    """Twice x."""\n    return 2 * x'
    checks = 'from fenshu.course import *\ndubled  = Question(inputs={"x": Array("N")})'
    said = refusal(tmp_path, reference, checks, ["?doubled"], alternatives=ALTERNATIVES)
    assert places(said) == [("lesson", "3")]

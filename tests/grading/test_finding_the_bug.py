"""Feedback and partial marks in a lab whose author wrote one mistake. The answers are synthetic."""

import json

import nbformat
import pytest

from authoring import filled_in, grading, released
from kernels import run_all, shown, unzip_handout
from running import ROOT

REFERENCE = '''
import numpy as np

def place(x, seq):
    """How many items of the sorted list are below x."""
    return sum(item < x for item in seq)

def centred(X):
    """Each row less its mean."""
    return X - X.mean(axis=1, keepdims=True)

def has_twin(items):
    """Whether an item occurs twice."""
    return len(set(items)) != len(items)

def evens(items):
    """The even items, in order. The list may be changed."""
    return [item for item in items if item % 2 == 0]

def flat(X):
    """The rows, end to end."""
    return X.reshape(-1)

def nearest(X):
    """The first row that is nearest to the origin."""
    return np.sqrt((X**2).sum(axis=1)).argmin()

def root(x, tol):
    """The square root, to within tol."""
    return x**0.5
'''
CHECKS = """
from fenshu.course import *

def sorted_items(rng, size):
    return int(rng.integers(-12, 13)), sorted(rng.integers(-10, 11, rng.integers(0, size + 1)).tolist())

place = Question(points=10, inputs=sorted_items)
centred = Question(points=10, inputs={"X": Array("N D")})
has_twin = Question(points=10, inputs=lambda rng, size: (rng.integers(0, 300, size).tolist(),))
evens = Question(points=10, inputs={"items": List(Scalar(-99, 99, int))})
flat = Question(inputs={"X": Array("N D")})
nearest = Question(inputs={"X": Array("N D", -9, 9, int)})
root = Question(inputs={"x": Scalar(1, 9), "tol": Scalar(1e-12, 1e-9)})
"""
MISTAKES = """
from fenshu.course import mistake

odds = mistake(of="evens", change=("== 0", "== 1"), hint="Those are the odd ones.")
"""
PLACE = """def place(x, seq):
    at = 0
    while at < len(seq) and seq[at] < x:
        at += 1
    return at"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return released(tmp_path_factory.mktemp("lab"), REFERENCE, CHECKS, mistakes=MISTAKES)


@pytest.fixture(scope="module")
def mark(lab):
    with grading(lab) as grade:
        yield lambda source: grade(**{(name := source.split("def ")[-1].split("(")[0]): source})[name]


@pytest.mark.parametrize(
    ("source", "line", "name"),
    [
        (PLACE.replace("< x", "<= x"), 3, "boundary"),
        (PLACE.replace("at = 0", "at = 1"), 2, None),
        (PLACE.replace("at += 1", "at += 0"), 4, None),
        (PLACE.replace("at += 1", "pass"), 3, None),
        (PLACE.replace("return at", "print(at)"), 5, "no_return"),
        (
            "def place(x, seq):\n    for at, item in enumerate(seq):\n        if x <= item:\n            return at\n    'The docstring.'",
            2,
            "no_return",
        ),
        (
            "def place(x, seq):\n    n = len(seq)\n    while seq and seq[-1] >= x:\n        seq.pop()\n    return len(seq)",
            4,
            "changed_argument",
        ),
        (
            "def means(X):\n    return X.mean(axis=0, keepdims=True)\ndef centred(X):\n    return X - means(X)",
            2,
            "wrong_axis",
        ),
        ("def centred(X):\n    means = np.mean(X, axis=1)\n    return X - means", 2, "lost_keepdims"),
        ("def centred(X):\n    m = X.sum(axis=1)[:, None]\n    return X - m", 2, "sum_or_mean"),
    ],
)
def test_the_public_check_points_at_the_line(mark, source, line, name):
    public = mark(source).public
    assert public.line == source.split("\n")[line - 1].strip() and f"line {line}:" in public.details[-1].code
    assert name in (None, public.mistake), public.text()


def test_the_fix_is_never_shown_and_the_feedback_repeats(mark):
    source = PLACE.replace("< x", "<= x")
    text = mark(source).finding.text()
    assert "seq[at] < x" not in text and text == mark(source).finding.text()


def test_a_slip_is_named_from_the_reference_where_no_edit_mends_it(mark):
    assert (
        mark("def centred(X):\n    return X - np.einsum('ij->i', X)[:, None]").public.mistake == "sum_or_mean"
    )


def test_a_mistake_may_be_one_change_to_the_reference(mark):
    assert mark("def evens(items):\n    return [i for i in items if i & 1]").finding.mistake == "odds"


def test_what_the_docstring_allows_costs_nothing(mark):
    assert (
        mark("def evens(items):\n    items[:] = [i for i in items if i % 2 == 0]\n    return items").score
        == 10
    )


def test_a_slip_in_one_corner_is_told_in_public_and_keeps_most_marks(mark):
    marked = mark("def place(x, seq):\n    return 0 if x <= seq[0] else sum(i < x for i in seq)")
    assert "only when `seq` is empty" in marked.public.text() and 6 <= marked.score < 10
    assert round(sum(group.points for group in marked.groups)) == 10


def test_a_bug_in_the_meeting_of_two_corners_is_caught_in_public(mark):
    assert (
        mark("def place(x, seq):\n    return 1 if seq == [x] else sum(i < x for i in seq)").public.outcome
        == "wrong"
    )


@pytest.mark.parametrize(
    "source",
    [
        "def centred(X):\n    return X - X.mean(axis=1, keepdims=True) * (X.shape[0] == X.shape[1] or X.size > 99 or 1 in X.shape)",
        "def has_twin(items):\n    return False",
    ],
)
def test_an_answer_that_is_wrong_on_most_ordinary_inputs_keeps_a_quarter_at_most(mark, source):
    assert mark(source).score <= 2.5


def test_values_appear_as_python_shows_them(mark):
    for source in (
        "def evens(items):\n    return items[:1]",
        "def evens(items):\n    return ()",
        "def has_twin(items):\n    return []",
    ):
        assert "shape" not in mark(source).finding.text()
    assert "Yours: False" in mark("def has_twin(items):\n    return False").finding.text()


def test_an_edit_that_doubles_a_list_for_ever_does_no_harm(mark):
    source = "def evens(items):\n    out = [0]\n    for i in range(60):\n        out = out + []\n        out += items[i:i + 1]\n    return out"
    assert mark(source).finding.outcome == "wrong"


def test_the_notebook_points_at_the_line_too_and_leaves_the_function_as_it_was(lab, tmp_path):
    unzip_handout(lab / "lab-en.zip", tmp_path)
    path = tmp_path / "lab.ipynb"
    path.write_bytes(
        filled_in(
            json.loads(path.read_bytes()),
            place=PLACE.replace("< x", "<= x"),
            flat="place(1, [1])",
            root="def root(x, tol):\n    return x**0.5 * (1 + 5e-7)",
        )
    )
    document = nbformat.read(path, 4)
    document.cells = [*document.cells[:-2], nbformat.v4.new_code_cell("grader.summary()")]
    run_all(document, tmp_path)
    said = shown(document, 'grader.check("place")')
    assert "line 3: while" in said and "boundary" not in said
    assert shown(document, "place(1, [1])").strip() == "1"
    assert "may lose marks on hidden cases: `root`" in shown(document, "grader.summary()")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (
            "def centred(X):\n    m = X.sum(0, keepdims=True)\n    return X - m / np.ones_like(X).sum(0, keepdims=True)",
            "wrong_axis",
        ),
        ("def centred(X):\n    s, n = X.sum(1)[:, None], X.shape[1]\n    return (X - s) / n", "brackets"),
        (
            "def centred(X):\n    if X.shape[0] == 2:\n        return X\n    return X - X.mean(1)[:, None]",
            "needless_condition",
        ),
        (
            "def centred(X):\n    return np.fmax(np.apply_along_axis(lambda r: r - r.mean(), 1, X), X - X)",
            "off_by_function",
        ),
        ("def place(x, seq):\n    return len(set(seq))", "unused_argument"),
        ("def centred(X):\n    return np.zeros(X.shape)", "only_zeros"),
        ("def flat(X):\n    return np.atleast_3d(np.cosh(X))", "wrong_shape"),
        ("def root(x, tol):\n    return np.exp(x)", "too_high"),
        ("def flat(X):\n    return np.array(sorted(X.flat))", "misplaced"),
        ("def flat(X):\n    return np.delete(X, X.size - X.ndim // X.ndim)", "cut_short"),
        ("def flat(X):\n    return np.pad(X.ravel(), X.ndim)", "too_long"),
    ],
)
def test_a_fault_is_named_for_what_it_is(mark, source, name):
    assert mark(source).finding.mistake == name, mark(source).finding.text()


def test_a_count_that_is_one_too_low_has_lost_no_fraction(mark):
    source = "def place(x, seq):\n    return max(sum(map(x.__gt__, seq)) - len('a'), 0)"
    assert mark(source).finding.mistake != "truncated"


def test_a_fault_that_needs_much_data_is_seen_in_public(mark):
    public = mark("def flat(X):\n    return X.ravel()[:200]").public
    assert public.outcome == "wrong" and len(public.details[0].code) <= 3000


def test_an_unused_tolerance_is_not_given_as_the_fault(mark):
    finding = mark("def root(x, tol):\n    return np.exp(x)").public
    assert finding.outcome == "wrong" and not finding.line


@pytest.mark.parametrize(
    "decorator",
    ["from functools import cache\n@cache", "def passing(f):\n    return lambda *a: f(*a)\n@passing"],
)
def test_a_decorated_function_is_shown_its_line_too(mark, decorator):
    helper = f"{decorator}\ndef is_below(item, x):\n    return item <= x\n"
    result = mark(helper + "def place(x, seq):\n    return sum(is_below(item, x) for item in seq)")
    assert result.public.line == "return item <= x"


def test_a_call_that_fails_only_after_others_is_told_so(mark):
    source = "known = {}\ndef place(x, seq):\n    return known.setdefault(x, sum(item < x for item in seq))"
    assert mark(source).public.mistake == "right_alone"


def test_the_readme_shows_this_lab_and_its_feedback(mark):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    reference, checks = (
        block.split("```")[0].split("\n", 1)[1] for block in readme.split("```python\n")[1:3]
    )
    assert reference in REFERENCE and checks.split("\n\n")[1] in CHECKS
    said = mark("def centred(X):\n    means = X.mean(axis=1)\n    return X - means").public.text()
    assert said.startswith(readme.split("```text\n")[1].split("```")[0])


def test_a_failed_search_costs_a_line_and_never_a_mark(mark):
    """Python refuses to write out the huge integer, so no edit of that answer can be listed."""
    slip = PLACE.replace("< x", "<= x")
    usual, huge = (mark(slip.replace("at = 0", f"at = 0 * 0x{'f' * digits}")) for digits in (1, 9000))
    assert usual.finding.line and not huge.finding.line
    assert 0 < huge.score == usual.score < 10
    assert mark(PLACE.replace("at = 0", f"at = 0 * 0x{'f' * 9000}")).score == 10

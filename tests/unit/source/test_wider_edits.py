"""The edits that only name a slip or find its line, and the lines that a part of a result comes from."""

import ast

import pytest

from fenshu_student.source.flow import sources_of_parts
from fenshu_student.source.wider_edits import wider_edits_of


def versions(source):
    function = ast.parse(source).body[0]
    for edit in list(wider_edits_of(function, is_answer=True)):
        with edit.slot.holding(edit.change.new):
            yield ast.unparse(function)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("a[b[-k:]]", "a[b[:k]]"),
        ("a / (np.sqrt(b) + k)", "a / np.sqrt(b + k)"),
        ("a / np.sqrt(b + k)", "a / (np.sqrt(b) + k)"),
        ("max(set(a), key=a.count)", "max(sorted(set(a)), key=a.count)"),
        ("np.zeros((1, k))", "np.zeros((k,))"),
        ("a, b, k", "(k, a, b)"),
        ("*a, np.sqrt(*b), a @ b", "(*a, np.sqrt(*b), a @ b / len(a))"),
    ],
)
def test_an_edit_mends_the_slip_on_its_own_line(wrong, right):
    start = "def f(a, b, k):\n    return "
    assert start + right in list(versions(start + wrong))


def test_a_part_comes_from_its_own_lines_and_helpers():
    source = "def f(x):\n    a = x + 1\n    b = g(x)\n    return a, b\ndef g(x):\n    return 2 * x"
    answer, helper = ast.parse(source).body
    first, second = sources_of_parts(answer, [helper])
    assert first[answer] & {2, 3} == {2} and helper not in first
    assert second[answer] & {2, 3} == {3} and 6 in second[helper]

"""The one table of edits, as the search for a faulty line and the mutants of `verify` each see it."""

import ast

import pytest

from fenshu_student.source.edits import edits_of, mutations_of, unused_parameters


def searched(body):
    """Gives the kind of each edit of a function, by the body that it leaves."""
    function = ast.parse(f"def f(X, n):\n    {body}").body[0]
    original, found = ast.dump(function), {}
    for edit in list(edits_of(function)):
        with edit.slot.holding(edit.change.new):
            compile(ast.Module([function], []), "", "exec")
            found.setdefault("\n".join(map(ast.unparse, function.body)), edit.change.kind)
    assert ast.dump(function) == original
    return found


def mutants(code):
    node = ast.parse(code).body[0]
    changes = mutations_of(node.value if isinstance(node, ast.Expr) else node, {"np", "special"})
    return {ast.unparse(ast.parse(change.new)) for change in changes}


@pytest.mark.parametrize(
    ("wrong", "right", "kind"),
    [
        ("return X.sum(axis=0)", "return X.sum(axis=1)", "wrong_axis"),
        ("return X.sum(0) / X.max(0)", "return X.sum(1) / X.max(1)", "wrong_axis"),
        ("return X.sum(axis=1)", "return X.sum(axis=1, keepdims=True)", "lost_keepdims"),
        ("return np.sum(X)", "return np.mean(X)", "sum_or_mean"),
        ("return X // n", "return X / n", "whole_division"),
        ("return X < n", "return X <= n", "boundary"),
        ("return X - n / 2", "return (X - n) / 2", "brackets"),
        ("return range(n)", "return range(1, n)", "off_by_one"),
        ("X -= n", "X += n", "sign"),
        ("print(X)", "return X", "no_return"),
        ("for x in X:\n        n = x", "for x in X:\n    n += x", "overwritten"),
        ("for x in X:\n        n += x\n        return n", "for x in X:\n    n += x\nreturn n", "indentation"),
    ],
)
def test_the_search_mends_a_usual_slip_and_names_it(wrong, right, kind):
    assert searched(wrong)[right] == kind


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a * b", {"a / b", "a + b"}),
        ("a += b", {"a -= b"}),
        ("a & b", {"a | b"}),
        ("a and b", {"a or b"}),
        ("a < b < c", {"a <= b < c", "a > b < c"}),
        ("a in b", set()),
        ("2", {"3"}),
        ("1e-9", {"1.000000001"}),
        ("-1", {"0"}),
        ("-a", {"a"}),
        ("a.T", {"a"}),
        ("np.max", {"np.min"}),
        ("sum", set()),
        ("a.clip(0, max=1)", {"a.clip(0)", "a"}),
        ("special.expit(a)", {"a"}),
        ("float(a)", set()),
    ],
)
def test_the_mutants_stay_those_that_courses_have_excused(code, expected):
    assert mutants(code) == expected


def test_the_search_leaves_out_what_is_only_a_mutant():
    assert "return X | n" not in searched("return X & n")


def test_a_parameter_that_is_never_mentioned_is_unused():
    assert unused_parameters(ast.parse("def f(self, X, rate):\n    return X").body[0]) == ["rate"]

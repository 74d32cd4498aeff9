"""Which names a piece of code binds and reads."""

import ast

import pytest

from fenshu_student.source import names


def statement(code):
    return ast.parse(code).body[0]


@pytest.mark.parametrize(
    ("code", "assigned", "only_bound"),
    [
        ("a, (b, *c) = d", "a b c", ""),
        ("for i in rows:\n    total += i", "i total", ""),
        ("def f(x):\n    y = x", "f", ""),
        ("squares = [x * x for x in xs]", "squares", ""),
        ("import os.path, numpy as np", "", "os np"),
        ("from math import *", "", "*"),
        ("table[0] = model.rate = 1", "", "table model"),
        ("seen.append(x)", "", "seen"),
        ("table.dropna(inplace=True)", "", "table"),
        ("table.dropna()", "", ""),
    ],
)
def test_what_a_statement_binds(code, assigned, only_bound):
    assert names.assigned_names(statement(code)) == {*assigned.split()}
    assert names.bound_names(statement(code)) == {*assigned.split(), *only_bound.split()}


@pytest.mark.parametrize(
    ("code", "read"),
    [
        ("y = x.mean()", "x"),
        ("total += step", "total step"),
        ("size: int = 3", "int"),
        ("X = [X[i] for i in order]", "X order"),
        ("y = [x for x in xs] + [x]", "xs x"),
        ("def f(x, k=K):\n    y = g(x)\n    return lambda z: y + z + w", "K g w"),
        ("if done:\n    break", "done"),
        ("y = await fetch()", "fetch"),
    ],
)
def test_what_a_statement_reads(code, read):
    assert names.names_read(statement(code)) == {*read.split()}


def test_an_expression_reads_names_too():
    assert names.names_read(statement("lambda x: x * rate").value) == {"rate"}


@pytest.mark.parametrize(
    ("code", "read"),
    [
        ("@cached\ndef f(x=START):\n    return later(x)", {"cached", "START"}),
        ("class A(Base):\n    k = K\n    def f(self, n=N):\n        return later", {"Base", "K", "N"}),
        ("class A:\n    sizes = tuple(K for _ in rows)", {"tuple", "K", "rows"}),
    ],
)
def test_a_definition_reads_no_body_of_a_function_at_once(code, read):
    assert names.read_on_definition(code) == read


def test_imports_are_given_by_their_full_names():
    tree = ast.parse("import a.b, c.d as e\ndef f():\n    from g.h import i as j")
    assert names.imported_names(tree) == {"a": "a", "e": "c.d", "j": "g.h.i"}


def test_parameters_come_before_variables():
    function = statement("def f(x, y):\n    z = x + other\n    x = lambda w: z")
    assert names.local_names(function) == ["x", "y", "w", "z"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("pass", True),
        ("...", True),
        ("raise NotImplementedError", True),
        ("return x", False),
        ("return 0", False),
    ],
)
def test_a_skeleton_does_nothing(body, expected):
    code = names.with_nested(names.compiled(statement(f"def f(x):\n    {body}")))[1]
    assert names.is_skeleton(code) is expected


@pytest.mark.parametrize("form", ["{}", "({}, 1)", "1 in {{{}, 2}}"])
def test_an_integer_that_python_will_not_print_is_read_like_any_other(form):
    huge = form.format("0x" + "f" * 9000)
    assert names.names_read(statement(f"x = f({huge})")) == {"f"}
    assert not names.is_skeleton(names.with_nested(names.compiled(statement(f"def f(): return {huge}")))[1])

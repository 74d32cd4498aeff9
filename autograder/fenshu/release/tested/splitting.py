"""Splits a test in two: the worker computes the values, and the grader compares them."""

import ast
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from fenshu.course.tested import as_python
from fenshu.release.tested.dependence import Dependence
from fenshu_student.questions.tested import NOTE

_FUNCTIONS = re.compile(
    r"abs|math\.(isclose|fabs)|numpy\.(allclose|isclose|array_equal|abs|absolute|fabs|all|any|a?max|linalg\.norm)"
)
_NUMPY_ASSERTIONS = re.compile(
    r"numpy\.testing\.assert_(allclose|(array_)?(almost_)?equal|approx_equal|array_less)"
)
_NOSE_ASSERTIONS = {
    "nose.tools.assert_equal": "case.assertEqual",
    "nose.tools.eq_": "case.assertEqual",
    "nose.tools.assert_almost_equal": "case.assertAlmostEqual",
    "nose.tools.assert_less": "case.assertLess",
    "nose.tools.assert_greater": "case.assertGreater",
}
_MESSAGES = ("err_msg", "msg", "verbose")
_VERDICTS = re.compile(r"assert|raises|warns|fail|check|test|^(eq|ok)_$", re.IGNORECASE)


class Split(NamedTuple):
    source: str
    """The code for a submission's worker, which lacks the expected values."""
    recording: str
    """The code for the master, which sends the expected values too."""
    comparisons: dict[int, tuple[str, str]]
    shows: str | None
    is_weaker: bool
    """Whether some of its verdict is still reached inside the worker."""


def split(
    code: str,
    shows: str | None,
    notebook: Sequence[ast.Module],
    is_hidden: bool,
    kept: Collection[int] | None,
) -> Split:
    """`notebook` is the master's code. Only the comparisons in `kept` are taken out, or all if it is None."""
    python = as_python(code)
    # The first tree becomes the submission's code, and the second the master's. Both give the same comparisons.
    trees = ast.parse(python), ast.parse(python)
    for tree in trees:
        splitter = _Splitter(python, Dependence(tree, notebook), kept, is_recording=tree is trees[1])
        last = tree.body[-1] if tree.body else None
        is_claim = (
            shows in ("True", "np.True_") and isinstance(last, ast.Expr) and splitter.is_claim(last.value)
        )
        if is_claim and isinstance(last, ast.Expr):
            tree.body[-1] = ast.copy_location(ast.Assert(last.value), last)
        splitter.split(tree.body)
        if is_hidden and not splitter.is_recording:
            _drop_unused(tree, splitter.dependence)
    shows = None if is_claim else shows
    own = {function.name for function in splitter.dependence.functions}
    is_weaker = any(_gives_a_verdict(node, own) for node in ast.walk(trees[0]))
    is_weaker = is_weaker or bool(
        python.strip() not in ("", "pass") and not splitter.comparisons and shows is None
    )
    # A test of which nothing is taken out keeps its lines, for tracebacks.
    is_same = not (splitter.comparisons or is_claim)
    source, recording = (python.strip() if is_same else ast.unparse(tree) for tree in trees)
    return Split(source, recording, splitter.comparisons, shows, is_weaker)


class _Splitter:
    def __init__(
        self, python: str, dependence: Dependence, kept: Collection[int] | None, is_recording: bool
    ) -> None:
        self.dependence, self.is_recording = dependence, is_recording
        self.comparisons: dict[int, tuple[str, str]] = {}
        self._python, self._kept, self._count = python, kept, 0
        self._got: list[ast.expr] = []
        self._want: list[ast.expr] = []

    def is_claim(self, node: ast.expr) -> bool:
        """Says whether it can only be true or false."""
        name = self._full_name(node.func) if isinstance(node, ast.Call) else ""
        return isinstance(node, ast.Compare) or name.endswith(("close", "array_equal"))

    def split(self, body: list[ast.stmt]) -> None:
        """Splits only where every right answer reaches the same comparisons, in the same order."""
        for at, statement in enumerate(body):
            if isinstance(statement, ast.For) and self.dependence.is_fixed(statement.iter):
                if not any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(statement)):
                    self.split(statement.body)
            elif isinstance(statement, ast.FunctionDef) and statement in self.dependence.functions:
                self.split(statement.body)
            elif formula := self._formula(statement):
                self._count += 1
                if self._kept is None or self._count in self._kept:
                    text = ast.get_source_segment(self._python, statement) or ""
                    self.comparisons[self._count] = text, formula
                    sent = [self._got, self._want] if self.is_recording else [self._got]
                    values = map(ast.Tuple, sent)
                    body[at] = ast.Expr(ast.Call(ast.Name(NOTE), [ast.Constant(self._count), *values], []))

    def _formula(self, statement: ast.stmt) -> str:
        """Writes an assertion in terms of `got[...]` and `want[...]`, or gives nothing if it cannot be split."""
        self._got, self._want, self._has_expected = [], [], False
        if isinstance(statement, ast.Assert):
            formula = f"assert {self._part(statement.test)}"
        elif isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
            name = self._full_name(call.func)
            is_known = name in _NOSE_ASSERTIONS or _NUMPY_ASSERTIONS.fullmatch(name)
            formula = (
                self._call(_NOSE_ASSERTIONS.get(name, name), call) if is_known and _is_plain(call) else ""
            )
        else:
            return ""
        return formula if self._got and self._has_expected else ""

    def _part(self, node: ast.expr) -> str:
        """Writes one expression of a formula, and collects the operands that `got` and `want` stand for."""
        if self.dependence.is_fixed(node):
            self._want.append(node)
            self._has_expected = True
            return f"want[{len(self._want) - 1}]"
        match node:
            case ast.Compare(left, operators, others) if all(map(self._is_comparison, operators, others)):
                names = [ast.Name(self._part(operand)) for operand in (left, *others)]
                return f"({ast.unparse(ast.Compare(names[0], operators, [*names[1:]]))})"
            case ast.BoolOp(ast.And(), parts) if all(map(self.is_claim, parts)):
                return f"({' and '.join(map(self._part, parts))})"
            case ast.BinOp(left, ast.Sub() | ast.Div() as operator, right) if self._is_against_fixed(node):
                sign = "-" if isinstance(operator, ast.Sub) else "/"
                return f"({self._part(left)} {sign} {self._part(right)})"
            case ast.Call(ast.Attribute(inner, "all" | "any" as name), [], []) if self.is_claim(inner):
                return f"numpy.{name}({self._part(inner)})"
            case ast.Call(function, [first, *_]) if _is_plain(node) and _FUNCTIONS.fullmatch(
                self._full_name(function)
            ):
                if self.is_claim(node) or self.is_claim(first) or self._is_against_fixed(first):
                    return self._call(self._full_name(function), node)
        self._got.append(node)
        return f"got[{len(self._got) - 1}]"

    def _is_against_fixed(self, node: ast.expr) -> bool:
        """Says whether it measures the distance from an expected value. Other arithmetic stays with its operands."""
        if isinstance(node, ast.Call) and node.args and _FUNCTIONS.fullmatch(self._full_name(node.func)):
            return self._is_against_fixed(node.args[0])
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
            return self._is_against_fixed(node.left)
        is_difference = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)
        return is_difference and any(map(self.dependence.is_fixed, (node.left, node.right)))  # type: ignore[attr-defined]

    def _call(self, name: str, call: ast.Call) -> str:
        parts = [*map(self._part, call.args[:2])]
        has_expected = self._has_expected  # A tolerance is no expected value.
        parts += map(self._part, call.args[2:])
        keywords = (keyword for keyword in call.keywords if keyword.arg not in _MESSAGES)
        parts += (f"{keyword.arg}={self._part(keyword.value)}" for keyword in keywords)
        self._has_expected = has_expected
        return f"{name}({', '.join(parts)})"

    def _is_comparison(self, operator: ast.cmpop, right: ast.expr) -> bool:
        if isinstance(operator, ast.In | ast.NotIn):
            return self.dependence.is_fixed(right)
        return not isinstance(operator, ast.Is | ast.IsNot)

    def _full_name(self, function: ast.expr) -> str:
        first, dot, rest = ast.unparse(function).partition(".")
        if first == "abs" and self.dependence.is_fixed(function) and first not in self.dependence.imports:
            return first
        return f"{self.dependence.imports[first]}{dot}{rest}" if first in self.dependence.imports else ""


def _is_plain(call: ast.Call) -> bool:
    is_starred = any(isinstance(argument, ast.Starred) for argument in call.args)
    return not is_starred and all(keyword.arg for keyword in call.keywords)


def _gives_a_verdict(node: ast.AST, own_functions: Collection[str]) -> bool:
    name = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
    return isinstance(node, ast.Assert | ast.Raise) or bool(
        name not in own_functions and _VERDICTS.search(name)
    )


def _drop_unused(test: ast.Module, dependence: Dependence) -> None:
    """Drops the assignments of expected values. One that a function of the notebook reads may be an input."""
    for block in (test.body, *(function.body for function in dependence.functions)):
        for statement in reversed(block[:]):
            match statement:
                case ast.Assign([ast.Name(name)], value) if dependence.is_fixed(value):
                    mentions = (node for node in ast.walk(test) if isinstance(node, ast.Name))
                    is_read = any(
                        isinstance(node.ctx, ast.Load | ast.Del) for node in mentions if node.id == name
                    )
                    if not is_read and name not in dependence.read_by_answers:
                        block.remove(statement)

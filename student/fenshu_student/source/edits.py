"""Small changes to a function: to each statement, and to each expression in it."""

import ast
import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from fenshu_student.source.expression_edits import (
    LESS_LIKELY,
    LIKELY,
    UNLIKELY,
    Change,
    Scope,
    axis_of,
    changed,
    of_expression,
    of_name_called,
    other_operators,
    text_of,
)

TICK = "_fenshu_tick"


class Edit(NamedTuple):
    line: int
    kind: str
    """What was wrong, if this mends it. Empty if there is no telling."""
    rank: int
    parent: ast.AST
    field: str
    span: slice | None
    """The items that it replaces, if the field is a list."""
    new: Any
    """Source, or nodes."""

    @contextmanager
    def applied(self) -> Iterator[None]:
        old, new = getattr(self.parent, self.field), self.new
        if isinstance(new, str):
            is_statement = self.span is not None and isinstance(old[self.span.start], ast.stmt)
            new = ast.parse(new).body if is_statement else [ast.parse(new, mode="eval").body]
        setattr(
            self.parent,
            self.field,
            [*old[: self.span.start], *new, *old[self.span.stop :]] if self.span else new[0],
        )
        try:
            yield
        finally:
            setattr(self.parent, self.field, old)


def edits_of(function: ast.FunctionDef) -> Iterator[Edit]:
    every = list(ast.walk(function))
    stored = (each.id for each in every if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
    names = list(dict.fromkeys([*(each.arg for each in every if isinstance(each, ast.arg)), *stored]))
    scope = Scope(names, unused_parameters(function), any(map(_hints_at_numpy, every)))
    loops = (each for each in every if isinstance(each, ast.For | ast.While))
    repeated = {part for loop in loops for part in ast.walk(loop)}
    yield from _other_way_round(function)
    for parent, field, at, node in _children(function):
        span = None if at is None else slice(at, at + 1)
        if isinstance(node, ast.stmt):
            assert at is not None
            yield from _moves(parent, field, at)
            changes = _of_statement(node, scope.is_numpy, node in repeated)
        elif isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            is_called = isinstance(parent, ast.Call) and field == "func"
            changes = of_name_called(node) if is_called else of_expression(node, parent, scope)
        else:
            continue
        yield from (Edit(node.lineno, kind, rank, parent, field, span, new) for kind, rank, new in changes)


def unused_parameters(function: ast.FunctionDef) -> list[str]:
    read = {each.id for each in ast.walk(function) if isinstance(each, ast.Name)} | {"self", "cls"}
    return [each.arg for each in function.args.args if each.arg not in read]


def _other_way_round(function: ast.FunctionDef) -> Iterator[Edit]:
    """Whoever takes rows for columns does so on every line."""
    if len(_axes(function.body)) < 2:
        return
    body = copy.deepcopy(function.body)
    axes = _axes(body)
    for call, axis in axes:
        other = ast.copy_location(ast.Constant(int(ast.unparse(axis) == "0")), axis)
        call.args = [other if each is axis else each for each in call.args]
        call.keywords = [changed(each, value=other) if each.value is axis else each for each in call.keywords]
    line = min(axis.lineno for _, axis in axes)
    yield Edit(line, "wrong_axis", LESS_LIKELY, function, "body", slice(0, len(body)), body)


def _axes(body: list[ast.stmt]) -> list[tuple[ast.Call, ast.expr]]:
    calls = (each for statement in body for each in ast.walk(statement) if isinstance(each, ast.Call))
    return [(call, axis) for call in calls if (axis := axis_of(call))]


def _hints_at_numpy(node: ast.AST) -> bool:
    word = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "arg", None)
    return word in ("np", "numpy", "axis", "shape", "T", "sum", "mean", "dot", "reshape")


def _children(parent: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, Any]]:
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "decorator_list") or isinstance(parent, ast.arguments):
            continue
        for at, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(node, ast.AST) and not _is_beside_the_point(node):
                yield parent, field, at, node
                yield from _children(node)


def _is_beside_the_point(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.JoinedStr() | ast.Raise() | ast.Assert() | ast.Pass():
            return True
        case ast.Expr(ast.Call(ast.Name(name))):
            return name == TICK
    return False


def _moves(parent: ast.AST, field: str, at: int) -> Iterator[Edit]:
    """Moves a statement that is indented one level too far, or too little."""
    body = getattr(parent, field)
    node = body[at]
    if not isinstance(node, ast.For | ast.While | ast.If):
        return
    part = "orelse" if node.orelse else "body"
    inner = getattr(node, part)
    if not _is_beside_the_point(inner[-1]):
        shorter = changed(node, **{part: inner[:-1] or [ast.copy_location(ast.Pass(), node)]})
        yield Edit(
            inner[-1].lineno, "indentation", LIKELY, parent, field, slice(at, at + 1), [shorter, inner[-1]]
        )
    if body[at + 1 :]:
        longer = changed(node, **{part: [*inner, body[at + 1]]})
        yield Edit(
            body[at + 1].lineno, "indentation", LESS_LIKELY, parent, field, slice(at, at + 2), [longer]
        )


def _of_statement(node: ast.stmt, is_numpy: bool, is_repeated: bool) -> Iterator[Change]:
    match node:
        case ast.Break() | ast.Continue():
            yield (
                "",
                LIKELY,
                [ast.copy_location(ast.Continue() if isinstance(node, ast.Break) else ast.Break(), node)],
            )
        case ast.Expr(ast.Call(ast.Name("print"), [shown])):
            yield "no_return", LIKELY, f"return {text_of(shown)}"
        case ast.Expr(value):
            yield "no_return", LESS_LIKELY, f"return {text_of(value)}"
        case ast.AugAssign(target, operator, value):
            for kind, other in other_operators(operator):
                yield kind, LIKELY, f"{ast.unparse(target)} {other}= {text_of(value)}"
            yield "", LESS_LIKELY, f"{ast.unparse(target)} = {text_of(value)}"
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            yield "overwritten" * is_repeated, LESS_LIKELY, f"{ast.unparse(target)} += {text_of(value)}"
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.value and is_numpy:
        for kind, wrapped in (
            ("", f"-{text_of(node.value)}"),
            ("lost_absolute", f"abs({text_of(node.value)})"),
            ("lost_root", f"{text_of(node.value)} ** 0.5"),
        ):
            yield kind, UNLIKELY, [changed(node, value=ast.parse(wrapped, mode="eval").body)]
    if not isinstance(node, ast.FunctionDef | ast.Global | ast.Nonlocal | ast.Import | ast.ImportFrom):
        yield "", LESS_LIKELY, "pass"

"""Applies the table of small changes to a function, and adds the changes to whole statements."""

import ast
import copy
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from fenshu_student.source import expression_edits as table
from fenshu_student.source.expression_edits import (
    LESS_LIKELY,
    LIKELY,
    UNLIKELY,
    Change,
    Scope,
    changed,
    text_of,
)
from fenshu_student.source.names import local_names, mentioned_names

TICK = "_fenshu_tick"
"""The function that the editor calls in each round of a loop, to count it."""
# A function that has one of these words is taken to use that library.
_NUMPY_WORDS = {"np", "numpy", "axis", "shape", "T", "sum", "mean", "dot", "reshape"}
_TORCH_WORDS = {"torch", "nn", "keepdim", "unsqueeze", "detach", "zero_grad", "backward", "dim"}


class Slot(NamedTuple):
    """A place in a syntax tree."""

    parent: ast.AST
    field: str
    span: slice | None = None
    """The items that it takes up, if the field is a list."""

    @property
    def node(self) -> Any:
        value = getattr(self.parent, self.field)
        return value[self.span.start] if self.span else value

    @contextmanager
    def holding(self, new: Any) -> Iterator[None]:
        """Puts source, a node or a list of statements here, until the block ends."""
        old = getattr(self.parent, self.field)
        if isinstance(new, str):
            new = ast.parse(new).body if isinstance(self.node, ast.stmt) else table.expression(new)
        if self.span:
            new = [
                *old[: self.span.start],
                *(new if isinstance(new, list) else [new]),
                *old[self.span.stop :],
            ]
        setattr(self.parent, self.field, new)
        try:
            yield
        finally:
            setattr(self.parent, self.field, old)


class Edit(NamedTuple):
    line: int
    slot: Slot
    change: Change


def edits_of(function: ast.FunctionDef) -> Iterator[Edit]:
    """Yields the edits that the search for a faulty line tries."""
    nodes = list(ast.walk(function))
    words = set(map(_word_in, nodes))
    scope = Scope(
        local_names(function),
        unused_parameters(function),
        is_numpy=bool(words & _NUMPY_WORDS),
        is_torch=bool(words & _TORCH_WORDS),
        counts=_counts_in(nodes),
    )
    repeated = {part for node in nodes if isinstance(node, ast.For | ast.While) for part in ast.walk(node)}
    yield from _all_axes_swapped(function)
    for slot in searched_slots(function):
        node = slot.node
        if isinstance(node, ast.stmt):
            yield from _moves(slot)
            changes = _of_statement(node, scope, node in repeated)
        elif not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            continue
        elif slot.field == "func":
            changes = table.of_function_name(node)
        else:
            changes = table.of_expression(node, slot.parent, scope)
        yield from (Edit(node.lineno, slot, change) for change in changes if change.rank != table.UNSEARCHED)


def mutations_of(node: ast.AST, modules: Collection[str]) -> list[Change]:
    """Lists the changes to one node that `verify` makes. `modules` are the names that its file imports."""
    changes: list[Change] = []
    if isinstance(node, ast.AugAssign):
        changes += table.other_operators(node)
    elif isinstance(node, ast.expr):
        changes += [*table.of_function_name(node), *table.of_value(node, Scope(modules=modules))]
    return [change for change in changes if change.is_mutant]


def slots_in(parent: ast.AST) -> Iterator[Slot]:
    """Yields the place of each child, without the annotations."""
    for field, value in ast.iter_fields(parent):
        if isinstance(value, list):
            positions = (at for at, item in enumerate(value) if isinstance(item, ast.AST))
            yield from (Slot(parent, field, slice(at, at + 1)) for at in positions)
        elif isinstance(value, ast.AST) and field not in ("annotation", "returns"):
            yield Slot(parent, field)


def unused_parameters(function: ast.FunctionDef) -> list[str]:
    used = {*mentioned_names(function), "self", "cls"}
    return [parameter.arg for parameter in function.args.args if parameter.arg not in used]


def has_like_name(edit: Edit) -> bool:
    """Says whether it puts a name for a like one, such as `WW` for `HH`, or `pool_width` for `pool_height`."""
    old, new = getattr(edit.slot.node, "id", None), edit.change.new
    if not isinstance(old, str) or not isinstance(new, str):
        return False
    return len(old) == len(new) or not set(old.split("_")).isdisjoint(new.split("_"))


def _all_axes_swapped(function: ast.FunctionDef) -> Iterator[Edit]:
    """Swaps every axis at once, since a student who takes rows for columns does so on every line."""
    if len(_axes(function.body)) < 2:
        return
    body = copy.deepcopy(function.body)
    axes = _axes(body)
    for call, axis in axes:
        other = ast.copy_location(ast.Constant(1 if ast.unparse(axis) == "0" else 0), axis)
        call.args = [other if argument is axis else argument for argument in call.args]
        for keyword in call.keywords:
            if keyword.value is axis:
                keyword.value = other
    line = min(axis.lineno for _, axis in axes)
    yield Edit(line, Slot(function, "body", slice(0, len(body))), Change("wrong_axis", LESS_LIKELY, body))


def _axes(body: list[ast.stmt]) -> list[tuple[ast.Call, ast.expr]]:
    calls = (node for statement in body for node in ast.walk(statement) if isinstance(node, ast.Call))
    return [(call, axis) for call in calls if (axis := table.axis_of(call))]


def _counts_in(nodes: list[ast.AST]) -> set[str]:
    """Lists the variables that are given a length."""
    assignments = (node for node in nodes if isinstance(node, ast.Assign) and table.is_count(node.value))
    return {
        name.id for node in assignments for name in ast.walk(node.targets[0]) if isinstance(name, ast.Name)
    }


def _word_in(node: ast.AST) -> str | None:
    return getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "arg", None)


def searched_slots(parent: ast.AST) -> Iterator[Slot]:
    for slot in slots_in(parent):
        if slot.field != "decorator_list" and not is_skipped(slot.node):
            yield slot
            yield from searched_slots(slot.node)


def is_skipped(node: ast.AST) -> bool:
    match node:
        case (
            ast.Expr(ast.Constant())
            | ast.JoinedStr()
            | ast.Raise()
            | ast.Assert()
            | ast.Pass()
            | ast.arguments()
        ):
            return True
        case ast.Expr(ast.Call(ast.Name(name))):
            return name == TICK
    return False


def _moves(slot: Slot) -> Iterator[Edit]:
    """Moves a statement that is indented one level too far, or too little."""
    node = slot.node
    if not isinstance(node, ast.For | ast.While | ast.If) or not slot.span:
        return
    part = "orelse" if node.orelse else "body"
    *kept, last = getattr(node, part)
    if not is_skipped(last):
        shorter = changed(node, **{part: kept or [ast.copy_location(ast.Pass(), node)]})
        yield Edit(last.lineno, slot, Change("indentation", LIKELY, [shorter, last]))
    if below := getattr(slot.parent, slot.field)[slot.span.stop :]:
        longer = changed(node, **{part: [*kept, last, below[0]]})
        both = slot._replace(span=slice(slot.span.start, slot.span.stop + 1))
        yield Edit(below[0].lineno, both, Change("indentation", LESS_LIKELY, longer))


def _of_statement(node: ast.stmt, scope: Scope, is_repeated: bool) -> Iterator[Change]:
    match node:
        case ast.Break():
            yield Change("stops_early", LIKELY, "continue")
        case ast.Continue():
            yield Change("", LIKELY, "break")
        case ast.Expr(ast.Call(ast.Name("print"), [shown])):
            yield Change("no_return", LIKELY, f"return {text_of(shown)}")
        case ast.Expr(value):
            yield Change("no_return", LESS_LIKELY, f"return {text_of(value)}")
        case ast.AugAssign(target, _, value):
            yield from table.other_operators(node)
            yield Change("", LESS_LIKELY, f"{ast.unparse(target)} = {text_of(value)}")
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            kind = "overwritten" if is_repeated else ""
            yield Change(kind, LESS_LIKELY, f"{ast.unparse(target)} += {text_of(value)}")
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.value and scope.is_numpy:
        for kind, wrapper in (("", "-{}"), ("lost_absolute", "abs({})"), ("lost_root", "{} ** 0.5")):
            wrapped = table.expression(wrapper.format(text_of(node.value)))
            yield Change(kind, UNLIKELY, changed(node, value=wrapped))
    if not isinstance(node, ast.FunctionDef | ast.Global | ast.Nonlocal | ast.Import | ast.ImportFrom):
        is_mean = isinstance(node, ast.AugAssign) and table.takes_mean(node.op, node.value, scope)
        kind, family = ("sum_or_mean", table.MEAN_TO_SUM) if is_mean else ("", "")
        if isinstance(node, ast.AugAssign) and not is_mean and not is_repeated:
            kind = "term"
        yield Change(kind, LESS_LIKELY, "pass", family=family)

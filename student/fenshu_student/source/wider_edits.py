"""Edits that only name a slip or find its line. Unlike those of `edits`, they never choose a public case."""

import ast
import copy
import re
from collections.abc import Iterator
from itertools import permutations

from fenshu_student.source import expression_edits as table
from fenshu_student.source.edits import Edit, Slot, is_skipped, searched_slots, unused_parameters
from fenshu_student.source.expression_edits import LESS_LIKELY, LIKELY, Change, changed, name_of, text_of
from fenshu_student.source.flow import read_by, written_by

BROAD, BROADEST, ONLY_DERIVED = range(table.UNSEARCHED + 1, table.UNSEARCHED + 4)
"""These ranks follow those of the table. An edit of the last makes a slip in the reference, and mends none."""
_REDUCTIONS = {"sum", "mean", "dot", "matmul", "einsum", "norm", "inner"}
_MAKERS = re.compile(r"(zeros|ones|full)(_like)?|rand(n|om)?|normal|uniform")
_MAX_PERMUTED, _MAX_MOVED, _MAX_COUNTED = 4, 7, 3


def wider_edits_of(function: ast.FunctionDef, is_answer: bool) -> Iterator[Edit]:
    parameters, unused = parameters_of(function), unused_parameters(function)
    if is_answer:
        yield from _other_parameter_orders(function, len(parameters))
    for slot in searched_slots(function):
        node = slot.node
        if isinstance(node, ast.For | ast.While):
            yield from _of_loop(slot, parameters)
        elif (
            isinstance(node, ast.expr)
            and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            and not isinstance(node, ast.Starred)
        ):
            changes = (
                *_rearranged(node, slot.parent),
                *_rebracketed(node),
                *_open_ended(node, slot.parent),
                *_scaled(node, slot.parent, parameters),
            )
            yield from (Edit(node.lineno, slot, change) for change in changes)
            if isinstance(slot.parent, ast.Assign):
                is_made = isinstance(node, ast.Call) and _MAKERS.fullmatch(name_of(node.func))
                kind, names = ("other_start", parameters) if is_made else ("unused_argument", unused)
                yield from (Edit(node.lineno, slot, Change(kind, LIKELY, name)) for name in names)


def parameters_of(function: ast.FunctionDef) -> list[str]:
    return [parameter.arg for parameter in function.args.args if parameter.arg not in ("self", "cls")]


def _orders(count: int) -> list[tuple[int, ...]]:
    """Lists the other orders of a few things, and of more things those that swap two or move one."""
    usual = tuple(range(count))
    if count <= _MAX_PERMUTED:
        return list(permutations(usual))[1:]
    orders = set()
    for one, other in permutations(usual[:_MAX_MOVED], 2):
        moved, swapped = list(usual), list(usual)
        moved.insert(other, moved.pop(one))
        swapped[one], swapped[other] = other, one
        orders |= {tuple(moved), tuple(swapped)}
    return sorted(orders)


def _other_parameter_orders(function: ast.FunctionDef, count: int) -> Iterator[Edit]:
    given = function.args.args
    start = len(given) - count
    for order in _orders(count):
        new = changed(function.args, args=[*given[:start], *(given[start + at] for at in order)])
        yield Edit(function.lineno, Slot(function, "args"), Change("parameter_order", BROAD, new))


def _rearranged(node: ast.expr, parent: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Tuple(items) if isinstance(parent, ast.Return) and not _has_star(node):
            for order in _orders(len(items)):
                yield Change("", LESS_LIKELY, changed(node, elts=[items[at] for at in order]))
            for at, item in enumerate(items):
                if others := [*items[:at], *items[at + 1 :]]:
                    fewer = changed(node, elts=others) if len(others) > 1 else others[0]
                    yield Change("extra_part", LIKELY, fewer)
                last = table.expression(f"{text_of(item)}[-1]")
                yield Change("last_or_all", BROAD, changed(node, elts=[*items[:at], last, *items[at + 1 :]]))
        case ast.Tuple([ast.Constant(1), kept] | [kept, ast.Constant(1)]) if isinstance(parent, ast.Call):
            yield Change("lost_keepdims", LESS_LIKELY, changed(node, elts=[kept]), family="no axis of 1")
        case ast.Call(function, [inner, *rest]) if _lets_first_win(node) and not _has_star(node):
            for keyword in ("", ", reverse=True"):
                ordered = table.expression(f"sorted({text_of(inner)}{keyword})")
                yield Change("ties", LESS_LIKELY, changed(node, args=[ordered, *rest]))
        case ast.Call(function, [inner]) if name_of(function) == "sqrt" and not _has_star(node):
            yield Change("lost_root", BROAD, f"{text_of(inner)} / 2")
        case ast.Slice(ast.UnaryOp(ast.USub(), count), None, None):
            yield Change("least_or_greatest", LIKELY, changed(node, lower=None, upper=count))
        case ast.Slice(None, ast.Name() as count, None):
            last = table.expression(f"-{count.id}")
            yield Change("least_or_greatest", LIKELY, changed(node, lower=last, upper=None))


def _rebracketed(node: ast.expr) -> Iterator[Change]:
    """Turns `f(a) + b` into `f(a + b)`, and back. In a sum, `f` may stand on either side."""
    if isinstance(node, ast.BinOp):
        for side in _sides(node):
            if outer := table.applied(getattr(node, side)):
                yield Change("brackets", LIKELY, outer[1](changed(node, **{side: outer[0]})))
    if (outer := table.applied(node)) and isinstance(inner := outer[0], ast.BinOp):
        for side in _sides(inner):
            yield Change("brackets", LESS_LIKELY, changed(inner, **{side: outer[1](getattr(inner, side))}))


def _sides(node: ast.BinOp) -> list[str]:
    return ["left", "right"] if isinstance(node.op, ast.Add) else ["left"]


def _open_ended(node: ast.expr, parent: ast.AST) -> Iterator[Change]:
    """Lets each slice of an index such as `[pad:-pad, pad:-pad]` reach the end when its number is 0."""
    if not isinstance(parent, ast.Subscript) or node is not parent.slice:
        return
    index = copy.deepcopy(node)
    slices = [part for part in ast.walk(index) if isinstance(part, ast.Slice)]
    is_changed = False
    for part in slices:
        match part.upper:
            case ast.UnaryOp(ast.USub(), count) if not isinstance(count, ast.Constant):
                part.upper, is_changed = table.expression(f"-{text_of(count)} or None"), True
    if is_changed:
        yield Change("minus_zero", LIKELY, index, family="minus zero")


def _lets_first_win(call: ast.Call) -> bool:
    name = name_of(call.func)
    has_key = any(keyword.arg == "key" for keyword in call.keywords)
    return name in ("Counter", "mode") or (name in ("max", "min", "sorted") and has_key)


def _has_star(node: ast.expr) -> bool:
    return any(isinstance(child, ast.Starred) for child in ast.iter_child_nodes(node))


def _is_product(node: ast.AST) -> bool:
    return isinstance(getattr(node, "op", None), ast.Mult | ast.Div | ast.MatMult)


def _reduces(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return name_of(node.func) in _REDUCTIONS
    return isinstance(getattr(node, "op", None), ast.MatMult)


def _scaled(node: ast.expr, parent: ast.AST, parameters: list[str]) -> Iterator[Change]:
    """Gives a whole term another factor. That mends each later line too, so the line with the sum comes first."""
    is_returned = isinstance(parent, ast.Return) and not isinstance(node, ast.Tuple)
    if not (_is_product(node) or _reduces(node) or is_returned):
        return
    if isinstance(parent, ast.BinOp) and _is_product(parent):
        return
    is_sum = any(map(_reduces, ast.walk(node)))
    rank, text = BROAD if is_sum else BROADEST, text_of(node)
    yield from (Change("term", rank, f"{text} {factor}") for factor in ("* 2", "/ 2"))
    for name in parameters[:_MAX_COUNTED]:
        if is_sum or is_returned:
            yield from (Change("sum_or_mean", rank, f"{text} / len({name}){half}") for half in ("", " / 2"))
        else:
            yield from (Change("term", rank, f"{text} * len({name}){twice}") for twice in ("", " * 2"))


def _of_loop(slot: Slot, parameters: list[str]) -> Iterator[Edit]:
    """Yields the edits that take a value at another step of the loop, or end the loop early."""
    loop, block = slot.node, getattr(slot.parent, slot.field)
    assert slot.span
    before, after = block[: slot.span.start], block[slot.span.stop :]
    carried = written_by(loop) & {*parameters, *(name for step in before for name in written_by(step))}
    stop = ast.copy_location(ast.Break(), loop)
    yield Edit(loop.lineno, slot, Change("stops_early", ONLY_DERIVED, changed(loop, body=[*loop.body, stop])))
    for at, step in enumerate(loop.body[:-1]):
        if isinstance(step, ast.Assign | ast.AugAssign | ast.Expr) and not is_skipped(step):
            body = [*loop.body[:at], *loop.body[at + 1 :], step]
            yield Edit(step.lineno, slot, Change("other_step", BROAD, changed(loop, body=body)))
    if after and isinstance(last := after[-1], ast.Return) and isinstance(last.value, ast.Tuple):
        yield from _one_step_late(slot._replace(span=slice(len(block) - 1, len(block))), loop, after)
    again: list[ast.stmt] = []
    for step in loop.body:
        if written_by(step) & read_by(step) & carried and isinstance(step, ast.Assign | ast.AugAssign):
            break
        if isinstance(step, ast.Assign):
            again = [*again, step]
            if any(written_by(step) & read_by(later) for later in after):
                yield Edit(step.lineno, slot, Change("other_step", BROAD, [loop, *again]))
    rest = slot._replace(span=slice(slot.span.start, len(block)))
    for statements in _one_step_early(loop, after, carried):
        yield Edit(loop.lineno, rest, Change("other_step", ONLY_DERIVED, statements))


def _one_step_late(slot: Slot, loop: ast.For | ast.While, after: list[ast.stmt]) -> Iterator[Edit]:
    """Takes one item of the returned tuple, in turn, from a further round of the loop."""
    result = slot.node.value
    if _has_star(result) or any(isinstance(node, ast.Return) for node in ast.walk(loop)):
        return
    for at, item in enumerate(result.elts):
        if step := _source_of(item, [*loop.body, *after[:-1]], loop):
            keep, once, replace, leave = ast.parse(
                f"_kept = list(__import__('copy').deepcopy({text_of(result)}))\n"
                "for _once in [0]: pass\n"
                f"_kept[{at}] = {text_of(item)}\n"
                "return tuple(_kept)"
            ).body
            statements = [keep, changed(once, body=loop.body), *after[:-1], replace, leave]
            yield Edit(step.lineno, slot, Change("other_step", BROAD, statements))


def _source_of(value: ast.expr, steps: list[ast.stmt], loop: ast.stmt) -> ast.stmt | None:
    """Gives the statement of the loop that works a value out, unless that builds on the round before."""
    simple = [node for step in steps for node in ast.walk(step) if isinstance(node, ast.Assign | ast.Expr)]
    for step in sorted(simple, key=lambda node: -node.lineno):
        if not _is_copy(value):
            break
        if written_by(step) & read_by(value):
            match step:
                case ast.Assign(_, source) | ast.Expr(ast.Call(ast.Attribute(attr="append"), [source])):
                    if not _is_copy(source):
                        is_fresh = isinstance(step, ast.Expr) or not read_by(value) & read_by(source)
                        return step if is_fresh and step.lineno <= (loop.end_lineno or 0) else None
                    value = source
    return None


def _is_copy(value: ast.expr) -> bool:
    return isinstance(value.value if isinstance(value, ast.Subscript) else value, ast.Name)


def _one_step_early(
    loop: ast.For | ast.While, after: list[ast.stmt], carried: set[str]
) -> Iterator[list[ast.stmt]]:
    """Lets one value below the loop, in turn, see the variables as they were before the last round."""
    kept = [f"_early_{name} = __import__('copy').copy({name})" for name in sorted(carried)]
    keeping = ast.parse("\n".join(kept)).body
    for at, value in enumerate(_values_in(after)):
        if read_by(value) & carried:
            edited = copy.deepcopy(after)
            for node in ast.walk(_values_in(edited)[at]):
                if isinstance(node, ast.Name) and node.id in carried:
                    node.id = f"_early_{node.id}"
            yield [*keeping, changed(loop, body=[*keeping, *loop.body]), *edited]


def _values_in(statements: list[ast.stmt]) -> list[ast.expr]:
    values = (step.value for step in statements if isinstance(step, ast.Assign | ast.Return) and step.value)
    return [item for value in values for item in (value.elts if isinstance(value, ast.Tuple) else [value])]

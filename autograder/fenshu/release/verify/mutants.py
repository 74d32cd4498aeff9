"""Small automatic faults in a reference: operators, constants, axes, dropped calls and keywords."""

import ast
import copy
import re
from collections.abc import Iterator
from typing import NamedTuple

from fenshu.course.assignment import Definition, Source
from fenshu_student.source.expression_edits import changed

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
}
_PAIRS = [
    ("max", "min"),
    ("maximum", "minimum"),
    ("argmax", "argmin"),
    ("sum", "mean"),
    ("all", "any"),
    ("ones", "zeros"),
]
_OPPOSITES = dict(_PAIRS + [pair[::-1] for pair in _PAIRS])
# Dropping one of these changes only a value's type, which the comparison ignores.
_CONVERSIONS = {"asarray", "array", "bool", "dict", "float", "int", "list", "tuple", "item", "tolist"}
# How a file is opened or a line is printed is no part of a result.
_PLUMBING = {"open", "print"}
# Two lines say the same if these turn them into the same text.
_SAME_ANYWAY = {
    r"\.copy\(\)|, (axis=None|reverse=False|keepdims=False|ddof=0|dtype=(np\.)?int(64)?\b)": "",
    r"[*/](=? -?1\b(?!\.\d))": r"*\1",
    r"(reshape\(.*)-2": r"\1-1",
    # This is the guard against dividing 0 by 0.
    r"(/ np\.where\((\w+) == 0(\.0)?, )[12](\.0)?(?=, \2\))": r"\1",
    r"(/ np\.where\((\w+) (>|!=) 0(\.0)?, \2, )[12](\.0)?(?=\))": r"\1",
}
# And these, in a function that goes on to ask only for an order.
_SAME_ORDER = {r"\bmean\(": "sum(", r"np\.sqrt|[()]": ""}
_TO_FLOAT = re.compile(r"(?:np\.(?:as)?array\((\w+), dtype=|(\w+)\.astype\()(?:float|np\.float64)\)")


class Mutant(NamedTuple):
    line: int
    before: str
    after: str
    """The changed line, by which `equivalents.toml` names the mutant."""
    definition: str
    """The whole function, mutated."""
    converted: str
    """The variable whose conversion to float64 it changes, if any."""

    @property
    def is_idle(self) -> bool:
        """Says whether it plainly says the same as the line that it came from."""
        is_for_order = re.search(r"\barg(min|max|sort|partition)\(", self.definition)
        lines = [self.before, self.after]
        for pattern, same in (_SAME_ANYWAY | (_SAME_ORDER if is_for_order else {})).items():
            lines = [re.sub(pattern, same, line) for line in lines]
        return lines[0] == lines[1]


def mutants_of(reference: Source, question: str, questions: set[str], raises: bool = False) -> list[Mutant]:
    """Mutates the question's function or class, and the private helpers that it is the first to use."""
    found: dict[str, Mutant] = {}
    imported = {
        (node.asname or node.name).split(".")[0]
        for node in ast.walk(reference.tree)
        if isinstance(node, ast.alias)
    }
    for definition in own_definitions(reference, question, questions):
        original = ast.unparse(definition).split("\n")
        for position, node in enumerate(_mutable_nodes(definition, raises)):
            for number, _ in enumerate(_replacements(node, imported)):
                mutated = copy.deepcopy(definition)
                target = _mutable_nodes(mutated, raises)[position]
                text = ast.unparse(Swap(target, list(_replacements(target, imported))[number]).visit(mutated))
                for before, after in zip(original, text.split("\n")):
                    if before != after:
                        line = getattr(node, "lineno", definition.lineno)
                        found.setdefault(
                            text, Mutant(line, before.strip(), after.strip(), text, _converted(node))
                        )
                        break
    return list(found.values())


def _converted(node: ast.AST) -> str:
    found = _TO_FLOAT.fullmatch(ast.unparse(node)) if isinstance(node, ast.Call) else None
    return (found[1] or found[2]) if found else ""


def own_definitions(reference: Source, question: str, questions: set[str]) -> list[Definition]:
    def reach(name: str) -> list[Definition]:
        found = [each] if (each := reference.definition(name)) else []
        for definition in found:
            names = sorted(
                {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)} - questions
            )
            found += [helper for helper in map(reference.definition, names) if helper and helper not in found]
        return found

    order = [
        node.name for node in reference.tree.body if isinstance(node, Definition) and node.name in questions
    ]
    earlier = [definition for name in order[: order.index(question)] for definition in reach(name)]
    return [definition for definition in reach(question) if definition not in earlier]


def _mutable_nodes(definition: Definition, raises: bool) -> list[ast.AST]:
    """Leaves out the annotations, and the checks of preconditions, unless some cases must trip those."""
    nodes: list[ast.AST] = []
    pending: list[ast.AST] = [
        *(definition.args.defaults if isinstance(definition, ast.FunctionDef) else ()),
        *definition.body,
    ]
    while pending:
        node = pending.pop(0)
        is_guard = isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise) and not node.orelse
        is_plumbing = isinstance(node, ast.Call) and ast.unparse(node.func) in _PLUMBING
        if (
            not isinstance(node, ast.Assert | ast.Raise | ast.arg)
            and (raises or not is_guard)
            and not is_plumbing
        ):
            nodes.append(node)
            pending += (
                child
                for child in ast.iter_child_nodes(node)
                if child not in (getattr(node, "annotation", None), getattr(node, "returns", None))
            )
    return nodes


def _replacements(node: ast.AST, imported: set[str]) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=operator) | ast.BoolOp(op=operator) | ast.AugAssign(op=operator):
            yield from (changed(node, op=other()) for other in _OPERATORS.get(type(operator), ()))
        case ast.Compare(ops=[comparison, *rest]):
            yield from (changed(node, ops=[other(), *rest]) for other in _OPERATORS.get(type(comparison), ()))
        case ast.UnaryOp(ast.USub(), ast.Constant(1)):
            yield ast.Constant(0)
        case ast.UnaryOp(operand=operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(number) | float(number)):
            yield ast.Constant(number + 1)
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield changed(node, attr=_OPPOSITES[name])
        case ast.Name(name, ast.Load()) if name in ("max", "min", "all", "any"):
            yield changed(node, id=_OPPOSITES[name])
        case ast.Call(function, arguments, keywords):
            for keyword in keywords:
                yield changed(node, keywords=[other for other in keywords if other is not keyword])
            name = getattr(function, "attr", getattr(function, "id", ""))
            is_method = (
                isinstance(function, ast.Attribute) and ast.unparse(function).split(".")[0] not in imported
            )
            if name not in _CONVERSIONS and (is_method or arguments):
                yield function.value if is_method else arguments[0]  # type: ignore[attr-defined]


class Swap(ast.NodeTransformer):
    def __init__(self, old: ast.AST, new: ast.AST) -> None:
        self._old, self._new = old, new

    def visit(self, node: ast.AST) -> ast.AST:
        return self._new if node is self._old else self.generic_visit(node)

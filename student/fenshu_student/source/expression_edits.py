"""The one table of small changes to an expression: the usual slips, each of which also undoes its opposite.

The search for a student's faulty line tries them by rank. `verify` makes those that are marked as mutants.
"""

import ast
import copy
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

LIKELY, LESS_LIKELY, UNLIKELY, UNSEARCHED = range(4)
"""The ranks, in the order of the search. A change of the last rank serves only as a mutant."""

# Each operator has the replacements that are mutants, and then those that only the search tries.
_OPERATORS: dict[type, tuple[list[type], list[type]]] = {
    ast.Add: ([ast.Sub], [ast.Mult]),
    ast.Sub: ([ast.Add], []),
    ast.Mult: ([ast.Div, ast.Add], [ast.MatMult, ast.Pow]),
    ast.Div: ([ast.Mult, ast.FloorDiv], []),
    ast.FloorDiv: ([ast.Div], [ast.Mod]),
    ast.Mod: ([ast.FloorDiv], []),
    ast.Pow: ([ast.Mult], []),
    ast.MatMult: ([ast.Mult], []),
    ast.BitXor: ([], [ast.Pow]),
    ast.BitAnd: ([ast.BitOr], []),
    ast.BitOr: ([ast.BitAnd], []),
    ast.And: ([ast.Or], []),
    ast.Or: ([ast.And], []),
}
_OPERATOR_KINDS = {"Add Sub": "sign", "Div FloorDiv": "whole_division", "And Or": "and_or"}
# Each comparison has its other boundary and its opposite, which are the mutants.
_COMPARISONS: dict[type, tuple[type | None, type]] = {
    ast.Lt: (ast.LtE, ast.Gt), ast.LtE: (ast.Lt, ast.GtE), ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE), ast.Eq: (None, ast.NotEq), ast.NotEq: (None, ast.Eq),
}  # fmt: skip
_OPPOSITE_TESTS: dict[type, type] = {
    ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is,
}  # fmt: skip
_MUTATED_NAMES = {"sum mean", "min max", "minimum maximum", "argmin argmax", "any all", "ones zeros"}
_ALIKE = {
    "sum_or_mean": ["sum mean"],
    "least_or_greatest": ["min max", "minimum maximum", "argmin argmax"],
    "index_or_value": ["sort argsort", "max argmax", "min argmin"],
    "other_function": [
        "any all", "ones zeros", "ones_like zeros_like", "append extend", "log log2 log10", "floor ceil round",
        "sin cos", "std var", "abs square", "max maximum", "hstack vstack",
    ],
}  # fmt: skip
_ALONG_AN_AXIS = {
    "sum", "mean", "max", "min", "argmax", "argmin", "std", "var", "cumsum", "any", "all",
    "amax", "amin", "prod", "median", "norm", "logsumexp",
}  # fmt: skip
_KEYWORD_KINDS = {
    "axis": "wrong_axis", "keepdims": "lost_keepdims", "dtype": "dtype", "kind": "ties",
    "reverse": "least_or_greatest", "dim": "wrong_axis", "keepdim": "lost_keepdims",
}  # fmt: skip
_DROPPED_KINDS = {
    "abs": "lost_absolute", "sqrt": "lost_root", "astype": "dtype", "round": "lost_precision", "clip": "clipping",
}  # fmt: skip
_DROPPED_IN_TORCH = {
    "zero_grad": "lost_zero_grad", "backward": "lost_update", "step": "lost_update", "detach": "lost_gradient",
    "softmax": "softmax_before_loss",
}  # fmt: skip
_LOSS = re.compile(r"cross_?entropy|criterion|loss_?f", re.IGNORECASE)
# Dropping one of these is no mutant, since it changes only a value's type, which the comparison ignores.
_CONVERSIONS = {"asarray", "array", "bool", "dict", "float", "int", "list", "tuple", "item", "tolist"}
_MODULES = ("np", "numpy", "math", "torch", "F", "nn")
_MAX_EPSILON = 1e-3
MEAN_TO_SUM = "mean to sum"


class Change(NamedTuple):
    kind: str
    """What was wrong, if this mends the answer. It is empty if there is no telling."""
    rank: int
    new: str | ast.AST | list[ast.stmt]
    is_mutant: bool = False
    family: str = ""
    """Changes of one family are the same slip, which may have been made in all their places at once."""


class Scope(NamedTuple):
    """What is known of the function that an expression stands in."""

    names: Sequence[str] = ()
    unused: Sequence[str] = ()
    """The parameters that it never reads."""
    is_numpy: bool = False
    modules: Collection[str] = _MODULES
    is_torch: bool = False
    counts: Collection[str] = ()
    """The variables that hold a length."""


def of_function_name(node: ast.expr) -> Iterator[Change]:
    name = name_of(node)
    owner = f"{text_of(node.value)}." if isinstance(node, ast.Attribute) else ""
    is_builtin = name in ("max", "min", "all", "any") and isinstance(getattr(node, "ctx", None), ast.Load)
    for kind, groups in _ALIKE.items():
        for group in (group for group in groups if name in group.split()):
            is_mutant = group in _MUTATED_NAMES and (bool(owner) or is_builtin)
            others = (other for other in group.split() if other != name)
            yield from (
                Change(kind, LIKELY, owner + other, is_mutant, f"{name} to {other}") for other in others
            )


def of_expression(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Change]:
    """Yields the changes that suit the expression itself, and then those that suit its place in its parent."""
    if isinstance(node, ast.Slice):
        yield from _of_slice(node)
    elif not isinstance(node, ast.Starred):
        is_axis = getattr(parent, "arg", "") in ("axis", "dim") or node is axis_of(parent)
        if is_axis and isinstance(node, ast.Constant | ast.UnaryOp):
            others = (axis for axis in ("0", "1", "-1", "2") if axis != ast.unparse(node))
            yield from (Change("wrong_axis", LIKELY, axis) for axis in others)
        else:
            yield from of_value(node, scope, parent)
        yield from _of_place(node, parent, scope)


def of_value(node: ast.expr, scope: Scope, parent: ast.AST | None = None) -> Iterator[Change]:
    """Yields the changes that suit an expression anywhere. Its parent only helps to name their kinds."""
    match node:
        case ast.Constant(bool(truth)):
            keyword = getattr(parent, "arg", "")
            kind = _KEYWORD_KINDS[keyword] if keyword in ("keepdims", "keepdim", "reverse") else ""
            yield Change(kind, LIKELY, str(not truth), is_mutant=True)
        case ast.Constant(int(number)):
            kind = "off_by_one" if _counts(parent) else "other_constant"
            if isinstance(parent, ast.Subscript) and name_of(parent.value) == "shape":
                kind = "wrong_axis"
            yield Change(kind, LIKELY, str(number - 1))
            yield Change(kind, LIKELY, str(number + 1), is_mutant=True)
            for whole in {0, -number} - {number - 1, number, number + 1}:
                yield Change("other_constant", LESS_LIKELY, str(whole))
        case ast.Constant(float(number)) if abs(number) < _MAX_EPSILON:
            yield Change("epsilon", LIKELY if number else UNSEARCHED, "0.0")
            yield Change("", UNSEARCHED, repr(number + 1), is_mutant=True)
        case ast.Constant(float(number)):
            for other in sorted(
                {0.0, 1.0, number - 1, number + 1, -number, number * 2, number / 2} - {number}
            ):
                yield Change(
                    "other_constant", LIKELY, repr(other), other == number + 1, f"{number} to {other}"
                )
        case (
            ast.Name("int")
            | ast.Attribute(attr="float32" | "float16" | "uint8" | "int8" | "int16" | "int32" | "int64")
        ):
            yield Change("dtype", LIKELY, "float")
        case ast.Name(name) if name in scope.names:
            yield from (
                Change("other_variable", LESS_LIKELY, other) for other in scope.names if other != name
            )
        case ast.Attribute(value, "T"):
            yield Change("transposition", LIKELY, value, is_mutant=True)
        case ast.Attribute(value, "data") if scope.is_torch:
            yield Change("lost_gradient", LIKELY, value)
        case ast.UnaryOp(ast.USub(), ast.Constant(1) as one):
            yield Change("sign", LIKELY, one)
            yield Change("", UNSEARCHED, "0", is_mutant=True)
        case ast.UnaryOp(operator, operand):
            yield Change("" if isinstance(operator, ast.Not) else "sign", LIKELY, operand, is_mutant=True)
        case ast.BinOp():
            yield from _of_operation(node, scope)
        case ast.BoolOp(_, values):
            yield from other_operators(node)
            kind = "stops_early" if isinstance(parent, ast.While) and isinstance(node.op, ast.And) else ""
            yield from (Change(kind, LESS_LIKELY, value) for value in values)
            yield Change("", LESS_LIKELY, changed(node, values=values[::-1]))
        case ast.Compare():
            yield from _of_comparison(node)
        case ast.Call():
            yield from _of_keywords(node, scope)
            yield from _of_call(node, scope)
            if scope.is_torch:
                yield from _of_loss(node)


def _of_place(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Change]:
    text = text_of(node)
    if isinstance(parent, ast.If | ast.While | ast.IfExp) and node is parent.test:
        yield Change("", LESS_LIKELY, f"not {text}")
        if not isinstance(parent, ast.While):
            leaves = isinstance(parent, ast.If) and isinstance(parent.body[-1], ast.Break)
            yield Change("stops_early" if leaves else "needless_condition", LIKELY, "False")
            yield Change("needless_condition", LIKELY, "True")
    if isinstance(node, ast.Constant):
        yield from (Change("unused_argument", LIKELY, name) for name in scope.unused)
    if (outer := applied(node)) and (inner := applied(outer[0])):
        yield Change("order_of_steps", LESS_LIKELY, inner[1](outer[1](inner[0])))
    is_no_array = isinstance(
        node, ast.Constant | ast.Tuple | ast.List | ast.Lambda | ast.Compare | ast.BoolOp
    )
    if is_no_array or text in ("(np)", "(self)"):
        return
    is_indexed = isinstance(parent, ast.Subscript) and node is parent.value
    if not is_indexed and (_counts(parent) or isinstance(parent, ast.Return | ast.Assign)):
        yield from (Change("off_by_one", LESS_LIKELY, f"{text} {step}") for step in ("+ 1", "- 1"))
    is_array = scope.is_numpy and isinstance(node, ast.Name | ast.Subscript | ast.Call)
    if is_array and getattr(parent, "attr", "dot") == "dot":
        yield Change("transposition", UNLIKELY, f"{text}.T")
        yield Change("lost_keepdims", UNLIKELY, f"{text}[..., None]")
        yield Change("dtype", UNLIKELY, f'__import__("numpy").asarray({text}, dtype=float)')
    if isinstance(node, ast.Name) and isinstance(parent, ast.For | ast.Assign | ast.Return):
        yield Change("", UNLIKELY, f"list({text})")
        yield Change("", UNLIKELY, f"{text}[::-1]")


def _counts(parent: ast.AST | None) -> bool:
    """Says whether a number inside this node is likely an index or a count."""
    if isinstance(parent, ast.Call):
        return ast.unparse(parent.func).endswith(("range", "insert", "pop", "enumerate", "partition"))
    is_sum = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
    return is_sum or isinstance(parent, ast.Subscript | ast.Slice | ast.Compare)


def _of_slice(node: ast.Slice) -> Iterator[Change]:
    for part in ("lower", "upper", "step"):
        if getattr(node, part):
            yield Change("" if part == "step" else "off_by_one", LESS_LIKELY, changed(node, **{part: None}))
    if not node.step:
        yield Change("", LESS_LIKELY, changed(node, lower=node.upper, upper=node.lower))


def is_count(node: ast.expr) -> bool:
    match node:
        case ast.Subscript(ast.Attribute(attr="shape")) | ast.Attribute(attr="shape" | "size"):
            return True
        case ast.Call(ast.Name("float"), [inner]):
            return is_count(inner)
    return isinstance(node, ast.Call) and name_of(node.func) == "len"


def takes_mean(operator: ast.operator, operand: ast.expr, scope: Scope) -> bool:
    return isinstance(operator, ast.Div) and (is_count(operand) or name_of(operand) in scope.counts)


def _of_operation(node: ast.BinOp, scope: Scope) -> Iterator[Change]:
    is_sum = isinstance(node.op, ast.Add | ast.Sub)
    yield from other_operators(node)
    if isinstance(inner := node.left, ast.BinOp):
        yield Change("brackets", LESS_LIKELY, changed(inner, right=changed(node, left=inner.right)))
    if isinstance(inner := node.right, ast.BinOp):
        yield Change("brackets", LESS_LIKELY, changed(inner, left=changed(node, right=inner.left)))
    if is_sum and not isinstance(node.right, ast.Constant | ast.Name):
        for factor in (2, 0.5):
            yield Change(
                "term", LESS_LIKELY, changed(node, right=expression(f"{factor} * {text_of(node.right)}"))
            )
    if not isinstance(node.op, ast.BitAnd | ast.BitOr | ast.LShift | ast.RShift):
        yield Change("swapped", LESS_LIKELY, changed(node, left=node.right, right=node.left))
    for kept, dropped in ((node.left, node.right), (node.right, node.left)):
        number = getattr(dropped, "value", None)
        if type(number) is float and abs(number) < _MAX_EPSILON:
            kind = "epsilon"
        else:
            kind = "off_by_one" if number == 1 and is_sum and dropped is node.right else "term"
        if dropped is node.right and takes_mean(node.op, dropped, scope):
            yield Change("sum_or_mean", LESS_LIKELY, kept, family=MEAN_TO_SUM)
        elif isinstance(dropped, ast.Constant) or name_of(dropped) in scope.counts:
            yield Change(kind, LESS_LIKELY, kept, family=f"no {type(node.op).__name__} {text_of(dropped)}")
        else:
            yield Change(kind, LESS_LIKELY, kept)


def other_operators(node: ast.BinOp | ast.BoolOp | ast.AugAssign) -> Iterator[Change]:
    mutants, others = _OPERATORS.get(type(node.op), ([], []))
    rank = UNSEARCHED if isinstance(node.op, ast.BitAnd | ast.BitOr) else LIKELY
    for other in mutants + others:
        pair = " ".join(sorted([type(node.op).__name__, other.__name__]))
        kind = _OPERATOR_KINDS.get(pair, "other_operator")
        family = f"to {other.__name__}" if kind == "whole_division" else ""
        yield Change(kind, rank, changed(node, op=other()), other in mutants, family)


def axis_of(node: ast.AST) -> ast.expr | None:
    """Gives the number that a call such as `X.sum(1)` or `np.sum(X, axis=-1)` is given for its axis."""
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute):
        return None
    given = [keyword.value for keyword in node.keywords if keyword.arg in ("axis", "dim")]
    if node.func.attr in _ALONG_AN_AXIS - {"norm"}:
        given += node.args[0 if _is_method(node) else 1 :][:1]
    return next((axis for axis in given if ast.unparse(axis) in ("0", "1", "-1")), None)


def _is_method(call: ast.Call, modules: Collection[str] = _MODULES) -> bool:
    return isinstance(call.func, ast.Attribute) and ast.unparse(call.func).partition(".")[0] not in modules


def applied(node: ast.expr) -> tuple[ast.expr, Callable[[ast.expr], ast.expr]] | None:
    """Gives what a call or a power is applied to, and how to apply it to something else."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        return node.left, lambda other: changed(node, left=other)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and _is_method(node):
        return node.func.value, lambda other: changed(node, func=changed(node.func, value=other))
    if isinstance(node, ast.Call) and node.args and not isinstance(node.args[0], ast.Starred):
        return node.args[0], lambda other: changed(node, args=[other, *node.args[1:]])
    return None


def _of_comparison(node: ast.Compare) -> Iterator[Change]:
    for at, operator in enumerate(map(type, node.ops)):
        boundary, opposite = _COMPARISONS.get(operator, (None, None))
        others = list(_COMPARISONS) if opposite else [_OPPOSITE_TESTS[operator]]
        for other in (other for other in others if other is not operator):
            new = changed(node, ops=[*node.ops[:at], other(), *node.ops[at + 1 :]])
            is_mutant = at == 0 and other in (boundary, opposite)
            yield Change("boundary" if other is boundary else "comparison", LIKELY, new, is_mutant)
    if ast.unparse(node.comparators[0]) in ("()", "[]", "None"):
        is_negated = isinstance(node.ops[0], ast.Eq | ast.Is)
        yield Change("", LESS_LIKELY, f"not {text_of(node.left)}" if is_negated else node.left)


def _of_keywords(node: ast.Call, scope: Scope) -> Iterator[Change]:
    for keyword in node.keywords:
        rest = [other for other in node.keywords if other is not keyword]
        kind = _KEYWORD_KINDS.get(str(keyword.arg), "")
        yield Change(kind, LIKELY, changed(node, keywords=rest), is_mutant=True)
    match name_of(node.func):
        case name if name in _ALONG_AN_AXIS and scope.is_torch:
            additions = ["dim=0", "dim=-1", "dim=-1, keepdim=True", "keepdim=True"]
        case name if name in _ALONG_AN_AXIS and scope.is_numpy:
            additions = ["axis=0", "axis=-1", "axis=-1, keepdims=True", "keepdims=True"]
        case "sort" | "sorted":
            additions = ["reverse=True"]
        case "argsort":
            additions = ["kind='stable'"]
        case "array" | "asarray" | "zeros_like" | "empty_like" | "full" | "subtract":
            additions = ["dtype=float"]
        case _:
            return
    for addition in additions:
        first = addition.partition("=")[0]
        if all(keyword.arg != first for keyword in node.keywords):
            comma = ", " if node.args or node.keywords else ""
            yield Change(_KEYWORD_KINDS[first], LIKELY, f"{ast.unparse(node)[:-1]}{comma}{addition})")


def _of_loss(node: ast.Call) -> Iterator[Change]:
    """Yields the slips in a call of torch's cross-entropy. They only serve to be named, since they mend nothing."""
    if len(node.args) == 2 and _LOSS.search(ast.unparse(node.func)):
        scores, labels = node.args
        if not isinstance(scores, ast.Starred):
            for axis in (-1, 0):
                softened = expression(f"{text_of(scores)}.softmax({axis})")
                yield Change("softmax_before_loss", UNLIKELY, changed(node, args=[softened, labels]))
        yield Change("sum_or_mean", UNLIKELY, f"{text_of(node)} * len({ast.unparse(labels)})")


def _of_call(node: ast.Call, scope: Scope) -> Iterator[Change]:
    name, arguments, is_method = name_of(node.func), node.args, _is_method(node, scope.modules)
    kinds = _DROPPED_KINDS | _DROPPED_IN_TORCH if scope.is_torch else _DROPPED_KINDS
    kind, is_mutant = kinds.get(name, ""), name not in _CONVERSIONS
    if arguments:
        rank = UNSEARCHED if isinstance(arguments[0], ast.Starred) else LESS_LIKELY
        yield Change(kind, rank, arguments[0], is_mutant and not is_method)
    if isinstance(node.func, ast.Attribute) and is_method:
        yield Change(kind, LESS_LIKELY, node.func.value, is_mutant)
    if len(arguments) >= 2:
        yield Change("swapped", LESS_LIKELY, changed(node, args=[arguments[1], arguments[0], *arguments[2:]]))
    if (name, len(arguments)) in (("pop", 0), ("range", 1), ("enumerate", 1)):
        given = "".join(map(text_of, arguments))
        shifted = {"pop": "0", "range": f"1, {given}", "enumerate": f"{given}, 1"}[name]
        yield Change("off_by_one", LESS_LIKELY, f"{ast.unparse(node.func)}({shifted})")


def changed(node: ast.AST, **fields: object) -> Any:
    duplicate = copy.copy(node)
    vars(duplicate).update(fields)
    return duplicate


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def name_of(node: ast.AST) -> str:
    """Gives `sum` for both `sum` and `np.sum`."""
    return getattr(node, "attr", getattr(node, "id", ""))


def text_of(node: ast.AST) -> str:
    return f"({ast.unparse(node)})"

"""Small changes to one expression: the usual slips, each of which also undoes its opposite."""

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

LIKELY, LESS_LIKELY, UNLIKELY = range(3)

Change = tuple[str, int, Any]
"""What was wrong if it mends the answer (or nothing), its rank, and the new source or nodes."""

_SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//",
    ast.Mod: "%", ast.Pow: "**", ast.MatMult: "@", ast.BitXor: "^",
}  # fmt: skip
_OTHER_OPERATORS = {
    "+": "- *", "-": "+", "*": "/ + @ **", "/": "* //", "//": "/ %", "%": "//",
    "**": "*", "@": "*", "^": "**",
}  # fmt: skip
_BOUNDARIES: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_OPPOSITE_TESTS = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
_ALIKE = [
    ("sum_or_mean", "sum mean"),
    ("least_or_greatest", "min max"),
    ("least_or_greatest", "minimum maximum"),
    ("least_or_greatest", "argmin argmax"),
    ("other_function", "any all"),
    ("other_function", "ones zeros"),
    ("other_function", "ones_like zeros_like"),
    ("other_function", "append extend"),
    ("other_function", "log log2 log10"),
    ("other_function", "floor ceil round"),
    ("other_function", "sin cos"),
    ("other_function", "std var"),
    ("other_function", "abs square"),
    ("index_or_value", "sort argsort"),
    ("index_or_value", "max argmax"),
    ("index_or_value", "min argmin"),
    ("other_function", "max maximum"),
    ("other_function", "hstack vstack"),
]
_ALONG_AN_AXIS = {
    "sum", "mean", "max", "min", "argmax", "argmin", "std", "var", "cumsum", "any", "all",
    "amax", "amin", "prod", "median", "norm", "logsumexp",
}  # fmt: skip
_NUMPY = '__import__("numpy")'


class Scope(NamedTuple):
    """The function that an expression stands in."""

    names: list[str]
    unused: list[str]
    """The parameters that it never reads."""
    is_numpy: bool


def of_name_called(node: ast.expr) -> Iterator[Change]:
    name = getattr(node, "attr", getattr(node, "id", ""))
    owner = f"{text_of(node.value)}." if isinstance(node, ast.Attribute) else ""
    for kind, alike in _ALIKE:
        if name in alike.split():
            yield from ((kind, LIKELY, owner + other) for other in alike.split() if other != name)


def of_expression(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Change]:
    names, unused, is_numpy = scope
    if isinstance(node, ast.Starred):
        return
    if isinstance(node, ast.Slice):
        yield from _of_slice(node)
        return
    text, keyword = text_of(node), getattr(parent, "arg", "")
    match node:
        case ast.Constant() | ast.UnaryOp() if keyword == "axis" or node is axis_of(parent):
            yield from (
                ("wrong_axis", LIKELY, other) for other in ("0", "1", "-1", "2") if f"({other})" != text
            )
        case ast.Constant(bool(truth)):
            yield (
                {"keepdims": "lost_keepdims", "reverse": "least_or_greatest"}.get(keyword, ""),
                LIKELY,
                str(not truth),
            )
        case ast.Constant(int(number)):
            kind = "off_by_one" if _counts(parent) else "other_constant"
            yield from ((kind, LIKELY, str(number + step)) for step in (-1, 1))
            yield from (
                ("other_constant", LESS_LIKELY, str(other))
                for other in {0, -number} - {number - 1, number, number + 1}
            )
        case ast.Constant(float(number)):
            others = (
                {0.0}
                if abs(number) < 1e-3
                else {0.0, 1.0, number - 1, number + 1, -number, number * 2, number / 2}
            )
            kind = "epsilon" if 0 < abs(number) < 1e-3 else "other_constant"
            yield from ((kind, LIKELY, repr(other)) for other in sorted(others - {number}))
        case (
            ast.Name("int")
            | ast.Attribute(attr="float32" | "float16" | "uint8" | "int8" | "int16" | "int32" | "int64")
        ):
            yield "dtype", LIKELY, "float"
        case ast.Name(name) if name in names:
            yield from (("other_variable", LESS_LIKELY, other) for other in names if other != name)
        case ast.Attribute(value, "T"):
            yield "transposition", LIKELY, text_of(value)
        case ast.UnaryOp(operand=operand):
            yield "" if isinstance(node.op, ast.Not) else "sign", LIKELY, text_of(operand)
        case ast.BinOp():
            yield from _of_operation(node)
        case ast.BoolOp(operator, values):
            yield (
                "and_or",
                LIKELY,
                (" or " if isinstance(operator, ast.And) else " and ").join(map(text_of, values)),
            )
            yield from (("", LESS_LIKELY, text_of(value)) for value in values)
            yield "", LESS_LIKELY, [changed(node, values=values[::-1])]
        case ast.Compare():
            yield from _of_comparison(node)
        case ast.Call():
            yield from _of_call(node, is_numpy)
    if isinstance(parent, ast.If | ast.While | ast.IfExp) and node is parent.test:
        yield "", LESS_LIKELY, f"not {text}"
    if isinstance(parent, ast.If | ast.IfExp) and node is parent.test:
        yield from (("needless_condition", LIKELY, truth) for truth in ("False", "True"))
    if isinstance(node, ast.Constant):
        yield from (("unused_argument", LIKELY, name) for name in unused)
    if (outer := _applied(node)) and (inner := _applied(outer[0])):
        yield "order_of_steps", LESS_LIKELY, [inner[1](outer[1](inner[0]))]
    if isinstance(
        node, ast.Constant | ast.Tuple | ast.List | ast.Lambda | ast.Compare | ast.BoolOp
    ) or text in ("(np)", "(self)"):
        return
    if _counts(parent) or isinstance(parent, ast.Return | ast.Assign):
        is_indexed = isinstance(parent, ast.Subscript) and node is parent.value
        yield from (
            ("off_by_one", LESS_LIKELY, f"{text} {step}") for step in ("+ 1", "- 1") if not is_indexed
        )
    if (
        is_numpy
        and isinstance(node, ast.Name | ast.Subscript | ast.Call)
        and getattr(parent, "attr", "dot") == "dot"
    ):
        yield "transposition", UNLIKELY, f"{text}.T"
        yield "lost_keepdims", UNLIKELY, f"{text}[..., None]"
        yield "dtype", UNLIKELY, f"{_NUMPY}.asarray({text}, dtype=float)"
    if isinstance(node, ast.Name) and isinstance(parent, ast.For | ast.Assign | ast.Return):
        yield "", UNLIKELY, f"list({text})"
        yield "", UNLIKELY, f"{text}[::-1]"


def _counts(parent: ast.AST) -> bool:
    """Says whether a number in it is likely an index or a count."""
    if isinstance(parent, ast.Call):
        return ast.unparse(parent.func).endswith(("range", "insert", "pop", "enumerate", "partition"))
    is_sum = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
    return is_sum or isinstance(parent, ast.Subscript | ast.Slice | ast.Compare)


def _of_slice(node: ast.Slice) -> Iterator[Change]:
    for part in ("lower", "upper", "step"):
        if getattr(node, part):
            yield "" if part == "step" else "off_by_one", LESS_LIKELY, [changed(node, **{part: None})]
    if not node.step:
        yield "", LESS_LIKELY, [changed(node, lower=node.upper, upper=node.lower)]


def _of_operation(node: ast.BinOp) -> Iterator[Change]:
    symbol, left, right = _SYMBOLS.get(type(node.op), ""), text_of(node.left), text_of(node.right)
    yield from ((kind, LIKELY, f"{left} {other} {right}") for kind, other in other_operators(node.op))
    if isinstance(inner := node.left, ast.BinOp):
        yield "brackets", LESS_LIKELY, [changed(inner, right=changed(node, left=inner.right))]
    if isinstance(inner := node.right, ast.BinOp):
        yield "brackets", LESS_LIKELY, [changed(inner, left=changed(node, right=inner.left))]
    if symbol in ("+", "-") and not isinstance(node.right, ast.Constant | ast.Name):
        yield from (("term", LESS_LIKELY, f"{left} {symbol} {by} * {right}") for by in (2, 0.5))
    if symbol:
        yield "swapped", LESS_LIKELY, f"{right} {symbol} {left}"
    for kept, dropped in ((left, node.right), (right, node.left)):
        number = getattr(dropped, "value", None)
        kind = (
            "epsilon"
            if type(number) is float and abs(number) < 1e-3
            else "off_by_one"
            if number == 1 and symbol in ("+", "-") and dropped is node.right
            else "term"
        )
        yield kind, LESS_LIKELY, kept


def other_operators(operator: ast.operator) -> Iterator[tuple[str, str]]:
    """Yields the kind of each slip, and the other symbol."""
    symbol, kinds = _SYMBOLS.get(type(operator), ""), {"+ -": "sign", "/ //": "whole_division"}
    for other in _OTHER_OPERATORS.get(symbol, "").split():
        yield kinds.get(" ".join(sorted([symbol, other])), "other_operator"), other


def axis_of(node: ast.AST) -> ast.expr | None:
    """Gives the number that a call such as `X.sum(1)` or `np.sum(X, axis=-1)` is given for its axis."""
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Attribute):
        return None
    given = [each.value for each in node.keywords if each.arg == "axis"]
    if node.func.attr in _ALONG_AN_AXIS - {"norm"}:
        given += node.args[0 if _is_method(node) else 1 :][:1]
    return next((each for each in given if ast.unparse(each) in ("0", "1", "-1")), None)


def _is_method(call: ast.Call) -> bool:
    owner = ast.unparse(call.func.value).partition(".")[0] if isinstance(call.func, ast.Attribute) else "np"
    return owner not in ("np", "numpy", "math")


def _applied(node: ast.expr) -> tuple[ast.expr, Callable[[ast.expr], ast.expr]] | None:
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
        others = _COMPARISONS if operator in _COMPARISONS else [_OPPOSITE_TESTS[operator]]  # type: ignore[index]
        for other in (each for each in others if each is not operator):
            kind = "boundary" if _BOUNDARIES.get(operator) is other else "comparison"
            yield kind, LIKELY, [changed(node, ops=[*node.ops[:at], other(), *node.ops[at + 1 :]])]
    if ast.unparse(node.comparators[0]) in ("()", "[]", "None"):
        yield "", LESS_LIKELY, f"{'not ' * isinstance(node.ops[0], ast.Eq | ast.Is)}{text_of(node.left)}"


def _of_call(node: ast.Call, is_numpy: bool) -> Iterator[Change]:
    name, keywords = (
        getattr(node.func, "attr", getattr(node.func, "id", "")),
        {each.arg for each in node.keywords},
    )
    kinds = {
        "axis": "wrong_axis",
        "keepdims": "lost_keepdims",
        "dtype": "dtype",
        "kind": "ties",
        "reverse": "least_or_greatest",
    }
    for keyword in node.keywords:
        yield (
            kinds.get(str(keyword.arg), ""),
            LIKELY,
            [changed(node, keywords=[each for each in node.keywords if each is not keyword])],
        )
    added = ["axis=0", "axis=-1", "axis=-1, keepdims=True", "keepdims=True"] * (
        name in _ALONG_AN_AXIS and is_numpy
    )
    added += ["reverse=True"] * (name in ("sort", "sorted")) + ["kind='stable'"] * (name == "argsort")
    added += ["dtype=float"] * (name in ("array", "asarray", "zeros_like", "empty_like", "full", "subtract"))
    for more in (each for each in added if each.partition("=")[0] not in keywords):
        yield (
            kinds[more.partition("=")[0]],
            LIKELY,
            f"{ast.unparse(node)[:-1]}{', ' * bool(node.args or keywords)}{more})",
        )
    dropped = {"abs": "lost_absolute", "sqrt": "lost_root", "astype": "dtype", "round": "lost_precision"}.get(
        name, ""
    )
    if node.args and not isinstance(node.args[0], ast.Starred):
        yield dropped, LESS_LIKELY, text_of(node.args[0])
    if isinstance(node.func, ast.Attribute) and _is_method(node):
        yield dropped, LESS_LIKELY, text_of(node.func.value)
    if len(node.args) >= 2:
        yield "swapped", LESS_LIKELY, [changed(node, args=[node.args[1], node.args[0], *node.args[2:]])]
    if name in ("pop", "range", "enumerate") and len(node.args) == (name != "pop"):
        given = [*map(text_of, node.args)]
        yield (
            "off_by_one",
            LESS_LIKELY,
            f"{ast.unparse(node.func)}({', '.join({'pop': ['0'], 'range': ['1', *given]}.get(name, [*given, '1']))})",
        )


def changed(node: ast.AST, **fields: object) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def text_of(node: ast.AST) -> str:
    return f"({ast.unparse(node)})"

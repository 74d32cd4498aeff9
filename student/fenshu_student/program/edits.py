"""Small changes to a function: the usual slips, each of which also undoes its opposite."""

import ast
import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

TICK = "_fenshu_tick"
LIKELY, LESS_LIKELY, UNLIKELY = range(3)

_SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//",
    ast.Mod: "%", ast.Pow: "**", ast.MatMult: "@",
}  # fmt: skip
_OTHER_OPERATORS = {
    "+": "- *", "-": "+", "*": "/ + @", "/": "* //", "//": "/ %", "%": "//", "**": "*", "@": "*",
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
    ("other_function", "sort argsort"),
    ("other_function", "max argmax maximum"),
    ("other_function", "hstack vstack"),
]
_ALONG_AN_AXIS = {
    "sum",
    "mean",
    "max",
    "min",
    "argmax",
    "argmin",
    "std",
    "var",
    "norm",
    "cumsum",
    "any",
    "all",
    "logsumexp",
}
_NUMPY = '__import__("numpy")'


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


_Change = tuple[str, int, Any]


def edits_of(function: ast.FunctionDef) -> Iterator[Edit]:
    every = list(ast.walk(function))
    stored = (each.id for each in every if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
    names = list(dict.fromkeys([*(each.arg for each in every if isinstance(each, ast.arg)), *stored]))
    is_numpy = any(
        isinstance(each, ast.Name | ast.Attribute | ast.keyword) and _hints_at_numpy(each) for each in every
    )
    for parent, field, at, node in _children(function):
        span = None if at is None else slice(at, at + 1)
        if isinstance(node, ast.stmt):
            assert at is not None
            yield from _moves(parent, field, at)
            changes = _of_statement(node, is_numpy)
        elif isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            is_called = isinstance(parent, ast.Call) and field == "func"
            changes = _of_name_called(node) if is_called else _of_expression(node, parent, names, is_numpy)
        else:
            continue
        yield from (Edit(node.lineno, kind, rank, parent, field, span, new) for kind, rank, new in changes)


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
    """A statement that is indented one level too far, or too little."""
    body = getattr(parent, field)
    node = body[at]
    if not isinstance(node, ast.For | ast.While | ast.If):
        return
    part = "orelse" if node.orelse else "body"
    inner = getattr(node, part)
    if not _is_beside_the_point(inner[-1]):
        shorter = _changed(node, **{part: inner[:-1] or [ast.copy_location(ast.Pass(), node)]})
        yield Edit(
            inner[-1].lineno, "indentation", LIKELY, parent, field, slice(at, at + 1), [shorter, inner[-1]]
        )
    if body[at + 1 :]:
        longer = _changed(node, **{part: [*inner, body[at + 1]]})
        yield Edit(
            body[at + 1].lineno, "indentation", LESS_LIKELY, parent, field, slice(at, at + 2), [longer]
        )


def _of_statement(node: ast.stmt, is_numpy: bool) -> Iterator[_Change]:
    match node:
        case ast.Break() | ast.Continue():
            yield (
                "",
                LIKELY,
                [ast.copy_location(ast.Continue() if isinstance(node, ast.Break) else ast.Break(), node)],
            )
        case ast.Expr(ast.Call(ast.Name("print"), [shown])):
            yield "no_return", LIKELY, f"return {_text(shown)}"
        case ast.Expr(value):
            yield "no_return", LESS_LIKELY, f"return {_text(value)}"
        case ast.AugAssign(target, operator, value):
            symbol = _SYMBOLS.get(type(operator), "")
            for other in _OTHER_OPERATORS.get(symbol, "").split():
                yield _operator_kind(symbol, other), LIKELY, f"{ast.unparse(target)} {other}= {_text(value)}"
            yield "", LESS_LIKELY, f"{ast.unparse(target)} = {_text(value)}"
        case ast.Assign([ast.Name() | ast.Subscript() | ast.Attribute() as target], value):
            yield "overwritten", LESS_LIKELY, f"{ast.unparse(target)} += {_text(value)}"
        case ast.If(body=body):
            yield "", UNLIKELY, body
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.value and is_numpy:
        for kind, wrapped in (
            ("", f"-{_text(node.value)}"),
            ("lost_absolute", f"abs({_text(node.value)})"),
            ("lost_root", f"{_text(node.value)} ** 0.5"),
        ):
            yield kind, UNLIKELY, [_changed(node, value=ast.parse(wrapped, mode="eval").body)]
    if not isinstance(node, ast.FunctionDef | ast.Global | ast.Nonlocal | ast.Import | ast.ImportFrom):
        yield "", LESS_LIKELY, "pass"


def _of_name_called(node: ast.expr) -> Iterator[_Change]:
    name = getattr(node, "attr", getattr(node, "id", ""))
    owner = f"{_text(node.value)}." if isinstance(node, ast.Attribute) else ""
    for kind, alike in _ALIKE:
        if name in alike.split():
            yield from ((kind, LIKELY, owner + other) for other in alike.split() if other != name)


def _of_expression(node: ast.expr, parent: ast.AST, names: list[str], is_numpy: bool) -> Iterator[_Change]:
    if isinstance(node, ast.Starred):
        return
    if isinstance(node, ast.Slice):
        yield from _of_slice(node)
        return
    text, keyword = _text(node), getattr(parent, "arg", "")
    match node:
        case ast.Constant(int()) | ast.UnaryOp(ast.USub(), ast.Constant(int())) if keyword == "axis":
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
            yield "transposition", LIKELY, _text(value)
        case ast.UnaryOp(operand=operand):
            yield "" if isinstance(node.op, ast.Not) else "sign", LIKELY, _text(operand)
        case ast.BinOp():
            yield from _of_operation(node)
        case ast.BoolOp(operator, values):
            yield (
                "and_or",
                LIKELY,
                (" or " if isinstance(operator, ast.And) else " and ").join(map(_text, values)),
            )
            yield from (("", LESS_LIKELY, _text(value)) for value in values)
            yield "", LESS_LIKELY, [_changed(node, values=values[::-1])]
        case ast.Compare():
            yield from _of_comparison(node)
        case ast.Call():
            yield from _of_call(node, is_numpy)
    if isinstance(parent, ast.If | ast.While | ast.IfExp) and node is parent.test:
        yield "", LESS_LIKELY, f"not {text}"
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
        and not isinstance(parent, ast.Attribute)
    ):
        yield "transposition", UNLIKELY, f"{text}.T"
        yield "lost_keepdims", UNLIKELY, f"{text}[..., None]"
        yield "dtype", UNLIKELY, f"{_NUMPY}.asarray({text}, dtype=float)"
    if isinstance(node, ast.Name) and isinstance(parent, ast.For | ast.Assign | ast.Return):
        yield "", UNLIKELY, f"list({text})"
        yield "", UNLIKELY, f"{text}[::-1]"


def _counts(parent: ast.AST) -> bool:
    """Whether a number in it is likely an index or a count."""
    if isinstance(parent, ast.Call):
        return ast.unparse(parent.func).endswith(("range", "insert", "pop", "enumerate", "partition"))
    is_sum = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
    return is_sum or isinstance(parent, ast.Subscript | ast.Slice | ast.Compare)


def _of_slice(node: ast.Slice) -> Iterator[_Change]:
    for part in ("lower", "upper", "step"):
        if getattr(node, part):
            yield "" if part == "step" else "off_by_one", LESS_LIKELY, [_changed(node, **{part: None})]
    if not node.step:
        yield "", LESS_LIKELY, [_changed(node, lower=node.upper, upper=node.lower)]


def _of_operation(node: ast.BinOp) -> Iterator[_Change]:
    symbol, left, right = _SYMBOLS.get(type(node.op), ""), _text(node.left), _text(node.right)
    for other in _OTHER_OPERATORS.get(symbol, "").split():
        yield _operator_kind(symbol, other), LIKELY, f"{left} {other} {right}"
    if symbol:
        yield "swapped", LESS_LIKELY, f"{right} {symbol} {left}"
    for kept, dropped in ((left, node.right), (right, node.left)):
        number = getattr(dropped, "value", None)
        kind = (
            "epsilon"
            if type(number) is float and abs(number) < 1e-3
            else "off_by_one"
            if number == 1
            else "term"
        )
        yield kind, LESS_LIKELY, kept


def _operator_kind(symbol: str, other: str) -> str:
    return {"+ -": "sign", "/ //": "whole_division"}.get(" ".join(sorted([symbol, other])), "other_operator")


def _of_comparison(node: ast.Compare) -> Iterator[_Change]:
    for at, operator in enumerate(map(type, node.ops)):
        others = _COMPARISONS if operator in _COMPARISONS else [_OPPOSITE_TESTS[operator]]  # type: ignore[index]
        for other in (each for each in others if each is not operator):
            kind = "boundary" if _BOUNDARIES.get(operator) is other else "comparison"
            yield kind, LIKELY, [_changed(node, ops=[*node.ops[:at], other(), *node.ops[at + 1 :]])]
    if ast.unparse(node.comparators[0]) in ("()", "[]", "None"):
        yield "", LESS_LIKELY, f"{'not ' * isinstance(node.ops[0], ast.Eq | ast.Is)}{_text(node.left)}"


def _of_call(node: ast.Call, is_numpy: bool) -> Iterator[_Change]:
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
            [_changed(node, keywords=[each for each in node.keywords if each is not keyword])],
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
        yield dropped, LESS_LIKELY, _text(node.args[0])
    if isinstance(node.func, ast.Attribute) and ast.unparse(node.func.value) != "np":
        yield dropped, LESS_LIKELY, _text(node.func.value)
    if len(node.args) >= 2:
        yield "swapped", LESS_LIKELY, [_changed(node, args=[node.args[1], node.args[0], *node.args[2:]])]
    if name in ("pop", "range", "enumerate") and len(node.args) == (name != "pop"):
        given = [*map(_text, node.args)]
        yield (
            "off_by_one",
            LESS_LIKELY,
            f"{ast.unparse(node.func)}({', '.join({'pop': ['0'], 'range': ['1', *given]}.get(name, [*given, '1']))})",
        )


def _changed(node: ast.AST, **fields: object) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _text(node: ast.AST) -> str:
    return f"({ast.unparse(node)})"

"""Turns code into fingerprints: digests of small pieces of what it computes.

A variable stands for the value that it was given, so names, temporaries and the order of independent
statements leave no trace.
"""

import ast
import builtins
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

Value = tuple[int, int, int, int]
"""The digests of an operation alone, and with one, two and three levels of its operands."""

_BUILTINS = frozenset(dir(builtins))
_COMMUTATIVE = ast.Add, ast.Mult, ast.BitAnd, ast.BitOr, ast.Eq, ast.NotEq
_MIRRORED: dict[type, type] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_IDLE = ast.Pass, ast.Assert, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal, ast.Delete


@lru_cache(10_000)
def _digest(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _leaf(label: str) -> Value:
    return (_digest(label),) * 4


def _constant(value: object) -> Value:
    """`1` and `1.0` are one number."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return _leaf(hex(value) if type(value) is int else repr(value))  # `repr` refuses a huge integer.


_OWN, _SELF = _leaf("own"), _leaf("self")


class Fingerprinter:
    """Reads the statements behind one answer, in their order."""

    def __init__(self, given: Collection[str], imports: Mapping[str, str], helpers: Collection[str]) -> None:
        """The `given` names are the handout's, and `helpers` are those of the student's own definitions."""
        self._given, self._imports, self._helpers = given, imports, helpers
        self._values: dict[str, Value] = {}
        self._within = _leaf("top")
        self._line = 0
        self._method: ast.stmt | None = None
        self._read: set[str] = set()
        self._found: list[tuple[int, int]] = []
        self._waiting: dict[str, list[tuple[int, int]]] = {}
        """The fingerprints of each variable's values, which count only if something reads the variable."""

    def read(self, statement: ast.stmt, is_method: bool = False) -> list[tuple[int, int]]:
        """Gives each fingerprint with its line."""
        found = self._found = []
        self._method = statement if is_method else None
        with suppress(RecursionError):
            self._statement(statement)
        for name, waiting in self._waiting.items():
            if name in self._read or name in self._values:
                found += waiting
        self._read, self._waiting = set(), {}
        return found

    def _operation(self, label: str, operands: Sequence[Value], is_ordered: bool = True) -> Value:
        own = _digest(label)
        if not operands:
            return own, own, own, own
        first, second, third, _ = zip(*operands) if is_ordered else map(sorted, zip(*operands))
        # The hash of a tuple of integers is the same in every process.
        value = own, hash((own, *first)), hash((own, *second)), hash((own, *third))
        line = self._line
        self._found += (value[1], line), (value[2], line), (value[3], line)
        return value

    def _effect(self, label: str, *operands: Value) -> Value:
        """Notes an operation together with the loop or the condition that it stands in."""
        value = self._operation(label, operands)
        self._operation("within", (self._within, value))
        return value

    def _block(self, statements: Iterable[ast.stmt], within: Value) -> None:
        outer, self._within = self._within, within
        for statement in statements:
            self._statement(statement)
        self._within = outer

    def _statement(self, node: ast.stmt) -> None:
        self._line = node.lineno
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                found, self._found = self._found, self._waiting.setdefault(name, [])
                self._values[name] = self._value(value)
                self._found = found
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                for target, result in zip(targets, [self._value(value) for value in values]):
                    self._assign(target, result)
            case ast.Assign(targets, value):
                result = self._value(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, _, value):
                if value:
                    self._assign(target, self._value(value))
            case ast.AugAssign(ast.Name(name), operator, value) if name in self._waiting:
                found, self._found = self._found, self._waiting[name]
                before = self._values.get(name, _OWN)
                self._values[name] = self._binary(operator, before, self._value(value))
                self._found = found
            case ast.AugAssign(target, operator, value):
                self._assign(target, self._binary(operator, self._value(target), self._value(value)))
            case ast.Expr(ast.Constant() | ast.Name() | ast.Call(ast.Name("print"))):
                pass
            case ast.Expr(value) | ast.Return(ast.expr() as value):
                self._effect(type(node).__name__, self._value(value))
            case ast.If(test, body, orelse):
                self._branches(self._value(test), body, orelse)
            case ast.For(target, items, body, orelse):
                item = self._effect("for", self._value(items))
                self._assign(target, item)
                self._block([*body, *orelse], item)
            case ast.While(test, body, orelse):
                self._block([*body, *orelse], self._effect("while", self._value(test)))
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                outer = self._enter(node.args)
                if node is self._method and node.args.args:
                    self._values[node.args.args[0].arg] = _SELF
                self._block(node.body, _leaf("top"))
                self._values = outer
                self._values.pop(node.name, None)
            case ast.Break() | ast.Continue():
                self._effect(type(node).__name__)
            case _ if not isinstance(node, _IDLE):
                self._parts(node)

    def _parts(self, node: ast.AST) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt):
                self._statement(child)
            elif isinstance(child, ast.expr):
                self._value(child)
            else:
                self._parts(child)

    def _branches(self, test: Value, body: list[ast.stmt], orelse: list[ast.stmt]) -> None:
        condition, before = self._effect("if", test), dict(self._values)
        self._block(body, condition)
        after, self._values = self._values, before
        self._block(orelse, self._within)
        for name, value in after.items():
            if (other := self._values.setdefault(name, value)) != value:
                self._values[name] = self._unnoted("either", (value, other))

    def _unnoted(self, label: str, operands: Sequence[Value]) -> Value:
        count = len(self._found)
        value = self._operation(label, operands, is_ordered=False)
        del self._found[count:]
        return value

    def _enter(self, arguments: ast.arguments) -> dict[str, Value]:
        """Binds a function's parameters by their positions. Returns the variables outside it."""
        outer, self._values = self._values, dict(self._values)
        every = (
            *arguments.posonlyargs,
            *arguments.args,
            arguments.vararg,
            *arguments.kwonlyargs,
            arguments.kwarg,
        )
        for position, parameter in enumerate(filter(None, every)):
            self._values[parameter.arg] = _leaf(f"parameter {position}")
        return outer

    def _assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self._values[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                for position, part in enumerate(parts):
                    self._assign(part, self._operation("Subscript", (value, _constant(position))))
            case ast.Starred(inner):
                self._assign(inner, value)
            case _:
                self._effect("store", self._value(target), value)

    def _binary(self, operator: ast.AST, left: Value, right: Value) -> Value:
        if mirrored := _MIRRORED.get(type(operator)):
            return self._operation(mirrored.__name__, (right, left))
        return self._operation(type(operator).__name__, (left, right), not isinstance(operator, _COMMUTATIVE))

    def _name(self, name: str) -> Value:
        self._read.add(name)
        if value := self._values.get(name):
            return value
        if name in self._helpers:
            return _OWN
        if name in self._imports:
            return _leaf(self._imports[name])
        return _leaf(name) if name in _BUILTINS or name in self._given else _OWN

    def _value(self, node: Any) -> Value:
        match node:
            case ast.Name():
                self._line = node.lineno
                return self._name(node.id)
            case ast.Constant():
                return _constant(node.value)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Call():
                return self._call(node)
            case ast.BinOp():
                return self._binary(node.op, self._value(node.left), self._value(node.right))
            case ast.Compare(left, [operator], [right]):
                return self._binary(operator, self._value(left), self._value(right))
            case ast.NamedExpr():
                self._assign(node.target, result := self._value(node.value))
                return result
            case ast.Lambda():
                outer = self._enter(node.args)
                result, self._values = self._operation("lambda", [self._value(node.body)]), outer
                return result
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                outer, self._values = self._values, dict(self._values)
                result, self._values = self._operation("comprehension", [*self._loops(node)]), outer
                return result
        label = type(getattr(node, "op", node)).__name__
        operands = [self._value(child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        return self._operation(label, operands, not isinstance(node, ast.BoolOp))

    def _attribute(self, node: ast.Attribute) -> Value:
        if node.attr in self._helpers:
            return _OWN
        if isinstance(node.value, ast.Name):
            name = node.value.id
            if name in self._imports and name not in self._values:
                return _leaf(f"{self._imports[name]}.{node.attr}")
            if self._values.get(name) == _SELF:  # The student names these too.
                return _OWN
        return self._operation(f".{node.attr}", [self._value(node.value)])

    def _call(self, node: ast.Call) -> Value:
        function, operands = self._value(node.func), [self._value(argument) for argument in node.args]
        if function == _OWN:
            operands += [self._value(keyword.value) for keyword in node.keywords]
            return self._operation("call own", operands, is_ordered=False)
        for keyword in sorted(node.keywords, key=lambda keyword: keyword.arg or ""):
            operands.append(self._operation(f"{keyword.arg}=", [self._value(keyword.value)]))
        return self._operation(f"call {function[0]}", [function, *operands])

    def _loops(self, node: Any) -> Iterator[Value]:
        for loop in node.generators:
            item = self._operation("for", [self._value(loop.iter)])
            self._assign(loop.target, item)
            yield item
            yield from map(self._value, loop.ifs)
        yield from map(self._value, (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,))

"""A top-level statement: its text, and the names that it defines and uses."""

import ast
from dataclasses import dataclass
from functools import cached_property
from types import CodeType
from typing import NamedTuple

from fenshu_student.source.cell import Cell
from fenshu_student.source.names import compiled, global_names, is_skeleton

UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


class Magic(NamedTuple):
    name: str
    line: str
    body: str | None = None


@dataclass(frozen=True, eq=False)
class Statement:
    text: Cell
    binds: frozenset[str]
    """The names that it defines or changes. `*` stands for any."""
    node: ast.stmt | None = None
    """It is None if the text does not parse."""
    magic: Magic | None = None

    @property
    def last_line(self) -> int:
        return self.text.first_line + self.text.source.count("\n")

    @cached_property
    def reads(self) -> set[str]:
        """Lists the global names that it uses, also inside its functions."""
        return global_names(self._code) if self._code else set()

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [node for node in ast.walk(self.node) if isinstance(node, ast.Call)] if self.node else []

    @cached_property
    def checked(self) -> list[str]:
        """Lists the questions that it passes to `grader.check`."""
        if self.is_definition or "grader.check" not in self.text.source:
            return []
        firsts = (call.args[0] for call in self.calls if call.args and _names_method(call.func, "check"))
        return [
            first.value for first in firsts if isinstance(first, ast.Constant) and type(first.value) is str
        ]

    @property
    def receiver(self) -> str:
        """Gives `model` for a bare call such as `model.fit(X)`."""
        match self.node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                return name
        return ""

    @property
    def is_gate(self) -> bool:
        """Says whether it is an `if grader.ready(...)` around a demonstration."""
        return isinstance(self.node, ast.If) and any(
            _names_method(node, "ready") for node in ast.walk(self.node.test)
        )

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)

    @cached_property
    def is_placeholder(self) -> bool:
        """Says whether it is an untouched skeleton, or `name = None`."""
        if isinstance(self.node, ast.ClassDef):
            methods = [node for node in self.node.body if isinstance(node, ast.FunctionDef)]
            return bool(methods) and all(
                Statement(self.text, frozenset(), method).is_placeholder for method in methods
            )
        if isinstance(self.node, ast.FunctionDef) and len(self.node.body) <= 2:
            last = self.node.body[-1]
            if isinstance(last, ast.Return) and last.value or not self._code:
                return False
            codes = [constant for constant in self._code.co_consts if isinstance(constant, CodeType)]
            return is_skeleton(codes[-1])
        value = self.node.value if isinstance(self.node, ast.Assign) else None
        return isinstance(value, ast.Constant) and value.value in (None, ...)

    @cached_property
    def _code(self) -> CodeType | None:
        try:
            return compiled(self.node) if self.node else None
        except UNPARSABLE:
            return None


def first_line_of(node: ast.stmt) -> int:
    """Counts a definition's decorators as part of it."""
    return min(head.lineno for head in [node, *getattr(node, "decorator_list", ())])


def _names_method(node: ast.AST, method: str) -> bool:
    match node:
        case ast.Attribute(ast.Name("grader"), name):
            return name == method
    return False

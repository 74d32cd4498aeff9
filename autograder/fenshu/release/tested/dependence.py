"""Tells which parts of a test depend on the notebook, and which have the same value for every student."""

import ast
import re
from collections.abc import Iterable, Iterator

from fenshu_student.source.names import (
    assigned_names,
    bound_names,
    imported_names,
    local_names,
    mentioned_names,
    names_read,
)

_PURE_LIBRARIES = re.compile(r"(numpy|math|cmath|scipy|sympy|fractions|decimal|itertools)\b")
_UNREPEATABLE = re.compile(r"random|rvs|rng|empty|load|fromfile|genfromtxt")
_PURE_BUILTINS = {
    "abs", "all", "any", "bool", "complex", "dict", "divmod", "enumerate", "float", "int", "len", "list",
    "map", "max", "min", "pow", "range", "reversed", "round", "set", "sorted", "str", "sum", "tuple", "zip",
}  # fmt: skip
_Code = ast.stmt | ast.expr


def called_once(test: ast.Module) -> list[ast.FunctionDef]:
    """Lists the test functions: those that the test defines, calls once, and that run to their end."""
    values = (statement.value for statement in test.body if isinstance(statement, ast.Expr))
    called = {ast.unparse(value.func) for value in values if isinstance(value, ast.Call)}
    mentions = mentioned_names(test)
    return [
        function
        for function in test.body
        if isinstance(function, ast.FunctionDef)
        and not function.decorator_list
        and mentions.count(function.name) == 1
        and function.name in called
        and not any(isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) for node in ast.walk(function))
    ]


class Dependence:
    """Sorts the names of one test. When in doubt, a value counts as depending on the notebook."""

    def __init__(self, test: ast.Module, notebook: Iterable[ast.Module]) -> None:
        above = list(notebook)
        given = {name for tree in above for name in assigned_names(tree)}
        imports = {name: full for tree in above for name, full in imported_names(tree).items()}
        self.imports = {name: full for name, full in imports.items() if name not in given}
        self.imports |= {"np": "numpy"} | imported_names(test)
        self.functions = called_once(test)
        nodes = (node for tree in above for node in ast.walk(tree))
        definitions = (node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda))
        self.read_by_answers = {name for definition in definitions for name in names_read(definition)}
        pure = {
            name
            for name, full in self.imports.items()
            if _PURE_LIBRARIES.match(full) and not _UNREPEATABLE.search(full)
        }
        self._fixed = pure | (_PURE_BUILTINS - given - self.imports.keys())
        bindings = list(self._bindings(test.body, []))
        read_first: set[str] = set()
        own: set[str] = set()
        for names, sources in bindings:
            read_first |= {name for source in sources for name in names_read(source)} - own
            own |= names
        self._fixed |= own - read_first
        while dependent := self._fixed & {
            name for names, sources in bindings if not all(map(self.is_fixed, sources)) for name in names
        }:
            self._fixed -= dependent

    def is_fixed(self, node: _Code) -> bool:
        """Says whether the code has the same value for every student."""
        attributes = (part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute))
        return names_read(node) <= self._fixed and not any(map(_UNREPEATABLE.search, attributes))

    def _bindings(self, body: list[ast.stmt], above: list[_Code]) -> Iterator[tuple[set[str], list[_Code]]]:
        """Yields the names that each statement sets, and what decides their values."""
        for statement in body:
            if isinstance(statement, ast.For):
                yield set(mentioned_names(statement.target)), [*above, statement.iter]
                is_cut = any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(statement))
                control = statement if is_cut else statement.iter
                yield from self._bindings([*statement.body, *statement.orelse], [*above, control])
            elif isinstance(statement, ast.FunctionDef) and statement in self.functions:
                parameters = local_names(statement.args) - self.imports.keys()
                yield parameters, [ast.Name("the notebook", ast.Load())]
                yield from self._bindings(statement.body, above)
            elif not isinstance(statement, ast.Import | ast.ImportFrom):
                names = (bound_names(statement) - self.imports.keys()) | assigned_names(statement)
                yield names, [*above, statement]

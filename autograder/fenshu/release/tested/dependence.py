"""Tells which parts of a test depend on the notebook, and which have the same value for every student."""

import ast
import re
from collections.abc import Iterable, Iterator

from fenshu.course.borrowing import names_read
from fenshu_student.source.names import bound_names

_PURE_LIBRARIES = re.compile(r"(numpy|math|cmath|scipy|sympy|fractions|decimal|itertools)\b")
_UNREPEATABLE = re.compile(r"random|rvs|rng|empty|load|fromfile|genfromtxt")
_PURE_BUILTINS = {
    *("abs", "all", "any", "bool", "complex", "dict", "divmod", "enumerate", "float", "int", "len", "list"),
    *(
        "map",
        "max",
        "min",
        "pow",
        "range",
        "reversed",
        "round",
        "set",
        "sorted",
        "str",
        "sum",
        "tuple",
        "zip",
    ),
}


def imports_in(trees: Iterable[ast.AST]) -> dict[str, str]:
    """Gives the full name of what each imported name stands for."""
    found = {"np": "numpy"}
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.split(".")[0]
                found[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            found |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    return found


def called_once(test: ast.Module) -> list[ast.FunctionDef]:
    """Lists the test functions: those that the test defines, calls once, and that run to their end."""
    calls = [
        each.value for each in test.body if isinstance(each, ast.Expr) and isinstance(each.value, ast.Call)
    ]
    mentions = [each.id for each in ast.walk(test) if isinstance(each, ast.Name)]
    return [
        each
        for each in test.body
        if isinstance(each, ast.FunctionDef)
        and not each.decorator_list
        and mentions.count(each.name) == 1
        and any(ast.unparse(call.func) == each.name for call in calls)
        and not any(isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) for node in ast.walk(each))
    ]


class Dependence:
    """When in doubt, a value depends on the notebook."""

    def __init__(self, test: ast.Module, notebook: Iterable[ast.Module]) -> None:
        above = list(notebook)
        statements = (each for tree in above for each in tree.body)
        given = {
            name
            for each in statements
            if not isinstance(each, ast.Import | ast.ImportFrom)
            for name in _assigned(each)
        }
        self.imports = {name: full for name, full in imports_in([*above, test]).items() if name not in given}
        self.imports |= imports_in([test])
        self.functions = called_once(test)
        definitions = (
            node
            for tree in above
            for node in ast.walk(tree)
            if isinstance(node, ast.FunctionDef | ast.Lambda)
        )
        self.read_by_answers = {name for each in definitions for name in names_read(each)}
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
        while spoilt := self._fixed & {
            name for names, sources in bindings if not all(map(self.is_fixed, sources)) for name in names
        }:
            self._fixed -= spoilt

    def is_fixed(self, node: ast.AST) -> bool:
        attributes = (each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute))
        return names_read(node) <= self._fixed and not any(map(_UNREPEATABLE.search, attributes))

    def _bindings(
        self, body: list[ast.stmt], above: list[ast.AST]
    ) -> Iterator[tuple[set[str], list[ast.AST]]]:
        """Yields the names that each statement sets, and what decides their values."""
        for each in body:
            if isinstance(each, ast.For):
                targets = {node.id for node in ast.walk(each.target) if isinstance(node, ast.Name)}
                yield targets, [*above, each.iter]
                is_cut = any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(each))
                yield from self._bindings([*each.body, *each.orelse], [*above, each if is_cut else each.iter])
            elif isinstance(each, ast.FunctionDef) and each in self.functions:
                parameters = {node.arg for node in ast.walk(each.args) if isinstance(node, ast.arg)}
                yield parameters - self.imports.keys(), [ast.Name("the notebook", ast.Load())]
                yield from self._bindings(each.body, above)
            elif isinstance(each, ast.AugAssign):
                yield (
                    bound_names(each),
                    [*above, each, *(ast.Name(name, ast.Load()) for name in bound_names(each))],
                )
            elif not isinstance(each, ast.Import | ast.ImportFrom):
                yield bound_names(each) - self.imports.keys() | _assigned(each), [*above, each]


def _assigned(statement: ast.stmt) -> set[str]:
    """Unlike `bound_names`, it leaves out imports, and `plt` for `plt.rcParams[...] = ...`."""
    nodes = list(ast.walk(statement))
    stored = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    return bound_names(statement) & (
        stored | {getattr(each, "name", "") for each in nodes if isinstance(each, ast.stmt)}
    )

"""Turns an author's function into source and values, so that it can travel to a worker and be pasted."""

import ast
import copy
import inspect
import sys
from collections.abc import Callable, Collection
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from fenshu.course.settings import read_text
from fenshu_student.source.names import mentioned_names, names_read, with_nested
from fenshu_student.values.code import Code
from fenshu_student.values.walk import with_leaves

_Node = ast.Lambda | ast.FunctionDef
_FAR_BELOW = 1_000_000


class CannotShip(ValueError):
    pass


class Shipper:
    def __init__(self, own: Collection[Path], secret: Collection[Path] = ()) -> None:
        """Functions from the `own` folders travel as source. Those from `secret` files may not travel."""
        self._own, self._secret = own, secret

    def shipped(self, value: Any) -> Any:
        return with_leaves(value, lambda leaf: self.code_of(leaf) if callable(leaf) else leaf)

    def code_of(self, function: Callable[..., Any]) -> Code:
        if isinstance(function, partial):
            given = {f"given_{at}": value for at, value in enumerate((function.func, *function.args))}
            keywords = {f"given_{key}": value for key, value in function.keywords.items()}
            listed = ", ".join([*given, *(f"{key}=given_{key}" for key in function.keywords)])
            return Code(f"functools.partial({listed})", ("import functools",), self.shipped(given | keywords))
        if isinstance(function, FunctionType) and self._is_own(function.__code__.co_filename):
            return self._from_source(function)
        return self._by_name(function)

    def _is_own(self, file: str | None) -> bool:
        if file and Path(file) in self._secret:
            raise CannotShip(f"it uses code from {Path(file).name}, which students would see")
        return bool(file) and any(Path(str(file)).is_relative_to(folder) for folder in self._own)

    def _by_name(self, function: Any) -> Code:
        name = getattr(function, "__name__", "")
        for module in ("builtins", "numpy", getattr(function, "__module__", None), "scipy.special"):
            found = sys.modules.get(module or "")
            if vars(found or sys).get(name) is function and not self._is_own(
                getattr(found, "__file__", None)
            ):
                if module == "builtins":
                    return Code(name)
                if module == "numpy":
                    return Code(f"np.{name}")
                return Code(f"{module}.{name}", (f"import {module}",))
        raise CannotShip(f"`{name or type(function).__name__}` is neither a plain function nor a library's")

    def _from_source(self, function: FunctionType) -> Code:
        node, values = _without_defaults(copy.deepcopy(_node_of(function.__code__)), function)
        known = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        needed = (names_read(node) & known.keys()) - {function.__name__}
        values |= {name: known[name] for name in mentioned_names(node) if name in needed}
        modules = {name: value for name, value in values.items() if isinstance(value, ModuleType)}
        imports = []
        for name, module in modules.items():
            if self._is_own(getattr(module, "__file__", None)):
                raise CannotShip(f"it uses the module `{name}` as a whole. Import the names that it needs")
            del values[name]
            if name != "np":
                alias = "" if name == module.__name__ else f" as {name}"
                imports.append(f"import {module.__name__}{alias}")
        if isinstance(node, ast.Lambda):
            return Code(ast.unparse(node), tuple(imports), self.shipped(values))
        return Code(node.name, (*imports, ast.unparse(node)), self.shipped(values))


def _without_defaults(node: _Node, function: FunctionType) -> tuple[_Node, dict[str, Any]]:
    """Replaces each default with a name. It was computed when the function was made, so it ships as a value."""
    arguments, defaults = [*node.args.posonlyargs, *node.args.args], function.__defaults__ or ()
    values = {
        f"usual_{argument.arg}": value
        for argument, value in zip(arguments[len(arguments) - len(defaults) :], defaults)
    }
    node.args.defaults = [ast.Name(name, ast.Load()) for name in values]
    for argument in (part for part in ast.walk(node.args) if isinstance(part, ast.arg)):
        argument.annotation = None
    if isinstance(node, ast.FunctionDef):
        node.returns = None
    return node, values


def _node_of(code: CodeType) -> _Node:
    for node, compiled in _functions_in(read_text(Path(code.co_filename))):
        if (node.lineno, _identity(compiled)) == (code.co_firstlineno, _identity(code)):
            return node
    raise CannotShip(f"the source of `{code.co_name}` cannot be found. Write it without decorators")


@cache
def _functions_in(text: str) -> list[tuple[_Node, CodeType]]:
    """Pairs each function with its code. Lambdas may share a line, so each is first moved to a line of its own."""
    trees = ast.parse(text), ast.parse(text)
    nodes, moved = ([node for node in ast.walk(tree) if isinstance(node, _Node)] for tree in trees)
    for number, node in enumerate(moved):
        node.lineno = node.end_lineno = _FAR_BELOW + number
        node.col_offset = node.end_col_offset = 0
    # A file is imported whole or run statement by statement, and `np.sin(x)` compiles differently in each.
    parts = trees[1], *(ast.Module([statement], []) for statement in trees[1].body)
    codes = (code for part in parts for code in with_nested(compile(part, "", "exec"))[1:])
    return [
        (nodes[code.co_firstlineno - _FAR_BELOW], code) for code in codes if code.co_firstlineno >= _FAR_BELOW
    ]


def _identity(code: CodeType) -> Any:
    """Gives what tells a function from others on its line: the name of a `def`, or the code of a lambda."""
    if code.co_name.isidentifier():
        return code.co_name
    constants = [_identity(value) if isinstance(value, CodeType) else repr(value) for value in code.co_consts]
    return code.co_code, constants, code.co_names, code.co_varnames, code.co_freevars

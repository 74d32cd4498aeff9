"""Gets the assignment's own modules ready once, so that no worker pays for compiling them or for their libraries."""

import ast
import importlib
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from fenshu_student.source.statements import UNPARSABLE

_compile = SourceFileLoader.source_to_code
_compiled: dict[str, tuple[bytes, CodeType]] = {}
"""For the path that each module has in a worker: its source as it was shipped, and its code."""


def prepare(given: Path, work_folder: str, importable: Collection[str]) -> None:
    """None of the modules runs here."""
    paths = sorted(given.rglob("*.py"))
    own = {name for path in paths for name in path.relative_to(given).with_suffix("").parts}
    allowed = {*importable, *sys.stdlib_module_names} - own
    for path in paths:
        source, name = path.read_bytes(), str(Path(work_folder, path.relative_to(given)))
        with suppress(*UNPARSABLE), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source)
            _compiled[name] = source, compile(tree, name, "exec", dont_inherit=True)
            for library in _imported(tree):
                if library.partition(".")[0] in allowed:
                    with suppress(Exception):  # The cell that imports it will say so.
                        importlib.import_module(library)
    SourceFileLoader.source_to_code = _code_of  # type: ignore[method-assign,assignment]


def is_untouched(path: str) -> bool:
    return path in _compiled and _compiled[path][0] == Path(path).read_bytes()


def _code_of(loader: SourceFileLoader, source: Any, path: Any, *rest: Any, **options: Any) -> CodeType:
    if path in _compiled and _compiled[path][0] == source:
        return _compiled[path][1]
    return _compile(loader, source, path, *rest, **options)


def _imported(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module

"""Finds what code uses from the hidden tests above it. They never run in the notebook, so it must bring that along."""

import ast
from collections.abc import Iterable

from fenshu.course.tested import parsed
from fenshu_student.source.names import bound_names, names_read


def borrowed(code: str, above: Iterable[tuple[str, bool]], only_imports: bool = False) -> list[ast.stmt]:
    """Lists the statements to bring along. `above` is each cell's code, with whether it is a hidden test."""
    needed: set[str] = set()
    for statement in reversed(_statements(code)):
        needed = _needed_before(statement, needed)
    found = []
    earlier = [(statement, is_hidden) for text, is_hidden in above for statement in _statements(text)]
    for statement, is_hidden in reversed(earlier):
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        names = bound_names(statement)
        if is_hidden and (is_import or not only_imports) and (names & needed or "*" in names):
            found.append(statement)
            needed = _needed_before(statement, needed)
        elif not is_hidden:
            needed -= names - names_read(statement)
    return found[::-1]


def _statements(code: str) -> list[ast.stmt]:
    tree = parsed(code)
    return tree.body if tree else []


def _needed_before(statement: ast.stmt, needed: set[str]) -> set[str]:
    own = bound_names(statement) if isinstance(statement, ast.For) else set()
    return needed - bound_names(statement) | names_read(statement) - own

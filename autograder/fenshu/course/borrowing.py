"""Hidden tests never run in the notebook itself, so code brings along what it uses of those above it."""

import ast
from collections.abc import Iterable

from fenshu.course.tested import parsed
from fenshu_student.source.names import bound_names


def names_read(node: ast.AST) -> set[str]:
    """Lists the names that the code reads, without the variables of its own comprehensions and functions."""
    nodes = list(ast.walk(node))
    targets = (each.target for each in nodes if isinstance(each, ast.comprehension))
    inner = {each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)}
    inner |= {each.arg for each in nodes if isinstance(each, ast.arg)}
    if isinstance(node, ast.FunctionDef):
        inner |= {name for statement in node.body for name in bound_names(statement)}
    read = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
    return read - inner


def borrowed(code: str, above: Iterable[tuple[str, bool]], only_imports: bool = False) -> list[ast.stmt]:
    """`above` is the code of the cells above, each with whether it is a hidden test."""
    needed: set[str] = set()
    for statement in reversed(_statements(code)):
        needed = _needed_before(statement, needed)
    found = []
    for statement, is_hidden in reversed(
        [(each, hidden) for text, hidden in above for each in _statements(text)]
    ):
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

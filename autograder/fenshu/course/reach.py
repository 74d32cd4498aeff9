"""Which names a name in one of the author's files rests on."""

import ast

from fenshu_student.source.cell import Cell
from fenshu_student.source.splitting import Splitter


def names_bound_by(node: ast.stmt) -> set[str]:
    statements = Splitter().split(Cell("", ast.unparse(node)))
    return {name for statement in statements for name in statement.binds}


def names_behind(tree: ast.Module, name: str) -> set[str]:
    """Gives the name, the names that the statements which set it read, and so on."""
    statements = Splitter().split(Cell("", ast.unparse(tree)))
    found, count = {name}, 0
    while len(found) > count:
        count = len(found)
        for statement in statements:
            if found.intersection(statement.binds):
                found.update(statement.reads)
    return found

"""Finds the names that the statements of an author's file set, and those that they are computed from."""

import ast

from fenshu_student.source.cell import Cell
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.splitting import Splitter


def names_bound_by(node: ast.stmt) -> set[str]:
    statements = Splitter().split(Cell("", ast.unparse(node)))
    return {name for statement in statements for name in statement.binds}


def names_behind(tree: ast.Module, name: str) -> set[str]:
    """Gives the name, the names that the statements which set it read, and so on."""
    statements = Splitter().split(Cell("", ast.unparse(tree)))
    return Dependencies(statements, [name]).names - {"*"}

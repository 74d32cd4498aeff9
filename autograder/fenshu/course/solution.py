"""Shares out the statements of `reference.py` among the cells of the solution notebook."""

import ast
from collections import defaultdict
from collections.abc import Collection, Sequence

from fenshu_student.program.cell import Cell
from fenshu_student.program.dependencies import Dependencies
from fenshu_student.program.splitting import Splitter
from fenshu_student.program.statements import Statement

SUPPORT = ""


def share_out(text: str, functions: Collection[str], variables: Sequence[str]) -> dict[str, list[Statement]]:
    """Sorts the statements by question, with the rest under SUPPORT. `variables` are in the lesson's order."""
    statements = Splitter().split(Cell("reference.py", text))
    for_functions = Dependencies(statements, functions).needed
    needs = {name: Dependencies(statements, [name]) for name in variables}
    shares: dict[str, list[Statement]] = defaultdict(list)
    seen: list[str] = []
    for statement in statements:
        own = [name for name in (*functions, *variables) if name in statement.binds]
        if not own and not (statement.is_definition or statement.is_import or statement in for_functions):
            # A statement such as `model.fit(X, y)` finishes the answer above it.
            own = [
                name
                for name in reversed(seen)
                if name in statement.reads and not _is_needed(statement, needs)
            ]
            own += [name for name in variables if statement in needs[name].needed]
            own += [name for name in variables if needs[name].may_matter(statement)]
        seen += [name for name in variables if name in statement.binds]
        if not _is_docstring(statement):
            shares[own[0] if own else SUPPORT].append(statement)
    return shares


def _is_needed(statement: Statement, needs: dict[str, Dependencies]) -> bool:
    return any(statement in each.needed for each in needs.values())


def _is_docstring(statement: Statement) -> bool:
    return ast.get_docstring(ast.parse(statement.text.source)) is not None

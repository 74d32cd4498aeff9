"""An import may give an answer's name to a library's function, most often to compare the two."""

import ast
from collections.abc import Sequence

from fenshu_student.source.statements import Statement

Origin = tuple[str, str]
"""A module, and a name in it."""


def compared_with(statements: Sequence[Statement], name: str, is_at_check: bool) -> list[Origin]:
    """Lists the libraries' functions that may have taken the name of a student's `def`, and are no answer.

    Such a function is meant as the answer if the student's check saw it, or if it is imported by name below a
    blank skeleton that has no check.
    """
    binders = [statement for statement in statements if name in statement.binds or "*" in statement.binds]
    imports = {statement: origins for statement in binders if (origins := _origins(statement, name))}
    own = [statement for statement in binders if name in statement.binds and statement not in imports]
    # A `def` that does not parse has no node, and `f = cache(f)` still holds the student's own.
    definitions = [statement for statement in own if statement.is_definition or not statement.node]
    if not (imports and definitions) or any(
        name not in statement.reads for statement in own if statement not in definitions
    ):
        return []
    below = statements[statements.index(own[-1]) :]
    imports_below = [statement for statement in below if statement in imports]
    fills_the_blank = (
        all(statement.is_placeholder for statement in own)
        and not any(name in statement.checked for statement in below)
        and any(name in statement.binds for statement in imports_below)
    )
    if (is_at_check and imports_below) or fills_the_blank:
        return []
    return [origin for origins in imports.values() for origin in origins]


def _origins(statement: Statement, name: str) -> list[Origin]:
    if statement.is_definition or not statement.node:
        return []
    return [
        (node.module or "", name if alias.name == "*" else alias.name)
        for node in ast.walk(statement.node)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if (alias.asname or alias.name) in (name, "*")
    ]

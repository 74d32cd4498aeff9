"""An import may give an answer's name to a library's function, most often to compare the two."""

import ast
from collections.abc import Sequence
from itertools import takewhile

from fenshu_student.source.statements import Statement

Origin = tuple[str, str]
"""A module, and a name in it."""


class ImportsOver:
    """The imports that may take a name from the student's `def` or `class`. There are none if it has another value."""

    def __init__(self, statements: Sequence[Statement], name: str) -> None:
        self._name = name
        binders = [each for each in statements if name in each.binds or "*" in each.binds]
        found = {each: origins for each in binders if (origins := _origins(each, name))}
        own = [each for each in binders if name in each.binds and each not in found]
        # A `def` that does not parse has no node, and `f = cache(f)` still holds the student's own.
        is_defined = (
            bool(found)
            and any(each.is_definition or not each.node for each in own)
            and all(each.is_definition or not each.node or name in each.reads for each in own)
        )
        self._found = found if is_defined else {}
        self._below = statements[statements.index(own[-1]) :] if is_defined else []
        self._is_blank = is_defined and all(each.is_placeholder for each in own)

    def unwanted(self, is_at_the_check: bool) -> list[Origin]:
        """Lists where a library's function would come from, unless it is meant as the answer.

        It is if the student's check saw it, or if it is asked for by name below a blank skeleton that has no check.
        """
        imports = [each for each in self._below if each in self._found]
        has_check = any(self._name in each.checked for each in self._below)
        fills_the_blank = (
            self._is_blank and not has_check and any(self._name in each.binds for each in imports)
        )
        is_meant = (is_at_the_check and imports) or fills_the_blank
        return [] if is_meant else [origin for origins in self._found.values() for origin in origins]

    @property
    def hiding_the_answer(self) -> dict[Statement, list[Origin]]:
        """Gives those that come before any check has seen the student's own."""
        unchecked = takewhile(
            lambda each: self._name not in each.checked, [] if self._is_blank else self._below
        )
        return {each: self._found[each] for each in unchecked if each in self._found}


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

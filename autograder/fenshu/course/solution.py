"""Shares out the statements of `reference.py` among the cells of the solution notebook."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from fenshu.course.layout import Layout
from fenshu_student.program.dependencies import Dependencies
from fenshu_student.program.statements import Statement

SUPPORT = ""


def share_out(
    statements: Sequence[Statement],
    functions: Collection[str],
    variables: Sequence[str],
    lesson_before: Mapping[str, Sequence[Statement]],
    layout: Layout,
) -> dict[str, list[Statement]]:
    """Sorts the statements by question, with the rest under SUPPORT. `variables` are in the lesson's order.

    `lesson_before` gives for each Value, in that order too, the lesson's code since the last one.
    """
    for_functions, work = Dependencies(statements, functions), _Work(statements, variables, lesson_before)
    owners: dict[Statement, str] = {}
    for at, statement in reversed([*enumerate(statements)]):
        sets = [name for name in (*functions, *variables) if name in statement.binds]
        starts = (name for name in sets if name in functions or not work.is_set_above(name, at))
        changes = (name for name in sets if name in variables and not work.is_left_behind(name, at))
        is_support = (
            statement.is_import
            or statement in for_functions.needed
            or (for_functions.may_matter(statement) and not work.may_matter(statement))
        )
        if start := next(starts, ""):
            owners[statement] = start
        elif is_support:
            owners[statement] = next(changes, SUPPORT)
        else:
            owners[statement] = layout.owner(statement) or next(changes, "") or work.owner(at, owners)
    shares: dict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        if not _is_docstring(statement):
            shares[owners[statement]].append(statement)
    return shares


class _Work:
    """Places the statements that set no answer. Any of them may change its data, so those that share data stay in order."""

    def __init__(
        self,
        statements: Sequence[Statement],
        variables: Sequence[str],
        lesson_before: Mapping[str, Sequence[Statement]],
    ) -> None:
        self._statements, self._variables, self._lesson_before = statements, variables, lesson_before
        self._needs = {name: Dependencies(statements, [name]) for name in variables}
        self._linked = _linked_names(statements)

    def may_matter(self, statement: Statement) -> bool:
        """A definition changes nothing, so it matters only to a variable that needs it."""
        return any(
            statement in each.needed if statement.is_definition else each.may_matter(statement)
            for each in self._needs.values()
        )

    def is_set_above(self, variable: str, at: int) -> bool:
        return any(variable in each.binds for each in self._statements[:at])

    def is_left_behind(self, variable: str, at: int) -> bool:
        """Says whether later answers use it both above and below a statement, which is then part of their work."""
        above, below = self._statements[:at], self._statements[at + 1 :]
        later = self._variables[self._variables.index(variable) + 1 :]
        return all(variable in Dependencies(each, later).names for each in (above, below))

    def owner(self, at: int, owners_below: Mapping[Statement, str]) -> str:
        statement = self._statements[at]
        linked = self._linked[statement]
        owners = {name for each, name in owners_below.items() if self._linked[each] & linked}
        above = [name for name in self._variables if name in linked and self.is_set_above(name, at)]
        below = [name for name in self._variables if name in owners]
        if finished := self._finished_by(at, above):
            return finished
        users = [name for name in below if statement in self._needs[name].needed]
        users += [
            name for name in below if name in self._lesson_before or self._needs[name].may_matter(statement)
        ]
        if users:
            return self._earliest(at, below, users[0])
        return above[-1] if above else SUPPORT

    def _finished_by(self, at: int, above: Sequence[str]) -> str:
        """Gives the answer that a statement such as `model.fit(X, y)` finishes, if there is one."""
        statement = self._statements[at]
        if statement.receiver in above:
            return "" if self.is_left_behind(statement.receiver, at) else statement.receiver
        is_needed = any(statement in each.needed for each in self._needs.values())
        return above[-1] if above and above[-1] in statement.reads and not is_needed else ""

    def _earliest(self, at: int, below: Sequence[str], user: str) -> str:
        """Goes back from the answer that uses a statement, as long as the lesson sets nothing that it reads."""
        reads = Dependencies(self._statements[:at], self._statements[at].reads).names
        values, earliest = [*self._lesson_before], user
        for later, name in pairwise(reversed(values[: values.index(user) + 1]) if user in values else ()):
            asked = self._variables[self._variables.index(name) : self._variables.index(later)]
            if reads & {*asked}.union(*(each.binds for each in self._lesson_before[later])):
                break
            earliest = name if name in below else earliest
        return earliest


def _linked_names(statements: Sequence[Statement]) -> dict[Statement, set[str]]:
    """Gives for each statement its own names, and all that other statements use beside those."""
    common = {*vars(builtins)} - {name for each in statements for name in each.binds}
    common = common.union(*(each.binds for each in statements if each.is_import))
    named = {each: (each.reads | each.binds) - common for each in statements}
    groups: list[set[str]] = []
    for names in named.values():
        joined = names.union(*(each for each in groups if each & names))
        groups = [each for each in groups if not each & names] + [joined]
    return {each: next((group for group in groups if group & names), set()) for each, names in named.items()}


def _is_docstring(statement: Statement) -> bool:
    return ast.get_docstring(ast.parse(statement.text.source)) is not None

"""Shares out the statements of `reference.py` among the cells of the solution notebook."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from fenshu_student.program.cell import Cell
from fenshu_student.program.dependencies import Dependencies
from fenshu_student.program.splitting import Splitter
from fenshu_student.program.statements import Statement

SUPPORT = ""


def share_out(
    text: str, functions: Collection[str], variables: Sequence[str], set_before: Mapping[str, set[str]]
) -> dict[str, list[Statement]]:
    """Sorts the statements by question, with the rest under SUPPORT. `variables` are in the lesson's order.

    `set_before` gives for each Value, in that order too, the names that the lesson has set since the last one.
    """
    statements = [each for each in Splitter().split(Cell("reference.py", text)) if not _is_docstring(each)]
    for_functions, work = Dependencies(statements, functions).needed, _Work(statements, variables, set_before)
    owners: dict[Statement, str] = {}
    for at, statement in reversed([*enumerate(statements)]):
        own = [name for name in functions if name in statement.binds]
        own += [name for name in variables if name in statement.binds and not work.is_left_behind(name, at)]
        is_support = statement.is_definition or statement.is_import or statement in for_functions
        owners[statement] = own[0] if own else SUPPORT if is_support else work.owner(at, owners)
    shares: dict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        shares[owners[statement]].append(statement)
    return shares


class _Work:
    """Places the statements that set no answer. Any of them may change its data, so those that share data stay in order."""

    def __init__(
        self, statements: Sequence[Statement], variables: Sequence[str], set_before: Mapping[str, set[str]]
    ) -> None:
        self._statements, self._variables, self._set_before = statements, variables, set_before
        self._needs = {name: Dependencies(statements, [name]) for name in variables}
        self._linked = _linked_data(statements)

    def is_left_behind(self, variable: str, at: int) -> bool:
        """Says whether later answers use it both above and below a statement, which is then part of their work."""
        above, below = self._statements[:at], self._statements[at + 1 :]
        later = self._variables[self._variables.index(variable) + 1 :]
        return any(variable in each.binds for each in above) and all(
            variable in Dependencies(each, later).names for each in (above, below)
        )

    def owner(self, at: int, owners_below: Mapping[Statement, str]) -> str:
        statement = self._statements[at]
        linked = [name for name in self._variables if name in self._linked[statement]]
        above = [name for name in linked if any(name in each.binds for each in self._statements[:at])]
        below = [name for name in linked if name in owners_below.values()]
        if finished := self._finished_by(at, above):
            return finished
        users = [name for name in below if statement in self._needs[name].needed]
        users += [
            name for name in below if name in self._set_before or self._needs[name].may_matter(statement)
        ]
        if users:
            return self._earliest(at, below, users[0])
        return above[-1] if above else SUPPORT

    def _finished_by(self, at: int, above: Sequence[str]) -> str:
        """Gives the answer that a statement such as `model.fit(X, y)` finishes, if there is one."""
        statement = self._statements[at]
        match statement.node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))) if name in above:
                return "" if self.is_left_behind(name, at) else name
        is_needed = any(statement in each.needed for each in self._needs.values())
        return above[-1] if above and above[-1] in statement.reads and not is_needed else ""

    def _earliest(self, at: int, below: Sequence[str], user: str) -> str:
        """Goes back from the answer that uses a statement, as long as the lesson sets nothing that it reads."""
        reads = Dependencies(self._statements[:at], self._statements[at].reads).names
        values, earliest = [*self._set_before], user
        for later, name in pairwise(reversed(values[: values.index(user) + 1]) if user in values else ()):
            if name in reads or reads & self._set_before[later]:
                break
            earliest = name if name in below else earliest
        return earliest


def _linked_data(statements: Sequence[Statement]) -> dict[Statement, set[str]]:
    """Gives for each statement the variables that it names, and all that other statements name beside those."""
    code = [each for each in statements if each.is_definition or each.is_import]
    not_data = {"*", *vars(builtins)}.union(*(each.binds for each in code))
    named = {each: (Dependencies(code, each.reads).names | each.binds) - not_data for each in statements}
    groups: list[set[str]] = []
    for names in named.values():
        joined = names.union(*(each for each in groups if each & names))
        groups = [each for each in groups if not each & names] + [joined]
    return {each: next((group for group in groups if group & names), set()) for each, names in named.items()}


def _is_docstring(statement: Statement) -> bool:
    return ast.get_docstring(ast.parse(statement.text.source)) is not None

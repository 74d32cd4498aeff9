"""Finds the cell for each intermediate line of `reference.py`: one that is not the first to set an answer.

Any such line may change its data, so those that share data stay in order.

- A line in a paragraph that sets just one answer is part of that answer.
- Any other line, such as `rides = rides.dropna()`, is part of the next answer that works on the same data.
- A line that changes an earlier answer's variable, or calls its method, is part of that answer, unless later
  answers use the variable both before and after it.
- A line `# %% name` overrides these: what follows it, to the end of that answer's paragraph, is part of `name`.
"""

import ast
import builtins
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from fenshu.course.layout import Layout
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.statements import Statement

LessonBefore = Mapping[str, Sequence[Statement]]
"""For each Value, in the lesson's order, the lesson's code since the last one."""

# The global generators are data that no variable names.
_DRAWS, _GENERATOR = re.compile(r"\brandom\b|seed\("), "<generator>"


class Working:
    def __init__(
        self,
        statements: Sequence[Statement],
        variables: Sequence[str],
        lesson_before: LessonBefore,
        layout: Layout,
    ) -> None:
        self._statements, self._variables, self._layout = statements, variables, layout
        self._lesson_before, self._values = lesson_before, [*lesson_before]
        self._needs = {name: Dependencies(statements, [name]) for name in variables}
        self._modules = {name for statement in statements if statement.is_import for name in statement.binds}
        self._linked = _linked_names(statements, self._modules)

    def may_matter(self, statement: Statement) -> bool:
        return any(needs.may_matter(statement) for needs in self._needs.values())

    def is_set_above(self, variable: str, at: int) -> bool:
        return any(variable in statement.binds for statement in self._statements[:at])

    def changed_answer(self, at: int) -> str:
        """Gives the answer that a statement such as `total += x` or `model.fit(X)` goes on with, if any."""
        statement = self._statements[at]
        changed = (name for name in self._variables if name in (*statement.binds, statement.receiver))
        return next(
            (name for name in changed if self.is_set_above(name, at) and not self._is_left(name, at)), ""
        )

    def owner(self, at: int, owners_below: Mapping[Statement, str]) -> str:
        """Gives the variable in whose cell a statement runs, or nothing if it runs before the lesson."""
        statement, linked = self._statements[at], self._linked[self._statements[at]]
        owners = {name for other, name in owners_below.items() if self._linked[other] & linked}
        above = [name for name in self._variables if name in linked and self.is_set_above(name, at)]
        above = [name for name in above if name in self._values] or above
        below = [name for name in self._variables if name in owners]
        users = [name for name in below if statement in self._needs[name].needed]
        if above and self._may_finish(statement, above[-1]):
            return above[-1]
        if self._stays_in_its_paragraph(statement, users, below):
            return self._layout.beside(statement)
        if (
            self._layout.is_above_the_answers(statement)
            and not statement.binds | statement.reads - self._modules
        ):
            return ""  # A seed at the top of the file is no part of an answer.
        users += [name for name in below if name in self._values or self._needs[name].may_matter(statement)]
        if users:
            return self._earliest(at, below, users[0])
        return above[-1] if above else ""

    def _is_left(self, variable: str, at: int) -> bool:
        """Says whether later answers use it both above and below a statement, which is then part of their work."""
        above, below = self._statements[:at], self._statements[at + 1 :]
        later = self._variables[self._variables.index(variable) + 1 :]
        return all(variable in Dependencies(part, later).names for part in (above, below))

    def _may_finish(self, statement: Statement, variable: str) -> bool:
        """Says whether a statement may complete a variable in place, as `train(model, X)` does."""
        is_needed = any(statement in needs.needed for needs in self._needs.values())
        may_change = not (is_needed or statement.receiver or only_inspects(statement))
        return may_change and variable in statement.reads

    def _stays_in_its_paragraph(
        self, statement: Statement, users: Sequence[str], below: Sequence[str]
    ) -> bool:
        name = self._layout.beside(statement)
        if name not in self._values or {*users} & {*self._variables[: self._variables.index(name)]}:
            return False
        return self._layout.starts[name] < statement.text.first_line or name in (users or below)

    def _earliest(self, at: int, below: Sequence[str], user: str) -> str:
        """Goes back from the answer that uses a statement, as long as the lesson changes nothing that it reads."""
        reads = Dependencies(self._statements[:at], self._statements[at].reads).names - self._modules
        earliest, back = user, self._values[self._values.index(user) :: -1] if user in self._values else []
        for later, name in pairwise(back):
            asked = self._variables[self._variables.index(name) : self._variables.index(later)]
            if reads & {*asked}.union(*map(_may_change, self._lesson_before[later])):
                break
            earliest = name if name in below else earliest
        return earliest


def only_inspects(statement: Statement) -> bool:
    match statement.node:
        case ast.Assert() | ast.Expr(ast.Call(ast.Name("print" | "display"))):
            return True
    return False


def _may_change(statement: Statement) -> set[str]:
    match statement.node:
        case ast.Assign([ast.Name()]) | ast.FunctionDef():
            return {*statement.binds}
    return set() if only_inspects(statement) else statement.reads | statement.binds


def _linked_names(statements: Sequence[Statement], modules: set[str]) -> dict[Statement, set[str]]:
    """Gives for each statement its own names, and all that other statements use beside those."""
    common = {*vars(builtins)} - {name for statement in statements for name in statement.binds} | modules
    named = {statement: (statement.reads | statement.binds) - common for statement in statements}
    for statement in statements:
        if _DRAWS.search(statement.text.source) and not statement.is_import:
            named[statement].add(_GENERATOR)
    groups: list[set[str]] = []
    for names in named.values():
        joined = names.union(*(group for group in groups if group & names))
        groups = [group for group in groups if not group & names] + [joined]
    group_of = {name: group for group in groups for name in group}
    return {statement: group_of[min(names)] if names else set() for statement, names in named.items()}

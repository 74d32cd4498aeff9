"""The code of a submission, ready to run: its statements, its modules, and what depends on what."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from fenshu.intake.statements import Statement


@dataclass(frozen=True)
class Program:
    statements: tuple[Statement, ...]
    questions: tuple[str, ...]
    sources: Mapping[str, str] = field(default_factory=dict)
    """The text of each place, for tracebacks."""
    modules: Mapping[str, tuple[Statement, ...]] = field(default_factory=dict)
    """The student's own."""
    language: str = ""

    @cached_property
    def binders(self) -> dict[str, list[Statement]]:
        binders = defaultdict(list)
        for statement in self.statements:
            for name in statement.binds:
                binders[name].append(statement)
        return dict(binders)

    @cached_property
    def needed(self) -> set[Statement]:
        """The statements that the answers seem to depend on."""
        return self._behind(self.questions)

    def names_behind(self, question: str) -> set[str]:
        """Every name that an answer may use, directly or not."""
        statements = self._behind([question])
        if any(statement.is_import for statement in statements):
            statements.update(*self.modules.values())
        return set().union(*(statement.reads for statement in statements))

    def _behind(self, names: Iterable[str]) -> set[Statement]:
        found: set[Statement] = set()
        seen = {*names, "*"}
        pending = list(seen)
        while pending:
            for statement in self.binders.get(pending.pop(), ()):
                if statement not in found:
                    found.add(statement)
                    pending += statement.reads - seen
                    seen |= statement.reads
        return found

    @cached_property
    def every_statement(self) -> tuple[Statement, ...]:
        return (*self.statements, *(each for module in self.modules.values() for each in module))

    @cached_property
    def may_matter(self) -> set[Statement]:
        """Also those that may change what is needed, such as `W.fill(1)`, or `setup()` with its `global`."""
        whole = Program(self.every_statement, self.questions) if self.modules else self
        plain = [each for each in whole.statements if not (each.is_definition or each.is_import)]
        data = {name for each in plain if each in whole.needed for name in each.binds}.difference(
            self.questions
        )
        functions = (
            each for each in whole.statements if each.is_definition and each.binds.isdisjoint(self.questions)
        )
        changers = [each.binds for each in functions if each.reads & data or each.sets_globals]
        data = data.union(*changers)
        return whole.needed | {each for each in plain if each.reads & data}

    @cached_property
    def reused_names(self) -> set[str]:
        """Functions and modules that the answers use, whose name a statement may have given to a value."""
        needed = [each for each in self.statements if each in self.needed]
        used = set().union(*(each.reads for each in needed))
        names = set(self.questions)
        for name, binders in self.binders.items():
            if name in used and name not in names and (len(binders) > 1 or hasattr(builtins, name)):
                users = [each for each in needed if name in each.reads]
                is_called = any(name in each.calls for each in users if each not in binders[1:])
                # As in `key=abs`, where the built-in is what the student's check saw.
                is_used_first = hasattr(builtins, name) and any(
                    self.statements.index(each) < self.statements.index(binders[0]) for each in users[:1]
                )
                if is_called or is_used_first or any(each.is_import for each in binders):
                    names.add(name)
        return names

    @cached_property
    def answers(self) -> list[Statement]:
        """The statements that really answer a question, here or in an imported module."""
        questions = set(self.questions)
        return [
            each
            for each in self.every_statement
            if each.binds & questions and not (each.is_import or each.is_placeholder)
        ]

    @cached_property
    def answered(self) -> set[str]:
        return {name for each in self.answers for name in each.binds}.intersection(self.questions)

    def essence(self) -> tuple[str, ...]:
        """Equal for two copies that differ only in comments, outputs and scratch work."""
        statements = [each for each in self.statements if each in self.needed and not each.is_import]
        statements += [each for module in self.modules.values() for each in module]
        texts = (_dump(each) for each in statements if not each.is_placeholder)
        return tuple(dict.fromkeys(texts))


def _dump(statement: Statement) -> str:
    try:
        return ast.dump(statement.node) if statement.node else statement.frame.code
    except RecursionError:
        return repr(statement)

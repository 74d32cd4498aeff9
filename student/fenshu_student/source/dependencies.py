"""Which statements an answer seems to depend on. It is a guess, so it never decides what a plain run runs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from fenshu_student.source.statements import Statement


class Dependencies:
    def __init__(self, statements: Sequence[Statement], names: Iterable[str]) -> None:
        self._statements = statements
        binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in statements:
            for name in statement.binds:
                binders[name].append(statement)
        self.names = {*names, "*"}
        """These are the names asked for, and all that they are computed from."""
        self.needed: set[Statement] = set()
        pending = list(self.names)
        while pending:
            for statement in binders.get(pending.pop(), ()):
                if statement not in self.needed:
                    self.needed.add(statement)
                    pending += statement.reads - self.names
                    self.names |= statement.reads

    @cached_property
    def _data(self) -> set[str]:
        """Lists the variables among the names, and the functions that may change one."""
        plain = (code for code in self.needed if not (code.is_definition or code.is_import))
        data = {name for statement in plain for name in statement.binds} & self.names
        others = (other for other in self._statements if other.is_definition and other not in self.needed)
        return data.union(
            *(other.binds for other in others if "global " in other.text.source or data & other.reads)
        )

    def may_matter(self, statement: Statement) -> bool:
        """Says whether it is needed or may change what is, like `W.fill(1)`, or `setup()` with its `global`."""
        if statement.is_definition or statement.is_import or statement in self.needed:
            return True
        return not self._data.isdisjoint(statement.reads)

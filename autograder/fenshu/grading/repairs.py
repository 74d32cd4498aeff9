"""The student's notebook as the second run plays it. The repairs are the same whichever answers have failed.

Each statement runs by itself, so that an error or an endless loop takes no other statement along.
"""

import ast
import builtins
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from fenshu_student.cases.checks import Checks
from fenshu_student.source.broken_definitions import with_errors_confined
from fenshu_student.source.cell import Cell
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.homes import holder_of, method_of
from fenshu_student.source.plan import Plan, Step, request_step
from fenshu_student.source.program import Program, used_before_defined
from fenshu_student.source.statements import Statement


class RepairedNotebook:
    """A position counts the notebook's statements, from the top."""

    def __init__(self, program: Program, questions: Sequence[str]) -> None:
        self._statements, self._position = program.statements, 0
        self._answers = {name: self._setting(name) for name in questions}
        """For each question: the positions of the statements that set it or call its methods."""
        self._asked_by_method = {
            holder_of(home.question) for home in program.lesson.homes if method_of(home.question)
        }
        self._checks = {
            holder_of(name): at for at, statement in enumerate(self._statements) for name in statement.checked
        }
        self._left_out = {
            statement
            for cell in program.cells
            for statement in program.splitter.split(cell)
            if program.is_skipped(statement, cell)
        }
        self._left_out.update(self._spare_skeletons())
        kept = [statement for statement in self._statements if statement not in self._left_out]
        used = {name for statement in kept for name in statement.reads}
        self.used_too_early = used_before_defined(kept, used - vars(builtins).keys())
        """The names that are used above the statement that defines them, if any does."""
        called = {
            call.func.id for statement in kept for call in statement.calls if isinstance(call.func, ast.Name)
        }
        self._tools = sorted(_imported(kept) | called)
        defined = {name for statement in kept for name in statement.binds}
        deleted = [statement for statement, _ in program.lesson.statements if not statement.binds & defined]
        self._opening = self._self_sufficient([*deleted, *kept])

    def plan_opening(self, plan: Plan) -> None:
        """A definition, an import or a constant runs first if it stands below its use, or only in the lesson."""
        # An annotation that was never imported then costs nothing.
        plan.steps.append(Step(Cell("repair", "from __future__ import annotations")))
        for statement in self._opening:
            plan.add_statement(statement, ends_cell=True)

    def plan_to_check(self, plan: Plan, question: Checks) -> None:
        """Goes on to a question's check, or past its answer if no check stands below that."""
        name = holder_of(question.id)
        last, working = self._answer_at_check(name), self._working_of(name)
        if last is not None and last < self._position:
            # It ran before the earlier answers were replaced, since it stands above one of their checks.
            self._add(plan, range(working.start, min(working.stop, self._position)))
        is_checked = name in self._checks and self._checks[name] >= (last or 0)
        stop = self._checks[name] + 1 if is_checked else working.stop
        self._add(plan, range(self._position, stop))
        self._position = max(self._position, stop)
        if question.is_called:
            plan.steps.append(request_step("in_second_run", "restore", [*self._tools, name]))
        if is_checked:
            plan.checked_at[question.id] = plan.end

    def _add(self, plan: Plan, positions: range) -> None:
        statements = [self._statements[at] for at in positions if self._statements[at] not in self._left_out]
        for statement, following in pairwise([*statements, None]):
            assert statement
            if statement.binds & self._asked_by_method:
                text = statement.text._replace(source=with_errors_confined(statement.text))
                statement = replace(statement, text=text)
            plan.add_statement(statement, not following or following.text.place != statement.text.place)

    def _setting(self, name: str) -> list[int]:
        """A star import counts only if nothing else sets the name, and a blank skeleton only if nothing does."""
        own, stars, blanks = list[int](), list[int](), list[int]()
        for at, statement in enumerate(self._statements):
            if name in statement.binds and statement.is_placeholder:
                blanks.append(at)
            elif name in statement.binds or (own and name == statement.receiver):
                own.append(at)
            elif "*" in statement.binds:
                stars.append(at)
        return own or stars or blanks

    def _answer_at_check(self, name: str) -> int | None:
        """Gives the last statement that sets the answer above its check, or anywhere if there is no such one."""
        setting = self._answers[name]
        return max([at for at in setting if at < self._checks.get(name, 0)] or setting, default=None)

    def _working_of(self, name: str) -> range:
        """Gives the statements around an answer, from the previous check or answer to the end of its cell."""
        last = self._answer_at_check(name)
        if last is None:
            return range(0)
        places = [statement.text.place for statement in self._statements]
        borders = {at for at, statement in enumerate(self._statements) if statement.checked}
        borders.update(setting[0] for other, setting in self._answers.items() if setting and other != name)
        first = self._answers[name][0]
        start = max((at + 1 for at in borders if at < first), default=0)
        while start and places[start] == places[start - 1] != places[first]:
            start += 1
        rest_of_cell = [*takewhile(lambda at: places[at] == places[last], range(last + 1, len(places)))]
        return range(start, last + 1 + (len(rest_of_cell) if borders.isdisjoint(rest_of_cell) else 0))

    def _spare_skeletons(self) -> Iterator[Statement]:
        """Yields the blank copies of an answer that is written elsewhere. Above it, `best = None` may be working."""
        for name, setting in self._answers.items():
            for at, statement in enumerate(self._statements if setting else ()):
                is_blank = name in statement.binds and statement.is_placeholder
                if is_blank and at not in setting and (statement.is_definition or at > setting[-1]):
                    yield statement

    def _self_sufficient(self, statements: Sequence[Statement]) -> list[Statement]:
        """Lists what defines a name that is used too early, as far as it needs no variable of the notebook."""
        known = _imported(statements) | vars(builtins).keys()
        candidates = [
            statement
            for statement in statements
            if (statement.is_definition or statement.reads <= known)
            and not (statement.is_placeholder or statement.magic or statement.binds & {"*", *vars(builtins)})
        ]
        needed = Dependencies(candidates, self.used_too_early).needed
        candidates.sort(key=lambda statement: not statement.is_import)
        return [statement for statement in candidates if statement in needed]


def _imported(statements: Sequence[Statement]) -> set[str]:
    return {name for statement in statements if statement.is_import for name in statement.binds}

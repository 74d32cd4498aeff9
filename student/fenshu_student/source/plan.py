"""The steps that a shell runs, and where among them each question was checked."""

import ast
import warnings
from dataclasses import dataclass, field
from typing import NamedTuple

from fenshu_student.source.cell import Cell
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.program import PLOTTING_WORDS, Program
from fenshu_student.source.statements import UNPARSABLE, Statement


class Step(NamedTuple):
    text: Cell
    continues: bool = False
    """It is the rest of the previous step's cell, and fails if that did."""
    retries: int | None = None
    """It runs only if that earlier step missed a name."""
    number: int = 0
    """The number that its cell gets under Run All, as in `Out[3]`."""


@dataclass
class Plan:
    """A position counts the steps that have run, so the last one is the end of the notebook."""

    program: Program
    steps: list[Step] = field(default_factory=list)
    origins: dict[int, Cell] = field(default_factory=dict)
    """The cell that each step of the student's came from."""
    checked_at: dict[str, int] = field(default_factory=dict)
    redefined: set[str] = field(default_factory=set)
    """The questions whose name is defined again below their last check."""
    _definitions: dict[str, list[int]] = field(default_factory=dict)
    _plotting: dict[str, bool] = field(default_factory=dict)

    def positions_of(self, question: str, lower_answer_counts: bool) -> list[int]:
        """Where the answer may be graded, in order of preference.

        That is at its check, so that scratch work below cannot spoil it. But if it or one of its helpers
        is defined again below the check, that is a newer answer, which comes first.
        """
        end = len(self.steps)
        check = self.checked_at.get(question, end)
        return list(
            dict.fromkeys(
                [end, check] if lower_answer_counts and self._is_outdated(question, check) else [check, end]
            )
        )

    def _is_outdated(self, question: str, check: int) -> bool:
        again = {name for name, at in self._definitions.items() if at[0] <= check < at[-1]}
        return question in self.redefined or bool(
            again and again & Dependencies(self.program.statements, [question]).names
        )

    def bound_by(self, step: int) -> set[str]:
        return {name for each in self.program.splitter.split(self.steps[step].text) for name in each.binds}

    def uses_matplotlib(self, question: str) -> bool:
        if self.program.plots and question not in self._plotting:
            needed = Dependencies(self.program.statements, [question]).needed
            self._plotting[question] = any(
                word in each.text.source for each in needed for word in PLOTTING_WORDS
            )
        return self._plotting.get(question, False)

    def add_cell(self, cell: Cell) -> None:
        """Adds it whole, pausing after any check within it."""
        if self.program.is_demonstration(cell):
            statements = self.program.splitter.split(cell) if "grader.check" in cell.source else []
            self._note(statements)
            return
        statements = self.program.splitter.split(cell)
        pauses = [
            i + 1 for i, each in enumerate(statements[:-1]) if _ends_with_check(each, statements[i + 1])
        ]
        pauses = pauses if pauses and _is_plain_python(cell.source) else []
        lines, taken = cell.source.split("\n"), 0
        for start, stop in zip([0, *pauses], [*pauses, len(statements)]):
            last = (
                statements[stop - 1].last_line - cell.first_line + 1 if stop < len(statements) else len(lines)
            )
            text = Cell(cell.place, "\n".join(lines[taken:last]), cell.first_line + taken)
            self.origins[len(self.steps)] = cell
            self.steps.append(Step(text, continues=start > 0, number=self.program.counts[cell]))
            self._note(statements[start:stop])
            taken = last

    def add_statement(self, statement: Statement, source: str | None = None) -> None:
        self.steps.append(Step(statement.text._replace(source=source or statement.text.source)))
        self._note([statement])

    def _note(self, statements: list[Statement]) -> None:
        for statement in statements:
            if not statement.is_placeholder:
                self.redefined |= self.checked_at.keys() if "*" in statement.binds else statement.binds
                for name in statement.binds if statement.is_definition else ():
                    self._definitions.setdefault(name, []).append(len(self.steps))
            for question in statement.checked:
                self.checked_at[question] = len(self.steps)
                self.redefined.discard(question)


def plain_plan(program: Program) -> Plan:
    """Plans Run All, less the lesson's demonstrations."""
    plan = Plan(program)
    for cell in program.cells:
        plan.add_cell(cell)
    return plan


def _ends_with_check(statement: Statement, following: Statement) -> bool:
    return bool(statement.checked) and statement.last_line < following.text.first_line


def _is_plain_python(source: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(source)
    except UNPARSABLE:
        return False
    return True

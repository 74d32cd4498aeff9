"""The steps that a shell runs, and where among them each question is checked."""

import ast
import warnings
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from fenshu_student.source.cell import Cell
from fenshu_student.source.program import Program
from fenshu_student.source.statements import UNPARSABLE, Statement

# Students reach for these out of habit. They only show things, and no handout installs them by default.
ONLY_FOR_SHOW = ("ipdb", "otter", "seaborn")


class Step(NamedTuple):
    text: Cell
    number: int = 0
    """The number that its cell gets under Run All, as in `Out[3]`."""
    continues: bool = False
    """Whether it is the rest of the previous step's cell, and so is skipped if that step failed."""
    ends_cell: bool = True
    """Whether the shell then tidies up as it does after a cell, which closes the open figures."""
    request: tuple[Any, ...] = ()
    """A request to the worker that takes the place of running the text."""


def request_step(action: str, *arguments: Any) -> Step:
    return Step(Cell("", ""), request=(action, *arguments))


@dataclass
class Plan:
    """A position counts the steps that have run, so the last position is the end of the notebook."""

    program: Program
    steps: list[Step] = field(default_factory=list)
    checked_at: dict[str, int] = field(default_factory=dict)
    """The position of each question's last check."""
    only_at: dict[str, int] = field(default_factory=dict)
    """The position of each question that is not tried again at the end."""

    @property
    def end(self) -> int:
        return len(self.steps)

    def add_cell(self, cell: Cell) -> None:
        """Adds a cell whole, but pauses after any check within it."""
        statements = self.program.splitter.split(cell)
        pauses = [
            at + 1
            for at, (statement, following) in enumerate(zip(statements, statements[1:]))
            if statement.checked and statement.last_line < following.text.first_line
        ]
        if pauses and not _is_plain_python(cell.source):
            pauses = []
        lines, taken = self._opened(cell.source, statements).split("\n"), 0
        for start, stop in zip([0, *pauses], [*pauses, len(statements)]):
            is_last = stop == len(statements)
            last = len(lines) if is_last else statements[stop - 1].last_line - cell.first_line + 1
            text = Cell(cell.place, "\n".join(lines[taken:last]), cell.first_line + taken)
            self.steps.append(Step(text, self.program.counts[cell], continues=start > 0, ends_cell=is_last))
            for statement in statements[start:stop]:
                self.note_checks(statement)
            taken = last

    def add_statement(self, statement: Statement, ends_cell: bool) -> None:
        source = self._opened(statement.text.source, [statement])
        self.steps.append(Step(statement.text._replace(source=source), ends_cell=ends_cell))

    def note_checks(self, statement: Statement) -> None:
        self.checked_at.update(dict.fromkeys(statement.checked, self.end))

    def names_set(self, start: int, stop: int) -> set[str]:
        """Lists the names that the steps between two positions set or change."""
        split = self.program.splitter.split
        statements = (statement for step in self.steps[start:stop] for statement in split(step.text))
        return {name for statement in statements for name in (*statement.binds, statement.receiver)}

    def _opened(self, source: str, statements: list[Statement]) -> str:
        """In a worker `grader.ready` is always false, so a demonstration that has to run is let past it."""
        if "grader.ready" in source and not self.program.needed_demonstrations.isdisjoint(statements):
            return source.replace("grader.ready", "(lambda *_: True)")
        return source


def plain_plan(program: Program) -> Plan:
    """Plans Run All. A script has no cells, so each of its statements counts as one."""
    plan = Plan(program, preparations(program))
    loaded = plan.end
    for cell in program.cells:
        if program.is_script or program.is_demonstration(cell):
            statements = program.splitter.split(cell)
            for statement in statements:
                if not program.is_skipped(statement, cell):
                    plan.add_statement(statement, ends_cell=statement is statements[-1])
                plan.note_checks(statement)
        else:
            plan.add_cell(cell)
    if not program.edits_modules:
        # A module's answer is tried before any cell runs, so that no cell can cost it marks.
        plan.only_at = dict.fromkeys(program.lesson.in_modules, loaded)
        plan.checked_at |= plan.only_at
    return plan


def preparations(program: Program) -> list[Step]:
    """Lists the steps that make up for how the student's machine, or the way of an upload, differs from a worker."""
    steps = []
    if program.mentions(*ONLY_FOR_SHOW):
        steps.append(request_step("excuse_modules", ONLY_FOR_SHOW))
    if program.modules:
        steps.append(request_step("find_modules", dict(program.modules)))
    if program.lesson.homes:
        steps += [request_step("set_homes", program.lesson.homes), request_step("load_modules")]
    return steps


def _is_plain_python(source: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(source)
    except UNPARSABLE:
        return False
    return True

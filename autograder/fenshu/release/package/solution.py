"""The solution notebook as a bundle stores it, with the question that each piece of code answers."""

from itertools import takewhile

from fenshu.course.assignment import Assignment
from fenshu.course.solution import SUPPORT
from fenshu.grading.solution import LESSON, Solution
from fenshu.release.package.module_solutions import solution_files
from fenshu_student.source.cell import Cell
from fenshu_student.source.homes import method_of
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.statements import Statement


def solution_of(assignment: Assignment) -> Solution:
    support = [statement.text.source for statement in assignment.solution[SUPPORT]]
    cells = [(LESSON, "import numpy as np")]
    for at, cell in enumerate(assignment.lesson):
        if cell.kind == "question":
            cells.append((cell.text, "\n".join(line.text.source for line in assignment.solution[cell.text])))
        elif cell.kind == "code" and not cell.is_demonstration:
            cells.append((LESSON, cell.text))
        elif cell.kind == "answer" and (asked := _questions_on(assignment, at)):
            for statement in Splitter().split(Cell("", assignment.answers[cell.name].code)):
                cells.append((_owner(statement, asked, assignment), statement.text.source))
                if not (assignment.settings.second_run or statement.binds & assignment.questions.keys()):
                    support.append(statement.text.source)  # An earlier answer in this cell may need it.
    apart = (home for home in assignment.homes if home.file or method_of(home.question))
    files = {home.question: solution_files(assignment, home) for home in apart}
    return Solution(tuple(support), tuple(cells), files)


def _questions_on(assignment: Assignment, answer_cell: int) -> list[str]:
    """Lists the questions below an imported answer cell, as far as the next exercise."""
    below = assignment.lesson[answer_cell:]
    start = next((at for at, cell in enumerate(below) if cell.kind == "question"), len(below))
    exercise = takewhile(lambda cell: cell.kind != "answer", below[start:])
    return [cell.text for cell in exercise if cell.kind == "question"]


def _owner(statement: Statement, asked: list[str], assignment: Assignment) -> str:
    """An imported test may be about any part of its exercise, so none of that is adopted before its last question."""
    own = [name for name in asked if name in statement.binds]
    return own[-1] if own and not assignment.settings.second_run else asked[-1]

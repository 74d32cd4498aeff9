"""Builds the handout's notebook and the solution notebook from a lesson and the reference."""

import ast
from collections.abc import Iterator, Sequence

import nbformat

from fenshu.course.assignment import Assignment
from fenshu.course.lesson import LessonCell, owner_of
from fenshu.course.solution import SUPPORT
from fenshu.release.kinds.lookup import kind_of
from fenshu.release.package.skeletons import public_methods, signature
from fenshu.release.package.stated_rules import before_setup, closing
from fenshu.release.phrases import say
from fenshu.release.tested.outline import landmarks_of
from fenshu_student.cases.checks import Checks
from fenshu_student.notebook.handout import notebook_stamp
from fenshu_student.source.homes import holder_of
from fenshu_student.source.names import bound_names, mentioned_names
from fenshu_student.source.program import Lesson
from fenshu_student.source.restoring import CHECK

SUMMARY, EXPORT = "grader.summary()", "grader.export()"


def notebook_bytes(
    assignment: Assignment, checks: Sequence[Checks], language: str, solved: bool = False
) -> bytes:
    cells = []
    for number, (kind, text, *_) in enumerate(_cells(assignment, checks, language, solved)):
        new_cell = nbformat.v4.new_markdown_cell if kind == "markdown" else nbformat.v4.new_code_cell
        cells.append(new_cell(text, id=f"cell-{number}"))
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
        "fenshu": notebook_stamp(assignment.id, language),
    }
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata)) + "\n").encode()


def given_lesson(assignment: Assignment, checks: Sequence[Checks]) -> Lesson:
    """Gives every cell of the handouts that is not an answer."""
    answers = {
        kind_of(assignment, name).blank_cell(language)
        for name in assignment.questions
        for language in assignment.lessons
    }
    every = (
        cell for language in assignment.lessons for cell in _cells(assignment, checks, language, solved=False)
    )
    given = [cell for cell in dict.fromkeys(every) if cell not in answers]
    code = [cell for cell in given if cell.kind == "code"]
    shown = (cell.text.strip() for cell in code if cell.is_demonstration)
    texts = (
        cell.text.strip()
        for cell in given
        if cell.kind == "markdown" and (assignment.written or assignment.is_imported)
    )
    return Lesson(
        tuple(dict.fromkeys(cell.text for cell in code)),
        frozenset(shown),
        frozenset(texts),
        landmarks_of(assignment),
        assignment.settings.before_each_cell,
        assignment.homes,
    )


def _cells(
    assignment: Assignment, checks: Sequence[Checks], language: str, solved: bool
) -> Iterator[LessonCell]:
    lesson = [cell for cell in assignment.lessons[language] if cell.kind != "notebook"]
    by_id = {question.id: question for question in checks}
    introduction = 1 if lesson[0].kind == "markdown" else 0
    yield from lesson[:introduction]
    yield LessonCell("markdown", before_setup(assignment, language))
    yield LessonCell("code", _setup(assignment, language))
    support = [
        statement
        for statement in assignment.solution[SUPPORT]
        if statement.text.source != "import numpy as np"
    ]
    if solved and support:
        yield LessonCell("code", "\n\n".join(statement.text.source for statement in support))
    # A written question's check follows the answer cells that are named after it.
    last = {owner_of(cell): cell for cell in lesson if owner_of(cell) in assignment.written}
    for cell in lesson[introduction:]:
        checked = owner_of(cell) if cell is last.get(owner_of(cell)) else ""
        if cell.kind == "question":
            yield _instruction(assignment, by_id[cell.text], language)
            if cell.text not in last:
                yield from _above_the_check(assignment, cell, language, solved)
                checked = cell.text
        elif cell.kind == "answer":
            yield cell._replace(text=assignment.answers[cell.name].code) if solved else cell
        else:
            yield cell
        if checked:
            yield LessonCell("code", CHECK.format(checked), is_demonstration=True)
    yield LessonCell("markdown", closing(assignment, language))
    yield from (LessonCell("code", call, is_demonstration=True) for call in (SUMMARY, EXPORT))


def _above_the_check(
    assignment: Assignment, question: LessonCell, language: str, solved: bool
) -> Iterator[LessonCell]:
    """Yields what stands between a question's instruction and its check."""
    if tested := assignment.tested.get(question.text):
        # No check runs this test, and the cells below may need what it defines.
        if tested.by_hand and tested.as_cell and tested.public_code:
            yield LessonCell("code", tested.public_code, is_demonstration=True)
        return
    kind = kind_of(assignment, question.text)
    is_in_an_answer_cell = bool(question.name)
    if kind.has_a_cell and not is_in_an_answer_cell:
        yield kind.solved_cell(language) if solved else kind.blank_cell(language)


def _setup(assignment: Assignment, language: str) -> str:
    """Imports NumPy, and whatever the skeletons' annotations need."""
    reference = assignment.reference
    definitions = filter(None, map(reference.definition, dict.fromkeys(map(holder_of, assignment.functions))))
    signatures = (
        signature(reference, part) for whole in definitions for part in (whole, *public_methods(whole))
    )
    wanted = {name for header in signatures for name in mentioned_names(header)}
    imports = [
        ast.unparse(node)
        for node in reference.tree.body
        if isinstance(node, ast.Import | ast.ImportFrom) and bound_names(node) & wanted
    ]
    lines = dict.fromkeys(["import numpy as np", *imports, "from fenshu_student import Grader"])
    return "\n".join([*lines, "", f'grader = Grader("{assignment.id}", language="{language}")'])


def _instruction(assignment: Assignment, checks: Checks, language: str) -> LessonCell:
    points = assignment.questions[checks.id].points
    worth = say(language, "one_point" if points == 1 else "points", points=points)
    return LessonCell("markdown", f"{worth} {kind_of(assignment, checks.id).instruction(checks, language)}")

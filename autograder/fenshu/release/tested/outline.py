"""An imported lesson as the grader knows it, and as programs that the sandbox can run."""

import ast
from collections.abc import Iterable, Iterator

from fenshu.course.assignment import Assignment
from fenshu.course.lesson import owner_of
from fenshu.course.questions import Written
from fenshu.course.solution import SUPPORT
from fenshu.course.tested import Tested, parsed
from fenshu_student.source.cell import Cell, Landmark
from fenshu_student.source.names import bound_names, names_read
from fenshu_student.source.program import Lesson, Program
from fenshu_student.source.restoring import CHECK, restored


def landmarks_of(assignment: Assignment) -> tuple[Landmark, ...]:
    return tuple(_landmarks(assignment)) if assignment.is_imported else ()


def _landmarks(assignment: Assignment) -> Iterator[Landmark]:
    notebook = ""
    # If the skeletons are the whole solution, an untouched handout must not count as blank.
    is_all_given = all(
        cell.text == assignment.answers[cell.name].code for cell in assignment.lesson if cell.kind == "answer"
    )
    for cell in assignment.lesson:
        question = assignment.questions.get(cell.text) if cell.kind == "question" else None
        if cell.kind == "notebook":
            notebook = cell.text
        elif isinstance(question, Tested):
            code = question.public_code if question.as_cell else ""
            yield Landmark("test", code, cell.text, cell.was, notebook, question.by_hand)
        elif isinstance(question, Written):
            yield Landmark("written", "", cell.text, cell.was, notebook)
        elif cell.kind == "answer" and is_all_given and owner_of(cell) not in assignment.questions:
            yield Landmark("code", cell.text, notebook=notebook)
        elif question is None:
            owner = owner_of(cell)
            name = owner if owner in assignment.written else ""
            yield Landmark(cell.kind, cell.text, name, cell.was, notebook)


def with_hidden_imports(assignment: Assignment) -> tuple[Landmark, ...]:
    """Gives the bundle's landmarks.

    Under nbgrader, an answer may use a module that only a hidden test above it imports.
    """

    def statements(codes: Iterable[str]) -> list[ast.stmt]:
        return [statement for tree in map(parsed, codes) if tree for statement in tree.body]

    answers = statements(answer.code for answer in assignment.answers.values())
    given = statements(cell.text for cell in assignment.lesson if cell.kind in ("code", "answer"))
    wanted = {name for statement in answers for name in names_read(statement)}
    wanted -= {name for statement in given for name in bound_names(statement)}

    def completed(landmark: Landmark) -> Landmark:
        question = assignment.tested[landmark.name]
        hidden = statements(test.code for test in question.tests if test.hidden and question.as_cell)
        imports = (
            statement
            for statement in hidden
            if isinstance(statement, ast.Import | ast.ImportFrom) and bound_names(statement) & wanted
        )
        return landmark._replace(text="\n".join([*map(ast.unparse, imports), landmark.text]))

    return tuple(
        completed(landmark) if landmark.role == "test" else landmark for landmark in landmarks_of(assignment)
    )


def place_of_answer(name: str) -> str:
    return f"the answer {name}"


def notebook_of(assignment: Assignment, solved: bool) -> Program:
    """Gives the solution notebook or the blank handout, as the grader would run it."""
    setup = "import numpy as np\nfrom fenshu_student import Grader\ngrader = Grader('')"
    cells = [Cell("setup", setup)]

    def add_reference(name: str) -> None:
        cells.extend(statement.text for statement in assignment.solution[name] if solved)

    add_reference(SUPPORT)
    for cell in assignment.lesson:
        if cell.kind == "answer":
            code = assignment.answers[cell.name].code if solved else cell.text
            cells.append(Cell(place_of_answer(cell.name), code))
        elif cell.kind == "code" and not cell.is_demonstration:
            cells.append(Cell("lesson", cell.text))
        elif cell.kind == "question":
            add_reference(cell.text)
            cells.append(Cell("lesson", CHECK.format(cell.text)))
    lesson = Lesson(
        demonstrations=frozenset(map(CHECK.format, assignment.questions)),
        landmarks=tuple(landmark for landmark in landmarks_of(assignment) if landmark.role == "test"),
        before_each_cell=assignment.settings.before_each_cell,
    )
    return restored(Program(tuple(cells), lesson))

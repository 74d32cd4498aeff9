"""Builds the handout's notebook and the solution notebook from a lesson and the reference."""

import ast
import copy
import textwrap
from collections.abc import Iterator

import nbformat
from packaging.requirements import Requirement

from fenshu.course.assignment import Assignment, Source
from fenshu.course.lesson import Cell
from fenshu.course.places import AuthorError
from fenshu.course.questions import Choice, Question
from fenshu_student.language import Phrasebook
from fenshu_student.notebook.handout import notebook_stamp
from fenshu_student.program.names import bound_names
from fenshu_student.program.program import Lesson

SUMMARY, EXPORT = "grader.summary()", "grader.export()"

_say = Phrasebook(
    setup=(
        "Run this cell first. It needs the rest of the handout's folder beside this notebook; `README.txt` there "
        "says what to install, and how to work on Colab.",
        "請先執行下面的儲存格。講義資料夾裡的其他檔案必須和這份筆記本放在一起；"
        "要安裝哪些套件、如何在 Colab 上使用，請見其中的 `README.txt`。",
    ),
    packages=(
        "Besides NumPy and the standard library, your answers may import {names}.",
        "除了 NumPy 和標準函式庫，作答時還可以匯入 {names}。",
    ),
    one_point=("**1 point.**", "**1 分**"),
    points=("**{points:g} points.**", "**{points:g} 分**"),
    function=(
        "Replace `raise NotImplementedError` with your code.",
        "· 請把 `raise NotImplementedError` 換成你的程式。",
    ),
    number=("Replace `None` with a number.", "· 請把 `None` 換成一個數。"),
    choice=("Replace `None` with one letter, in quotes.", "· 請把 `None` 換成一個字母，並加上引號。"),
    several=(
        "Replace `None` with all the right letters, in quotes.",
        "· 請把 `None` 換成所有正確的字母，並加上引號。",
    ),
    forbidden=("You may not use {names}.", "本題不可以使用 {names}。"),
    closing=(
        "## Hand in\n\nThe first cell below shows your progress. The second packs your work into a zip: upload that file.",
        "## 繳交\n\n下面第一個儲存格會顯示你的進度，第二個會把作答打包成 zip 檔，請上傳那個檔案。",
    ),
)


def notebook_bytes(assignment: Assignment, language: str, solved: bool = False) -> bytes:
    cells = []
    for number, (kind, text, _) in enumerate(_cells(assignment, language, solved)):
        new_cell = nbformat.v4.new_markdown_cell if kind == "markdown" else nbformat.v4.new_code_cell
        cells.append(new_cell(text, id=f"cell-{number}"))
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
        "fenshu": notebook_stamp(assignment.id, language),
    }
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata)) + "\n").encode()


def given_code(assignment: Assignment) -> Lesson:
    """Every code cell of the handouts that is not an answer."""
    skeletons = {_answer(assignment, name, solved=False) for name in assignment.questions}
    every = (cell for language in assignment.lessons for cell in _cells(assignment, language, solved=False))
    code = [cell for cell in dict.fromkeys(every) if cell.kind == "code" and cell.text not in skeletons]
    shown = (cell.text.strip() for cell in code if cell.is_demonstration)
    return Lesson(tuple(dict.fromkeys(cell.text for cell in code)), frozenset(shown))


def _cells(assignment: Assignment, language: str, solved: bool) -> Iterator[Cell]:
    lesson = assignment.lessons[language]
    introduction = 1 if lesson[0].kind == "markdown" else 0
    yield from lesson[:introduction]
    packages = ", ".join(f"`{Requirement(line).name}`" for line in assignment.settings.packages)
    allowed = [_say(language, "packages", names=packages)] if packages else []
    yield Cell("markdown", "\n\n".join([_say(language, "setup"), *allowed]))
    yield Cell("code", _setup(assignment, language))
    if solved and (support := _support(assignment)):
        yield Cell("code", support)
    for cell in lesson[introduction:]:
        if cell.kind != "question":
            yield cell
            continue
        yield Cell("markdown", _instruction(assignment, cell.text, language))
        yield Cell("code", _answer(assignment, cell.text, solved))
        yield Cell("code", f'grader.check("{cell.text}")', is_demonstration=True)
    yield Cell("markdown", _say(language, "closing"))
    yield from (Cell("code", call, is_demonstration=True) for call in (SUMMARY, EXPORT))


def _setup(assignment: Assignment, language: str) -> str:
    """Imports NumPy, and whatever the skeletons' annotations need."""
    reference = assignment.reference
    signatures = (_signature(reference, name) for name in assignment.functions)
    wanted = {node.id for each in signatures for node in ast.walk(each) if isinstance(node, ast.Name)}
    imports = [
        ast.unparse(node)
        for node in reference.tree.body
        if isinstance(node, ast.Import | ast.ImportFrom)
        and any((alias.asname or alias.name.split(".")[0]) in wanted for alias in node.names)
    ]
    lines = dict.fromkeys(["import numpy as np", *imports, "from fenshu_student import Grader"])
    return "\n".join([*lines, "", f'grader = Grader("{assignment.id}", language="{language}")'])


def _instruction(assignment: Assignment, name: str, language: str) -> str:
    question = assignment.questions[name]
    kind = "function" if isinstance(question, Question) else "number"
    if isinstance(question, Choice):
        kind = "several" if question.several else "choice"
    points = _say(language, "one_point" if question.points == 1 else "points", points=question.points)
    parts = [points, _say(language, kind)]
    if isinstance(question, Question) and question.forbid:
        parts.append(_say(language, "forbidden", names=", ".join(f"`{each}`" for each in question.forbid)))
    return " ".join(parts)


def _signature(reference: Source, name: str) -> ast.FunctionDef:
    definition = copy.copy(reference.definition(name))
    assert definition
    for default in definition.args.defaults:
        try:
            ast.literal_eval(default)
        except ValueError:
            problem = "students see this default value, so it must be a literal. Write the value out."
            raise AuthorError(reference.place(definition), problem) from None
    defined = {
        name
        for node in reference.tree.body
        if not isinstance(node, ast.Import | ast.ImportFrom)
        for name in bound_names(node)
    }
    for part in filter(None, (definition.args, definition.returns)):
        for node in ast.walk(part):
            if isinstance(node, ast.Name) and node.id in defined:
                problem = f"students see this annotation, but do not get `{node.id}`. Write the type out."
                raise AuthorError(reference.place(definition), problem)
    definition.body, definition.decorator_list = [ast.Pass()], []
    return definition


def _answer(assignment: Assignment, name: str, solved: bool) -> str:
    reference = assignment.reference
    definition = reference.definition(name)
    if name not in assignment.functions or definition is None:
        return f"{name} = {getattr(reference.module, name) if solved else None!r}"
    if solved:
        return reference.segment(definition)
    header = ast.unparse(_signature(reference, name)).rsplit("\n", 1)[0]
    contract = (ast.get_docstring(definition) or "").replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    ending = "\n" if "\n" in contract else " " * contract.endswith('"')
    body = f'"""{contract}{ending}"""\nraise NotImplementedError'
    return f"{header}\n{textwrap.indent(body, '    ')}"


def _support(assignment: Assignment) -> str:
    """The reference's imports, constants and helpers."""
    reference = assignment.reference

    def is_answer(node: ast.stmt) -> bool:
        names = [getattr(each, "name", getattr(each, "id", "")) for each in getattr(node, "targets", [node])]
        return (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Constant)
            or names[0] in assignment.questions
        )

    segments = [reference.segment(node) for node in reference.tree.body if not is_answer(node)]
    return "\n\n".join(segment for segment in segments if segment != "import numpy as np")

"""Reads a lesson: Jupytext Markdown in which an empty cell marks the place of each question."""

import difflib
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile, zip_longest
from pathlib import Path
from posixpath import normpath
from typing import Any, NamedTuple
from urllib.parse import unquote

import jupytext

from fenshu.course.author_errors import AuthorError, ErrorList, SourceLine, line_with, suggestion
from fenshu.course.settings import read_text
from fenshu_student.source.cell import Cell as CodeCell
from fenshu_student.source.splitting import Splitter

DEMONSTRATION, FOR_THE_AUTHOR = "demo", "author"

_MARKDOWN = {"extension": ".md", "format_name": "markdown"}
_FRONT_MATTER = "---\njupyter:\n  jupytext:\n    main_language: python\n---\n\n"
# In JupyterLab this is easier to type than a cell's metadata.
_QUESTION_COMMENT = re.compile(r"\s*# question: *([\w.]+)\s*")
_ANSWER_CELL = re.compile(rb"(```|~~~|<!--).*\banswer *=")
_LOCAL_PICTURE = re.compile(r"!\[[^\]]*\]\((?!\w+:|//|<)([^)\s]+)")


class LessonCell(NamedTuple):
    kind: str
    """`markdown`, `code` or `question`; in an imported lesson also `answer` and `notebook`."""
    text: str
    """For a question, its id. For an answer, its skeleton. For a notebook, the old file's name."""
    is_demonstration: bool = False
    """It only shows something, so the grader skips it."""
    name: str = ""
    """The name of an answer cell. A question takes that of the answer cell which holds its skeleton, if any."""
    was: str = ""
    """Its id in the tool that it was imported from."""


def owner_of(cell: LessonCell) -> str:
    """Gives the question that an answer cell is named after, as `plot` and `plot.2` are after `plot`."""
    return cell.name.split(".")[0] if cell.kind == "answer" else ""


def prompt_of(cells: Sequence[LessonCell], name: str) -> str:
    """Gives the text that asks a question: that above it, back to a heading or to the question before."""
    above = [*takewhile(lambda cell: (cell.kind, cell.text) != ("question", name), cells)]
    own = [*takewhile(lambda cell: cell.kind != "question", reversed(above))]
    text = "\n\n".join(cell.text for cell in reversed(own) if cell.kind == "markdown")
    return re.split(r"(?m)^#+ ", text)[-1]


def has_answer_cells(path: Path) -> bool:
    """Says whether a lesson has cells to fill in, as an imported one does, without parsing it."""
    return path.is_file() and bool(_ANSWER_CELL.search(path.read_bytes()))


def read_lesson(
    path: Path, questions: Collection[str], errors: ErrorList, may_be_question: Callable[[str], bool]
) -> tuple[LessonCell, ...]:
    """Notes each error, and reads on as if it were corrected. `may_be_question` knows what failed in checks.py."""
    text = read_text(path, "Write it, or take its language out of assignment.toml.")
    cells: list[LessonCell] = []
    for written in _parsed(path, text):
        cell = _lesson_cell(written)
        if cell is None:
            continue
        if cell.kind == "code":
            _check_gates(path, text, cell.text, questions, errors, may_be_question)
        if cell.kind != "question":
            cells.append(cell)
            continue
        name = cell.text
        place = _place(path, text, cell, 1 if _asks(cells, name) else 0)
        if name not in questions and not may_be_question(name):
            errors.add(place, f"checks.py has no question `{name}`. {suggestion(name, questions)}")
            errors.unsound.add(name)
            unasked = [
                other for other in questions if _place(path, text, LessonCell("question", other)).line == 1
            ]
            name = next(iter(difflib.get_close_matches(name, unasked, n=1)), name)
        if _asks(cells, name):
            errors.add(place, f"`{name}` is asked twice. Remove one of its cells.")
            continue
        if written.source.strip():
            errors.add(place, f"the cell of `{name}` must be empty: its skeleton is built. Empty it.")
        cells.append(cell._replace(text=name))
    for name in questions:
        if not _asks(cells, name):
            _add_unasked(cells, name, path, text, errors)
    return tuple(cells)


def _lesson_cell(cell: Any) -> LessonCell | None:
    """Reads one of Jupytext's cells. Gives None for one that students do not get."""
    if FOR_THE_AUTHOR in cell.metadata.get("tags", ()):
        return None
    if cell.cell_type == "code" and (asked := _QUESTION_COMMENT.fullmatch(cell.source)):
        cell.metadata["question"], cell.source = asked[1], ""
    text, was = cell.source.strip("\n"), str(cell.metadata.get("was", ""))
    if "notebook" in cell.metadata:
        return LessonCell("notebook", str(cell.metadata["notebook"]))
    if "answer" in cell.metadata:
        return LessonCell("answer", text, name=str(cell.metadata["answer"]), was=was)
    if "question" in cell.metadata:
        return LessonCell("question", str(cell.metadata["question"]), was=was)
    if not text.strip() or cell.cell_type == "raw":
        return None
    return LessonCell(cell.cell_type, text, cell.cell_type == "code" and _is_demonstration(cell), was=was)


def _add_unasked(cells: list[LessonCell], name: str, path: Path, text: str, errors: ErrorList) -> None:
    """Asks a question below the answer cell that holds its skeleton. Without such a cell, it notes an error."""
    defining = [at for at, cell in enumerate(cells) if cell.kind == "answer" and f"def {name}(" in cell.text]
    if defining:
        cells.insert(defining[-1] + 1, LessonCell("question", name, name=cells[defining[-1]].name))
        return
    fence = line_with(path, text, rf"^(```|~~~).*\b{name}\b")
    place = fence if fence.line > 1 else SourceLine(path, text.count("\n") + 1)
    remedy = f'Add an empty cell where it belongs:\n\n```python question="{name}"\n```'
    errors.add(place, f"the lesson never asks `{name}`. {remedy}")
    cells.append(LessonCell("question", name))


def _asks(cells: Iterable[LessonCell], name: str) -> bool:
    return any((cell.kind, cell.text) == ("question", name) for cell in cells)


def check_same_code(lessons: dict[Path, tuple[LessonCell, ...]]) -> None:
    """Translations must agree in their questions and code, since one bundle grades them all."""
    (first, model), *others = lessons.items()
    wanted = [cell for cell in model if cell.kind != "markdown"]
    for path, cells in others:
        for found, same in zip_longest((cell for cell in cells if cell.kind != "markdown"), wanted):
            if found != same:
                where, odd, other = (first, same, path) if found is None else (path, found, first)
                problem = (
                    f"from here the questions or code cells differ from {other.name}. Make them the same."
                )
                raise AuthorError(_place(where, read_text(where), odd), problem)


def check_pictures(
    path: Path, cells: Iterable[LessonCell], shipped: Collection[str], errors: ErrorList
) -> None:
    for cell in cells:
        if cell.kind != "markdown":
            continue
        for target in _LOCAL_PICTURE.findall(cell.text):
            if normpath(unquote(target)) not in shipped:
                problem = f"students would not get the picture `{target}`."
                place = line_with(path, read_text(path), re.escape(f"]({target}"))
                errors.add(place, f"{problem} Put it in this folder, and list it under `files`.")


def _parsed(path: Path, text: str) -> list[Any]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return list(
                jupytext.reads(text if text.startswith("---") else _FRONT_MATTER + text, _MARKDOWN).cells
            )
        except Exception as error:
            problem = f"Jupytext cannot read this lesson: {str(error).splitlines()[0]}."
            raise AuthorError(
                SourceLine(path), f"{problem} Correct or remove the front matter between `---` lines."
            ) from None


def _is_demonstration(cell: Any) -> bool:
    statements = Splitter().split(CodeCell("", cell.source))
    is_gated = all(statement.is_gate for statement in statements)
    return is_gated or DEMONSTRATION in cell.metadata.get("tags", ())


def _check_gates(
    path: Path,
    text: str,
    code: str,
    questions: Collection[str],
    errors: ErrorList,
    may_be_question: Callable[[str], bool],
) -> None:
    for call in re.findall(r"grader\.(?:ready|check)\([^()]*\)", code):
        for name in re.findall(r"""["']([\w.]+)["']""", call):
            if name not in questions and not may_be_question(name):
                place = line_with(path, text, re.escape(call))
                errors.add(place, f"checks.py has no question `{name}`. {suggestion(name, questions)}")


def _place(path: Path, text: str, cell: LessonCell, occurrence: int = 0) -> SourceLine:
    question = rf"^((```|~~~).*question *= *.?|# question: *){re.escape(cell.text)}\b"
    matches = list(
        re.finditer(question if cell.kind == "question" else re.escape(cell.text), text, re.MULTILINE)
    )
    return SourceLine(
        path, text.count("\n", 0, matches[occurrence].start()) + 1 if matches[occurrence:] else 1
    )

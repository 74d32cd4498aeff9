"""Reads an nbgrader source notebook. Each graded cell becomes a question."""

import ast
import math
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from fenshu.course.borrowing import borrowed
from fenshu.course.tested import parsed
from fenshu.importing.draft import Draft, Origin, QuestionDraft, Refused, TestDraft

_SOLUTION, _HIDDEN, _SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
_REGIONS = rf"({_SOLUTION}|HIDDEN TESTS?|{_SCHEME})"
# nbgrader wants capitals. A marker in small letters that has a line to itself is surely meant as one too.
_MARKER = re.compile(rf".*(BEGIN|END) {_REGIONS}.*|(?i:\W*(BEGIN|END)[ _]+{_REGIONS}\W*)")
_CODE_STUB = ("# YOUR CODE HERE", "raise NotImplementedError()")
_TEXT_STUB = ("YOUR ANSWER HERE",)
_AUTOTEST = re.compile(r"^\s*#+ *(HASHED +)?AUTOTEST\b", re.MULTILINE)


class _Line(NamedTuple):
    text: str
    region: str
    is_marker: bool = False
    begins: bool = False


def has_grading(notebook: Any) -> bool:
    return any(cell.metadata.get("nbgrader") for cell in notebook.cells)


def read_nbgrader(path: Path, notebook: Any, draft: Draft) -> None:
    draft.whole_folders.append(path.parent)
    for number, cell in enumerate(notebook.cells, 1):
        _read_cell(Origin(path, number), cell, draft)


def _read_cell(origin: Origin, cell: Any, draft: Draft) -> None:
    marks, lines = cell.metadata.get("nbgrader") or {}, list(_lines(origin, cell.source))
    regions, is_code = {each.region for each in lines}, cell.cell_type == "code"
    # Before its first schema, nbgrader wrote `cell_type` and `id`.
    is_graded = bool(marks.get("grade")) or marks.get("cell_type") == "grade"
    is_solution = bool(marks.get("solution")) or marks.get("cell_type") == "solution"
    was = str(marks.get("grade_id") or marks.get("id") or "")
    old = was or f"cell {origin.cell}"
    if _SOLUTION in regions and not is_solution:
        draft.note(
            origin,
            "it has a solution, but is not marked as an answer. Students get a skeleton: check it in the lesson.",
        )
    is_solution = is_solution or _SOLUTION in regions
    if is_graded and not is_solution and _AUTOTEST.search(cell.source):
        draft.note(
            origin,
            "AUTOTEST lines do not carry over, so a person marks this cell. In checks.py, make it Tested.",
        )
        draft.add_question(
            origin, draft.new_name(old), QuestionDraft(_points(origin, marks), model_answer=cell.source)
        )
    elif marks.get("task"):
        shown = _shown(lines, _CODE_STUB if is_code else _TEXT_STUB)
        draft.add_code(origin, shown) if is_code else draft.add_text(origin, shown, cell.get("attachments"))
        question = QuestionDraft(
            _points(origin, marks), model_answer=_within(lines, _SCHEME, _SOLUTION, _HIDDEN)
        )
        draft.add_question(origin, draft.new_name(old), question)
    elif is_code and is_solution:
        name, skeleton = (
            draft.new_name(old, is_graded),
            _shown(lines if _SOLUTION in regions else None, _CODE_STUB),
        )
        if is_graded:
            draft.add_question(
                origin, name, QuestionDraft(_points(origin, marks), model_answer=_within(lines, _SCHEME))
            )
        if _HIDDEN in regions:
            draft.note(
                origin,
                "hidden tests in an answer cell mark nothing. They are in reference.py: move them to checks.py.",
            )
        solution = _within(lines, "", _SOLUTION, _HIDDEN)
        if needed := borrowed(solution, _code_so_far(draft, origin)):
            draft.note(
                origin,
                "it needs part of a hidden test, so reference.py has a copy. Put in the lesson what students need.",
            )
        draft.add_answer(origin, name, skeleton, "\n".join([*map(ast.unparse, needed), solution]), was)
    elif is_code and (is_graded or _HIDDEN in regions):
        if not is_graded:
            draft.note(
                origin,
                "it has hidden tests, but no points. It is a question of 0 points: set them in checks.py.",
            )
        question = QuestionDraft(
            _points(origin, marks) * is_graded, _tests(origin, lines, draft), ("as_cell",)
        )
        draft.add_question(origin, draft.new_name(old), question, was)
    elif is_graded or is_solution:
        template = _shown(lines, _TEXT_STUB) if _SOLUTION in regions else ""
        if template.strip() != _TEXT_STUB[0]:
            draft.add_text(origin, template.replace(_TEXT_STUB[0], "…"), cell.get("attachments"))
        if not is_graded:
            draft.note(
                origin, "this answer has no points, so it is a written question of 0. Set them in checks.py."
            )
        if cell.get("attachments"):
            draft.note(
                origin, "the model answer's pictures do not carry over. Keep the master for whoever marks it."
            )
        model_answer = _within(lines, _SOLUTION, _SCHEME, *[""] * (_SOLUTION not in regions))
        draft.add_question(
            origin,
            draft.new_name(old),
            QuestionDraft(_points(origin, marks) * is_graded, model_answer=model_answer),
            was,
        )
    else:
        _read_given(origin, cell, lines, was * bool(marks.get("locked")), draft)


def _code_so_far(draft: Draft, origin: Origin) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a hidden test."""
    for cell in (each for each in draft.cells if each.is_code and each.origin.path == origin.path):
        if "question" in cell.metadata:
            yield from ((each.code, each.hidden) for each in draft.questions[cell.metadata["question"]].tests)
        else:
            yield draft.answers[cell.metadata["answer"]][1] if "answer" in cell.metadata else cell.text, False


def _read_given(origin: Origin, cell: Any, lines: list[_Line], was: str, draft: Draft) -> None:
    text = _within(lines, "")
    if any(each.region for each in lines):
        draft.note(
            origin,
            "its hidden part belongs to no question, and was left out. Add it to a rubric in checks.py.",
        )
    if not text.strip():
        return
    if cell.cell_type == "code":
        draft.add_code(origin, text, was=was)
    elif cell.cell_type == "raw":
        draft.note(
            origin,
            "a raw cell became a block of plain text. Rewrite it in the lesson if it should look otherwise.",
        )
        draft.add_text(origin, f"````text\n{text}\n````")
    else:
        draft.add_text(origin, text, cell.get("attachments"))


def _lines(origin: Origin, source: str) -> Iterator[_Line]:
    region = ""
    for text in source.split("\n"):
        if not (marker := _MARKER.fullmatch(text)):
            yield _Line(text, region)
            continue
        side, name = (each.upper() for each in marker.groups() if each)
        name = _HIDDEN if name.startswith("HIDDEN") else name
        if region != ("" if side == "BEGIN" else name):
            problem = f"inside BEGIN {region}" if region else f"with no BEGIN {name} above it"
            raise Refused(origin, f"`{text.strip()}` stands {problem}. Balance the markers.")
        yield _Line(text, name, True, side == "BEGIN")
        region = name if side == "BEGIN" else ""
    if region:
        raise Refused(origin, f"BEGIN {region} has no END {region}. Balance the markers.")


def _shown(lines: list[_Line] | None, stub: tuple[str, ...]) -> str:
    """What nbgrader hands out. Without lines, the whole cell is the solution."""
    shown = list(stub) if lines is None else []
    for line in lines or ():
        if line.begins and line.region == _SOLUTION:
            indent = line.text[: len(line.text) - len(line.text.lstrip())]
            shown += [indent + each for each in stub]
        elif not line.region:
            shown.append(line.text)
    return "\n".join(shown)


def _within(lines: list[_Line], *regions: str) -> str:
    return "\n".join(each.text for each in lines if each.region in regions and not each.is_marker)


def _points(origin: Origin, marks: Any) -> float:
    try:
        points = float(marks.get("points") or 0)
    except (TypeError, ValueError):
        points = math.nan
    if not 0 <= points < math.inf:
        raise Refused(origin, f"its points are {marks['points']!r}. Make them a number from 0 up.")
    return points


def _tests(origin: Origin, lines: list[_Line], draft: Draft) -> list[TestDraft]:
    lines = [each for each in lines if not each.is_marker and each.region != _SCHEME]
    whole = "\n".join(each.text for each in lines)
    if not parsed(whole):
        raise Refused(origin, "this test is not valid Python 3. Correct its syntax.")
    runs = [
        TestDraft("\n".join(each.text for each in run), is_hidden)
        for is_hidden, run in groupby(lines, lambda each: each.region == _HIDDEN)
    ]
    runs = [each for each in runs if each.code.strip()] or [TestDraft("pass")]
    if not whole.lstrip().startswith("%%") and all(map(_stands_alone, runs)) or len(runs) == 1:
        return runs
    # A hidden part lies inside a statement, so all from that statement on is hidden.
    first = next(at for at, each in enumerate(lines) if each.region == _HIDDEN)
    for cut in range(first, 0, -1):
        parts = (lines[:cut], False), (lines[cut:], True)
        runs = [TestDraft("\n".join(each.text for each in part), is_hidden) for part, is_hidden in parts]
        if all(map(_stands_alone, runs)) and not whole.lstrip().startswith("%%"):
            break
    else:
        runs = [TestDraft(whole, True)]
    draft.note(
        origin,
        "a hidden test stands inside a statement, so all from there on is hidden. Add a public Test in checks.py.",
    )
    return runs


def _stands_alone(test: TestDraft) -> bool:
    statements = [
        line for line in test.code.split("\n") if line.strip() and not line.lstrip().startswith("#")
    ]
    return not (statements and statements[0][0].isspace()) and bool(parsed(test.code))

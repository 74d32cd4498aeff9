"""Reads an Otter master, with Otter's own code for its blocks and skeletons."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from otter.assign.blocks import (
    BlockType,
    extract_all_fenced_otter_cells,
    is_assignment_config_cell,
    is_block_boundary_cell,
)
from otter.assign.solutions import remove_ignored_lines, replace_solutions
from otter.assign.utils import AssignNotebookFormatException, is_ignore_cell

from fenshu.importers.draft import Draft, Origin, QuestionDraft, Refused, TestDraft
from fenshu.importers.notebooks import MARKER
from fenshu.importers.otter.before_4 import is_before_4, with_blocks
from fenshu.importers.otter.config import OtterConfig, read_config, settings_in
from fenshu.importers.otter.test_cells import checked_points, read_test, with_points

_BLOCK = re.compile(
    r"^#\s+(begin|end)\s+(question|tests)\b|^#\s+assignment\s+config", re.IGNORECASE | re.MULTILINE
)
_OWN_LINES = re.compile(
    r"^(import otter\b|from otter\b|grader *= *(otter\.)?Notebook\(|grader\.\w+\(.*\)\s*$).*\n?", re.MULTILINE
)
_WRITTEN_SOLUTION = re.compile(r"(<[^>]*>|\W)*SOLUTION\b")
# Otter would hand these out, though they are surely meant as markers.
_NEAR_MARKER = re.compile(r"\S.*# ?solution\s*$", re.IGNORECASE | re.MULTILINE)


@dataclass
class _Question:
    origin: Origin
    config: dict[str, Any]
    name: str
    tests: list[TestDraft] = field(default_factory=list)
    written: QuestionDraft | None = None
    model_answers: list[str] = field(default_factory=list)


def is_otters(notebook: Any) -> bool:
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "raw" or "```otter" in cell.source]
    return any(map(_BLOCK.search, texts)) or is_before_4(notebook)


def read_otter(path: Path, notebook: Any, draft: Draft) -> None:
    reader = _Reader(draft)
    placed = [(Origin(path, number), cell) for number, cell in enumerate(notebook.cells, 1)]
    for origin, whole in with_blocks(placed) if is_before_4(notebook) else placed:
        try:
            cells = extract_all_fenced_otter_cells([whole])
        except AssignNotebookFormatException:
            raise Refused(origin, "a ```otter block is never closed. Close it.") from None
        for cell in cells:
            if cell.source.strip():
                reader.read(origin, cell)
    if reader.blocks:
        origin, block = reader.blocks[-1]
        raise Refused(origin, f"BEGIN {block.name} has no END {block.name}. Balance the markers.")


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self.blocks: list[tuple[Origin, BlockType]] = []
        self._draft, self._config = draft, OtterConfig()
        self._question: _Question | None = None

    def read(self, origin: Origin, cell: Any) -> None:
        block = self.blocks[-1][1] if self.blocks else None
        if is_ignore_cell(cell):
            self._draft.note(
                origin,
                "it is marked to be ignored, so it was left out, as in Otter. Copy it to the lesson if you want it.",
            )
        elif is_assignment_config_cell(cell):
            self._config = read_config(origin, settings_in(origin, cell.source), self._draft)
        elif ended := next(
            (kind for kind in BlockType if is_block_boundary_cell(cell, kind, end=True)), None
        ):
            if ended is not block:
                inside = f"inside BEGIN {block.name}" if block else f"with no BEGIN {ended.name} above it"
                raise Refused(origin, f"END {ended.name} stands {inside}. Balance the markers.")
            self.blocks.pop()
            if ended is BlockType.QUESTION and self._question:
                self._finish(self._question)
                self._question = None
        elif begun := next((kind for kind in BlockType if is_block_boundary_cell(cell, kind)), None):
            self._begin(origin, begun, block, cell.source)
        elif cell.cell_type != "code" and re.match(
            r"\s*#+\s*(begin|end)\s+(question|solution|tests)\s*$", cell.source.split("\n")[0], re.IGNORECASE
        ):
            raise Refused(
                origin, "Otter would not take this for a marker. Make it a raw cell that starts with `# `."
            )
        elif block is BlockType.TESTS and self._question:
            self._question.tests.append(read_test(origin, cell, self._config.has_doctests, self._draft))
        elif cell.cell_type == "code":
            self._code(origin, cell, block)
        else:
            self._text(origin, cell, block)

    def _begin(self, origin: Origin, begun: BlockType, block: BlockType | None, source: str) -> None:
        if block is not (None if begun is BlockType.QUESTION else BlockType.QUESTION):
            inside = f"inside BEGIN {block.name}" if block else "outside any question"
            raise Refused(origin, f"BEGIN {begun.name} stands {inside}. Balance the markers.")
        self.blocks.append((origin, begun))
        if begun is BlockType.QUESTION:
            config = settings_in(origin, source)
            if "name" not in config:
                raise Refused(origin, "this question has no name. Add a line `name: q1`.")
            self._question = _Question(origin, config, self._draft.new_name(str(config["name"])))

    def _code(self, origin: Origin, cell: Any, block: BlockType | None) -> None:
        solution, skeleton = _solution_and_skeleton(origin, cell.source)
        question = self._question
        if _OWN_LINES.search(solution):
            self._draft.note(
                origin,
                "its calls of Otter were left out. The handout has its own `grader`, so nothing is needed.",
            )
            solution, skeleton = _OWN_LINES.sub("", solution), _OWN_LINES.sub("", skeleton)
        if self._config.for_students:
            pattern, line = self._config.for_students
            skeleton = re.sub(pattern, line, skeleton)
        is_answer = block in (BlockType.SOLUTION, BlockType.PROMPT)
        if not is_answer and not re.search(r"# ?(BEGIN )?SOLUTION", solution):
            if skeleton.strip():
                self._draft.add_code(origin, skeleton)
            return
        if not is_answer:
            self._draft.note(
                origin,
                "it has a solution outside a solution block. Students get a skeleton: check it in the lesson.",
            )
        elif skeleton == solution and block is BlockType.SOLUTION:
            self._draft.note(
                origin,
                "no line of this solution is marked, so students get it all, as in Otter. Cut it in the lesson.",
            )
        if question and question.config.get("manual"):
            self._ask_for_writing(question)
            name = question.name
        elif question:
            name = f"{question.name}_answer"
        else:
            name = self._draft.new_name(f"cell {origin.cell}", is_question=False)
        self._draft.add_answer(origin, name, skeleton, _tidied(solution))

    def _text(self, origin: Origin, cell: Any, block: BlockType | None) -> None:
        question, is_included = self._question, "otter_include" in cell.metadata.get("tags", ())
        is_solution = (
            block is BlockType.SOLUTION or _WRITTEN_SOLUTION.match(cell.source) or MARKER.search(cell.source)
        )
        if is_solution and not is_included:
            if question and question.config.get("manual"):
                question.model_answers.append(cell.source)
                if cell.get("attachments"):
                    self._draft.note(
                        origin,
                        "the model answer's pictures do not carry over. Keep the master for whoever marks it.",
                    )
            else:
                self._draft.note(
                    origin,
                    "this solution is of no manual question, and was left out. Copy it to reference.py as a comment.",
                )
        elif cell.cell_type == "raw":
            self._draft.add_raw(origin, cell.source)
        else:
            with _refusing_unbalanced(origin):
                text = "\n".join(remove_ignored_lines(cell.source.split("\n")))
            self._draft.add_text(origin, text, cell.get("attachments"))

    def _ask_for_writing(self, question: _Question) -> QuestionDraft:
        if question.written is None:
            # If it has tests too, they get the points, so the points are set when the question ends.
            question.written = QuestionDraft(0)
            self._draft.add_question(question.origin, question.name, question.written)
        return question.written

    def _finish(self, question: _Question) -> None:
        draft, config, origin = self._draft, question.config, question.origin
        if config.get("manual"):
            written = self._ask_for_writing(question)
            written.model_answer = "\n\n".join(question.model_answers)
            written.points = (
                0 if question.tests else round(checked_points(origin, config.get("points") or 0), 2)
            )
            if not written.points:
                draft.note(
                    origin,
                    f"the master gives no points for marking `{question.name}` by hand. Set them in checks.py.",
                )
        if question.tests:
            name = draft.new_name(f"{question.name}_tests") if config.get("manual") else question.name
            tested = with_points(origin, config.get("points"), question.tests)
            tested.options = ("all_or_nothing",) if config.get("all_or_nothing") else ()
            draft.add_question(
                origin, name, tested, was="" if name == config["name"] else str(config["name"])
            )
        elif not config.get("manual"):
            draft.note(
                origin,
                f"`{config['name']}` has no tests and is not manual, so nothing marks it. Declare it in checks.py.",
            )


def _solution_and_skeleton(origin: Origin, source: str) -> tuple[str, str]:
    """Gives a code cell as the master runs it and as students get it. It refuses markers that could leak."""
    with _refusing_unbalanced(origin):
        lines = remove_ignored_lines(source.split("\n"))
        skeleton = "\n".join(replace_solutions(lines, "python"))
    if found := MARKER.search(skeleton) or _NEAR_MARKER.search(skeleton):
        raise Refused(
            origin,
            f"Otter would not take `{found[0].strip()}` for a marker. Write it as Otter's manual does.",
        )
    if sum("# BEGIN PROMPT" in line for line in lines) != sum("# END PROMPT" in line for line in lines):
        raise Refused(origin, "BEGIN PROMPT and END PROMPT do not pair up. Balance the markers.")
    return "\n".join(lines), skeleton


@contextmanager
def _refusing_unbalanced(origin: Origin) -> Iterator[None]:
    """Otter reports a marker without its partner by an assertion, which ends with all the cell's lines."""
    try:
        yield
    except AssertionError as error:
        raise Refused(origin, f"{str(error).split(' in [')[0]}. Balance the markers.") from None


def _tidied(solution: str) -> str:
    """Drops the markers and the prompts, which the skeleton has taken over."""
    solution = re.sub(r"(?ms)^[^\n]*# BEGIN PROMPT *$.*?# END PROMPT *$\n?", "", solution)
    solution = re.sub(r"(?m)^ *# (BEGIN|END) SOLUTION( NO PROMPT)? *$\n?", "", solution)
    return re.sub(r"(?m) *# ?(SOLUTION( NO PROMPT)?|SEED) *$", "", solution)

"""Reads an Otter master, with Otter's own code for its blocks, skeletons and points."""

import ast
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from otter.assign.blocks import (
    BlockType,
    extract_all_fenced_otter_cells,
    is_assignment_config_cell,
    is_block_boundary_cell,
)
from otter.assign.solutions import remove_ignored_lines, replace_solutions
from otter.assign.tests_manager import BEGIN_TEST_CONFIG_REGEX, END_TEST_CONFIG_REGEX
from otter.assign.utils import AssignNotebookFormatException, is_ignore_cell
from otter.test_files.abstract_test import TestCase, TestFile

from fenshu.course.tested import parsed
from fenshu.importing.draft import Draft, Origin, QuestionDraft, Refused, TestDraft
from fenshu.importing.notebooks import MARKER
from fenshu.importing.otter_config import Config, read_config

_BLOCK = re.compile(
    r"^#\s+(begin|end)\s+(question|tests)\b|^#\s+assignment\s+config", re.IGNORECASE | re.MULTILINE
)
_OLD_FORMAT = re.compile(r"^```\s*\nBEGIN (QUESTION|ASSIGNMENT)", re.MULTILINE)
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
    return any(map(_BLOCK.search, texts)) or any(_OLD_FORMAT.search(cell.source) for cell in notebook.cells)


def read_otter(path: Path, notebook: Any, draft: Draft) -> None:
    reader = _Reader(draft)
    for number, whole in enumerate(notebook.cells, 1):
        origin = Origin(path, number)
        if _OLD_FORMAT.search(whole.source):
            raise Refused(
                origin,
                "this is Otter's format from before version 4. Write its blocks as raw cells, as Otter 7 needs.",
            )
        try:
            cells = extract_all_fenced_otter_cells([whole])
        except AssignNotebookFormatException:
            raise Refused(origin, "a ```otter block is never closed. Close it.") from None
        for cell in (each for each in cells if each.source.strip()):
            reader.read(origin, cell)
    if reader.blocks:
        origin, block = reader.blocks[-1]
        raise Refused(origin, f"BEGIN {block.name} has no END {block.name}. Balance the markers.")


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self.blocks: list[tuple[Origin, BlockType]] = []
        self._draft, self._config = draft, Config()
        self._question: _Question | None = None

    def read(self, origin: Origin, cell: Any) -> None:
        block = self.blocks[-1][1] if self.blocks else None
        if is_ignore_cell(cell):
            self._draft.note(
                origin,
                "it is marked to be ignored, so it was left out, as in Otter. Copy it to the lesson if you want it.",
            )
        elif is_assignment_config_cell(cell):
            self._config = read_config(origin, _yaml(origin, cell.source), self._draft)
        elif ended := next(
            (each for each in BlockType if is_block_boundary_cell(cell, each, end=True)), None
        ):
            if ended is not block:
                inside = f"inside BEGIN {block.name}" if block else f"with no BEGIN {ended.name} above it"
                raise Refused(origin, f"END {ended.name} stands {inside}. Balance the markers.")
            self.blocks.pop()
            if ended is BlockType.QUESTION and self._question:
                self._finish(self._question)
                self._question = None
        elif begun := next((each for each in BlockType if is_block_boundary_cell(cell, each)), None):
            self._begin(origin, begun, block, cell.source)
        elif cell.cell_type != "code" and re.match(
            r"\s*#+\s*(begin|end)\s+(question|solution|tests)\s*$", cell.source.split("\n")[0], re.IGNORECASE
        ):
            raise Refused(
                origin, "Otter would not take this for a marker. Make it a raw cell that starts with `# `."
            )
        elif block is BlockType.TESTS and self._question:
            self._question.tests.append(self._test(origin, cell))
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
            config = _yaml(origin, source)
            if "name" not in config:
                raise Refused(origin, "this question has no name. Add a line `name: q1`.")
            self._question = _Question(origin, config, self._draft.new_name(str(config["name"])))

    def _code(self, origin: Origin, cell: Any, block: BlockType | None) -> None:
        try:
            lines = remove_ignored_lines(cell.source.split("\n"))
            skeleton = "\n".join(replace_solutions(lines, "python"))
        except AssertionError as error:
            raise Refused(origin, f"{str(error).split(' in [')[0]}. Balance the markers.") from None
        if found := MARKER.search(skeleton) or _NEAR_MARKER.search(skeleton):
            raise Refused(
                origin,
                f"Otter would not take `{found[0].strip()}` for a marker. Write it as Otter's manual does.",
            )
        if sum("# BEGIN PROMPT" in line for line in lines) != sum("# END PROMPT" in line for line in lines):
            raise Refused(origin, "BEGIN PROMPT and END PROMPT do not pair up. Balance the markers.")
        solution, question = "\n".join(lines), self._question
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
        else:
            name = (
                f"{question.name}_answer" if question else self._draft.new_name(f"cell {origin.cell}", False)
            )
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
            self._draft.note(
                origin,
                "a raw cell became a block of plain text. Rewrite it in the lesson if it should look otherwise.",
            )
            self._draft.add_text(origin, f"````text\n{cell.source}\n````")
        else:
            try:
                text = "\n".join(remove_ignored_lines(cell.source.split("\n")))
            except AssertionError as error:
                raise Refused(origin, f"{str(error).split(' in [')[0]}. Balance the markers.") from None
            self._draft.add_text(origin, text, cell.get("attachments"))

    def _ask_for_writing(self, question: _Question) -> QuestionDraft:
        if question.written is None:
            # With tests too, the points are theirs, which is known only at its end.
            question.written = QuestionDraft(0)
            self._draft.add_question(question.origin, question.name, question.written)
        return question.written

    def _test(self, origin: Origin, cell: Any) -> TestDraft:
        if cell.cell_type != "code":
            raise Refused(origin, "a tests block may hold only code. Move this cell out of it.")
        lines, config = cell.source.split("\n"), {}
        is_hidden = bool(
            lines[0].lstrip().startswith("#") and re.search(r"\bhidden\b", lines[0], re.IGNORECASE)
        )
        if re.match(BEGIN_TEST_CONFIG_REGEX, lines[0], re.IGNORECASE):
            ends = [
                at
                for at, line in enumerate(lines)
                if at and re.match(END_TEST_CONFIG_REGEX, line, re.IGNORECASE)
            ]
            if not ends:
                raise Refused(origin, "BEGIN TEST CONFIG has no END TEST CONFIG. Balance the markers.")
            config, lines = _yaml(origin, "\n".join(lines[1 : ends[0]])), lines[ends[0] + 1 :]
        code = "\n".join(lines[is_hidden:]).strip("\n")
        if not (tree := parsed(code)):
            raise Refused(origin, "this test is not valid Python 3. Correct its syntax.")
        if config.get("success_message"):
            self._draft.note(
                origin, "its `success_message` is not shown. Put it in the lesson if students should read it."
            )
        shows = None
        if not self._config.has_doctests:
            code = self._called(origin, code, tree)
        elif not (shows := _saved_output(cell)) and tree.body and _is_claim(tree.body[-1]):
            self._draft.note(
                origin, "it has no saved output, so it must give True. If not, correct `shows` in checks.py."
            )
            shows = "True"
        hint = str(config.get("failure_message") or "")
        return TestDraft(
            code, bool(config.get("hidden", is_hidden)), config.get("points"), shows or None, hint
        )

    def _called(self, origin: Origin, code: str, tree: ast.Module) -> str:
        """Otter passes a test function the notebook's variables that its parameters name."""
        function = tree.body[0] if tree.body else None
        if not isinstance(function, ast.FunctionDef):
            raise Refused(origin, "with `ok_format: false`, a test must start with a function. Define one.")
        arguments = ", ".join("globals()" if each.arg == "env" else each.arg for each in function.args.args)
        return "\n".join([*code.split("\n")[: function.end_lineno], "", f"{function.name}({arguments})"])

    def _finish(self, question: _Question) -> None:
        draft, config, origin = self._draft, question.config, question.origin
        if config.get("manual"):
            written = self._ask_for_writing(question)
            written.model_answer = "\n\n".join(question.model_answers)
            written.points = 0 if question.tests else round(_number(origin, config.get("points") or 0), 2)
            if not written.points:
                draft.note(
                    origin,
                    f"the master gives no points for marking `{question.name}` by hand. Set them in checks.py.",
                )
        if question.tests:
            name = draft.new_name(f"{question.name}_tests") if config.get("manual") else question.name
            tested = _with_points(origin, config.get("points"), question.tests)
            tested.options = ("all_or_nothing",) * bool(config.get("all_or_nothing"))
            draft.add_question(origin, name, tested, was=str(config["name"]) * (name != config["name"]))
        elif not config.get("manual"):
            draft.note(
                origin,
                f"`{config['name']}` has no tests and is not manual, so nothing marks it. Declare it in checks.py.",
            )


def _with_points(origin: Origin, total: Any, tests: list[TestDraft]) -> QuestionDraft:
    if isinstance(total, dict):
        total = total.get("each", 1) * len(tests)
    try:
        cases = [TestCase("", each.code, each.hidden, each.points, None, None) for each in tests]
        points = [_number(origin, each.points) for each in TestFile.resolve_test_file_points(total, cases)]
    except (ValueError, TypeError, AssertionError) as error:
        raise Refused(origin, f"{error}. Correct this question's points.") from None
    # A test states its points only where the master does, since the others share the rest here too.
    stated = [each if isinstance(total, list) else test.points for test, each in zip(tests, points)]
    return QuestionDraft(math.fsum(points), [test._replace(points=each) for test, each in zip(tests, stated)])


def _number(origin: Origin, points: Any) -> float:
    if not isinstance(points, int | float) or not 0 <= points < math.inf:
        raise Refused(origin, f"its points are {points!r}. Make them a number from 0 up.")
    return points


def _yaml(origin: Origin, text: str) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except yaml.YAMLError:
        config = None
    if not isinstance(config, dict):
        raise Refused(origin, "its settings are not YAML of the form `key: value`. Correct them.")
    return config


def _saved_output(cell: Any) -> str:
    outputs = (each for each in cell.get("outputs", ()) if each.get("name") != "stderr")
    # A doctest sees neither warnings nor what is displayed.
    texts = (
        each.get("text") or each.get("data", {}).get("text/plain", "")
        for each in outputs
        if each["output_type"] != "display_data"
    )
    return "".join(texts).strip("\n")


def _is_claim(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Expr):
        return False
    call = ast.unparse(statement.value.func) if isinstance(statement.value, ast.Call) else ""
    is_predicate = re.search(r"(\b(is|all)close|\barray_equal|\bisinstance|\ball|\bany)$", call)
    return bool(is_predicate) or isinstance(statement.value, ast.Compare | ast.BoolOp)


def _tidied(solution: str) -> str:
    """Without the markers and the prompts, which the skeleton has taken over."""
    solution = re.sub(r"(?ms)^[^\n]*# BEGIN PROMPT *$.*?# END PROMPT *$\n?", "", solution)
    solution = re.sub(r"(?m)^ *# (BEGIN|END) SOLUTION( NO PROMPT)? *$\n?", "", solution)
    return re.sub(r"(?m) *# ?(SOLUTION( NO PROMPT)?|SEED) *$", "", solution)

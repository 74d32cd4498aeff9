"""Reads the test cells of an Otter master, and gives them their points as Otter does."""

import ast
import math
import re
from typing import Any

from otter.assign.tests_manager import BEGIN_TEST_CONFIG_REGEX, END_TEST_CONFIG_REGEX
from otter.test_files.abstract_test import TestCase, TestFile

from fenshu.course.tested import parsed
from fenshu.importers.draft import Draft, Origin, QuestionDraft, Refused, TestDraft
from fenshu.importers.otter.config import settings_in


def read_test(origin: Origin, cell: Any, has_doctests: bool, draft: Draft) -> TestDraft:
    if cell.cell_type != "code":
        raise Refused(origin, "a tests block may hold only code. Move this cell out of it.")
    lines, config = cell.source.split("\n"), {}
    is_hidden = bool(lines[0].lstrip().startswith("#") and re.search(r"\bhidden\b", lines[0], re.IGNORECASE))
    if re.match(BEGIN_TEST_CONFIG_REGEX, lines[0], re.IGNORECASE):
        ends = [
            at for at, line in enumerate(lines) if at and re.match(END_TEST_CONFIG_REGEX, line, re.IGNORECASE)
        ]
        if not ends:
            raise Refused(origin, "BEGIN TEST CONFIG has no END TEST CONFIG. Balance the markers.")
        config, lines = settings_in(origin, "\n".join(lines[1 : ends[0]])), lines[ends[0] + 1 :]
    code = "\n".join(lines[1:] if is_hidden else lines).strip("\n")
    if not (tree := parsed(code)):
        raise Refused(origin, "this test is not valid Python 3. Correct its syntax.")
    if config.get("success_message"):
        draft.note(
            origin, "its `success_message` is not shown. Put it in the lesson if students should read it."
        )
    shows = None
    if not has_doctests:
        code = _called(origin, code, tree)
    elif not (shows := _saved_output(cell)) and tree.body and _is_claim(tree.body[-1]):
        draft.note(
            origin, "it has no saved output, so it must give True. If not, correct `shows` in checks.py."
        )
        shows = "True"
    hint = str(config.get("failure_message") or "")
    return TestDraft(code, bool(config.get("hidden", is_hidden)), config.get("points"), shows or None, hint)


def _called(origin: Origin, code: str, tree: ast.Module) -> str:
    """Otter passes a test function the notebook's variables that its parameters name."""
    function = tree.body[0] if tree.body else None
    if not isinstance(function, ast.FunctionDef):
        raise Refused(origin, "with `ok_format: false`, a test must start with a function. Define one.")
    arguments = ", ".join(
        "globals()" if parameter.arg == "env" else parameter.arg for parameter in function.args.args
    )
    return "\n".join([*code.split("\n")[: function.end_lineno], "", f"{function.name}({arguments})"])


def with_points(origin: Origin, total: Any, tests: list[TestDraft]) -> QuestionDraft:
    if isinstance(total, dict):
        total = total.get("each", 1) * len(tests)
    try:
        cases = [TestCase("", test.code, test.hidden, test.points, None, None) for test in tests]
        points = [
            checked_points(origin, case.points) for case in TestFile.resolve_test_file_points(total, cases)
        ]
    except (ValueError, TypeError, AssertionError) as error:
        raise Refused(origin, f"{error}. Correct this question's points.") from None
    # A test states its points only where the master does, since the others share the rest here too.
    stated = [share if isinstance(total, list) else test.points for test, share in zip(tests, points)]
    return QuestionDraft(
        math.fsum(points), [test._replace(points=share) for test, share in zip(tests, stated)]
    )


def checked_points(origin: Origin, points: Any) -> float:
    if not isinstance(points, int | float) or not 0 <= points < math.inf:
        raise Refused(origin, f"its points are {points!r}. Make them a number from 0 up.")
    return points


def _saved_output(cell: Any) -> str:
    outputs = (output for output in cell.get("outputs", ()) if output.get("name") != "stderr")
    # A doctest sees neither warnings nor what is displayed.
    texts = (
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in outputs
        if output["output_type"] != "display_data"
    )
    return "".join(texts).strip("\n")


def _is_claim(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Expr):
        return False
    call = ast.unparse(statement.value.func) if isinstance(statement.value, ast.Call) else ""
    is_predicate = re.search(r"(\b(is|all)close|\barray_equal|\bisinstance|\ball|\bany)$", call)
    return bool(is_predicate) or isinstance(statement.value, ast.Compare | ast.BoolOp)

"""The text of an imported assignment's files, laid out to be edited."""

import ast
import json
import re
import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path

import jupytext
import nbformat

from fenshu.course.answer_cells import answers_in, as_text
from fenshu.course.folder import Course
from fenshu.course.tested import TEST_FILES, as_python, parsed
from fenshu.importers.draft import Draft, DraftCell, QuestionDraft, TestDraft
from fenshu_student.source.names import bound_names, mentioned_names

NOTES = "import-notes.txt"

_WIDTH = 110
_MARKDOWN = {"extension": ".md", "format_name": "markdown"}


def write_assignment(draft: Draft, course: Course, name: str) -> list[Path]:
    asked, secret = course.sources(name)
    texts = {
        asked / "assignment.toml": _settings_text(draft, name),
        asked / "lesson.en.md": _lesson_text(draft),
        asked / "checks.py": _checks_text(draft),
        secret / "reference.py": _reference_text(draft),
    }
    if draft.notes:
        texts[secret / NOTES] = "\n".join(draft.notes) + "\n"
    files = (
        {path: text.encode() for path, text in texts.items()}
        | {asked / key: data for key, data in draft.files.items()}
        | {secret / TEST_FILES / key: data for key, data in draft.test_files.items()}
    )
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return list(files)


def _settings_text(draft: Draft, name: str) -> str:
    texts = (cell.text for cell in draft.cells[:6] if not cell.is_code)
    titles = (found[1].strip() for text in texts if (found := re.search(r"^# +(.+)", text, re.MULTILINE)))
    settings = {
        "format": 1,
        "title": next(titles, name),
        "languages": ["en"],
        "files": sorted({path.split("/")[0] for path in draft.files}),
        "packages": sorted(draft.packages.values()),
    }
    if draft.python:
        settings["python"] = draft.python
    if draft.before_each_cell:
        settings["before_each_cell"] = draft.before_each_cell
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items())
    limits = f"cell_seconds = {draft.cell_seconds}\nmemory_mb = {draft.memory_mb}\n"
    keys = "".join(lines) + _points_possible(draft)
    return f"{keys}\n[limits]\nseconds = 10  # A question whose master is slow gets more.\n{limits}"


def _points_possible(draft: Draft) -> str:
    """Otter scales only the tested questions, so the written ones are added to keep what a test is worth."""
    questions = draft.questions.values()
    tested = sum(question.points for question in questions if not question.is_by_hand)
    written = sum(question.points for question in questions if question.is_by_hand)
    if not draft.points_possible or not tested:
        return ""
    line = f"points_possible = {round(draft.points_possible * (tested + written) / tested, 2):g}"
    if written:
        line += f"  # Otter's {draft.points_possible:g} for the tests, and the written questions on the same scale."
    return f"{line}\n"


def _lesson_text(draft: Draft) -> str:
    metadata = {"jupytext": {"main_language": "python", "notebook_metadata_filter": "-all"}}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cells = [_notebook_cell(cell) for cell in draft.cells]
        return str(jupytext.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata), _MARKDOWN))


def _notebook_cell(cell: DraftCell) -> nbformat.NotebookNode:
    text = cell.text.strip("\n").rstrip()
    if cell.is_code:
        return nbformat.v4.new_code_cell(text, metadata=cell.metadata)
    # A rule at the top would be read as front matter, and a fence that is never closed would swallow the next cell.
    needs_region = text.startswith("---") or "```" in text or "~~~" in text
    return nbformat.v4.new_markdown_cell(text, metadata={"region_name": "region"} if needs_region else {})


def _reference_text(draft: Draft) -> str:
    answers = {name: _storable(draft, name) for name in draft.answers}
    trees = filter(None, map(parsed, answers.values()))
    used = {name for tree in trees for name in mentioned_names(tree)}
    given = filter(
        None, (parsed(cell.text) for cell in draft.cells if cell.is_code and "answer" not in cell.metadata)
    )
    imports = dict.fromkeys(
        ast.unparse(node)
        for tree in given
        for node in tree.body
        if isinstance(node, ast.Import | ast.ImportFrom) and bound_names(node) & used
    )
    heading = (
        '"""The answers. The code under each `# %% name` fills the lesson\'s answer cell of that name."""'
    )
    top = "\n\n".join(filter(None, [heading, "\n".join(imports)]))
    return "\n\n\n".join(filter(None, [top, as_text(answers)])) + "\n"


def _storable(draft: Draft, name: str) -> str:
    """Gives the answer's code in a form that leaves reference.py valid Python."""
    origin, code = draft.answers[name]
    code = code.strip("\n").rstrip()
    forms = [code, as_python(re.sub(r"(?m)^# %%", "#", code)).rstrip()] if parsed(code) else []
    for form in forms:
        text = as_text({name: form})
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                ast.parse(text)
        except SyntaxError:
            continue
        if [answer.code for answer in answers_in(text + "\n").values()] == [form]:
            return form
    draft.note(
        origin, "this answer is not valid Python 3, so it is a comment in reference.py. Correct it there."
    )
    return textwrap.indent(code, "#> ")


def _checks_text(draft: Draft) -> str:
    kinds = {"Tested" if question.tests else "Written" for question in draft.questions.values()}
    # The names that `verify` proposes are imported too, so that taking up a proposal is one edit.
    if "Tested" in kinds:
        kinds |= {"Array", "List", "Question", "Scalar", "String", "Test"}
    heading = (
        '"""The questions. Each variable\'s name is a question\'s id, and the lesson says where it stands."""'
    )
    questions = (_declaration(name, question) for name, question in draft.questions.items())
    return "\n\n".join([heading, f"from fenshu.course import {', '.join(sorted(kinds))}", *questions]) + "\n"


def _declaration(name: str, question: QuestionDraft) -> str:
    points, model = f"points={question.points:g}", textwrap.dedent(question.model_answer).strip()
    if question.tests:
        tests = _call(
            "tests=[", [_test(test) for test in question.tests], "]", 4, is_open=len(question.tests) > 1
        )
        left_out = "".join(f"{textwrap.dedent(' ' * 8 + _test(test))},\n" for test in question.left_out)
        options = (f"{option}=True" for option in question.options)
        return _comment("Left out, since the master fails it:", left_out) + _call(
            f"{name} = Tested(", [points, *options, tests], ")", 0
        )
    notes = [f"notes={_literal(model, '')}"] if model else []
    return _call(f"{name} = Written(", [points, *notes], ")", 0)


def _comment(heading: str, text: str) -> str:
    return "".join(f"# {line}".rstrip() + "\n" for line in [heading, *text.splitlines()]) if text else ""


def _test(test: TestDraft) -> str:
    code = textwrap.dedent(test.code).strip("\n").rstrip()
    arguments = [_literal(code, " " * 12)]
    if test.hidden:
        arguments.append("hidden=True")
    if test.points is not None:
        arguments.append(f"points={test.points!r}")
    if test.shows:
        arguments.append(f"shows={_literal(test.shows, '')}")
    if test.hint:
        arguments.append(f"hint={_literal(test.hint, '')}")
    if test.files:
        arguments.append(f"files={json.dumps(test.files, ensure_ascii=False)}")
    return _call("Test(", arguments, ")", 8)


def _call(opening: str, arguments: Sequence[str], closing: str, depth: int, is_open: bool = False) -> str:
    line = f"{opening}{', '.join(arguments)}{closing}"
    if not is_open and "\n" not in line and depth + len(line) < _WIDTH:
        return line
    lines = "".join(f"\n{' ' * (depth + 4)}{argument}," for argument in arguments)
    return f"{opening}{lines}\n{' ' * depth}{closing}"


def _literal(text: str, indent: str) -> str:
    """Writes a string literal. With `indent`, several lines become an indented block, which `Test` dedents."""
    raw = "r" if "\\" in text else ""
    body = f"\n{textwrap.indent(text, indent)}\n{indent}" if indent and "\n" in text else text
    for quote in ('"', "'", '"""', "'''"):
        if quote not in text and (len(quote) > 1 or "\n" not in text) and not body.endswith((quote[0], "\\")):
            return f"{raw}{quote}{body}{quote}"
    return repr(text)

"""Packs the upload. The saved notebook may be stale, so it is compared with what the kernel last ran."""

import ast
import json
import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from fenshu_student.calling import defines_skeleton, is_unwritten
from fenshu_student.names import bound_names
from fenshu_student.public import PublicChecks, used_globals

Notebook = dict[str, Any]


class Packed(NamedTuple):
    path: Path
    files: list[str]
    notebook: Path | None
    unsaved: list[str]
    """Names whose last run differs from the saved notebook."""
    not_run: list[str]
    """Questions that the kernel has no answer to, though the saved notebook may, now or once it is saved."""
    blank: list[str]


class _Binding(NamedTuple):
    cell: int
    statements: list[ast.stmt]

    @property
    def code(self) -> list[str]:
        return [ast.dump(statement) for statement in self.statements]


def export(assignment: str, checks: PublicChecks, namespace: dict[str, Any], shell: Any) -> Packed:
    folder = checks.tests.parent
    ran = list(shell.history_manager.input_hist_raw) if shell else []
    transform = shell.transform_cell if shell else str
    live = _bindings(ran, transform)
    path, notebook = _this_notebook(folder, [ran[binding.cell] for binding in live.values()])
    saved = _bindings(_code(notebook), transform)
    answered = [name for name in checks.questions if not is_unwritten(namespace.get(name))]
    relevant = _names_behind(answered, live, namespace)
    unsaved = [
        name
        for name in relevant
        if name in live and (name not in saved or saved[name].code != live[name].code)
    ]
    if unsaved:
        # The grader takes the last definition, so these stand over the saved ones.
        for number in sorted({live[name].cell for name in relevant if name in live}):
            notebook["cells"].append({"cell_type": "code", "metadata": {}, "source": ran[number]})
    modules = _own_modules(folder, checks.shipped)
    target = folder / f"{assignment}-submission.zip"
    draft = target.with_suffix(".part")
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(f"{assignment}.ipynb", _cleaned(notebook, assignment, checks.language))
        for name in modules:
            archive.write(folder / name, name)
    draft.replace(target)
    others = [name for name in checks.questions if name not in answered]
    blank = [name for name in others if name not in saved or _is_skeleton(saved[name].statements[-1])]
    not_run = [name for name in others if name not in blank or name not in live]
    files = [path.name if path else f"{assignment}.ipynb", *modules]
    return Packed(target, files, path, unsaved, not_run, blank)


def _names_behind(answers: list[str], live: dict[str, _Binding], namespace: dict[str, Any]) -> list[str]:
    """The answers, the globals that they use, and the globals that those were computed from."""
    names = list(answers)
    for name in names:  # The list grows as it is read.
        used = [each for each, _ in used_globals(namespace.get(name))]
        for statement in live[name].statements if name in live else ():
            if not isinstance(statement, ast.FunctionDef):
                used += [node.id for node in ast.walk(statement) if isinstance(node, ast.Name)]
        names += [each for each in dict.fromkeys(used) if each not in names]
    return names


def _is_skeleton(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.FunctionDef):
        return isinstance(statement, ast.Assign) and ast.unparse(statement.value) == "None"
    try:
        return defines_skeleton(compile(ast.Module([statement], []), "<saved>", "exec"))
    except SyntaxError:
        return False


def _code(notebook: Notebook) -> list[str]:
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]


def _this_notebook(folder: Path, ran: list[str]) -> tuple[Path | None, Notebook]:
    """The saved notebook that has most in common with what ran, since a rename never reaches the kernel."""
    cells, session = {cell.strip() for cell in ran}, Path(os.environ.get("JPY_SESSION_NAME", "")).name
    found: list[tuple[tuple[int, bool, float], Path, Notebook]] = []
    for path in folder.glob("*.ipynb"):
        try:
            notebook = json.loads(path.read_bytes())
            code = {cell.strip() for cell in _code(notebook)}
        except (OSError, ValueError, KeyError, TypeError):
            continue
        if any("Grader(" in cell for cell in code):
            found.append(((len(cells & code), path.name == session, path.stat().st_mtime), path, notebook))
    if not found:
        return None, {"cells": []}
    return max(found, key=lambda each: each[0])[1:]


def _bindings(cells: Iterable[str], transform: Callable[[str], str]) -> dict[str, _Binding]:
    """For each name, the last cell that defines it. A function's name stays with its `def`."""
    values: dict[str, _Binding] = {}
    functions: dict[str, _Binding] = {}
    for number, cell in enumerate(cells):
        try:
            statements = ast.parse(transform(re.sub(r"\A\s*%%(time|capture)\b.*", "", cell))).body
        except (SyntaxError, ValueError):
            continue
        for statement in statements:
            is_function = isinstance(statement, ast.FunctionDef) or isinstance(
                getattr(statement, "value", 0), ast.Lambda
            )
            bindings = functions if is_function else values
            for name in bound_names(statement):
                if name not in bindings or bindings[name].cell != number:
                    bindings[name] = _Binding(number, [])
                bindings[name].statements.append(statement)
    return values | functions


def _own_modules(folder: Path, shipped: list[str]) -> list[str]:
    names = set()
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and Path(file).is_relative_to(folder):
            names.add(Path(file).relative_to(folder))
    names.update(path.relative_to(folder) for path in folder.glob("*.py"))
    foreign = {"fenshu_student", "site-packages", "tests"}
    own = (path.as_posix() for path in names if foreign.isdisjoint(path.parts) and (folder / path).is_file())
    return sorted(name for name in own if name not in shipped)


def notebook_stamp(assignment: str, language: str) -> dict[str, Any]:
    """What a notebook's metadata holds under `fenshu`."""
    return {"format": 1, "assignment": assignment, "language": language}


def _cleaned(notebook: Notebook, assignment: str, language: str) -> str:
    """Without outputs, which grading never reads."""
    cells = []
    for number, cell in enumerate(notebook["cells"]):
        empty: Notebook = {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
        cells.append(
            {"cell_type": cell["cell_type"], "id": f"cell-{number}", "metadata": {}, "source": cell["source"]}
            | empty
        )
    metadata = notebook.get("metadata", {}) | {"fenshu": notebook_stamp(assignment, language)}
    metadata.pop("widgets", None)
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, indent=1)

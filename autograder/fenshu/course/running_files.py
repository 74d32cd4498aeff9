"""Runs an author's Python files a statement at a time, so that one error hides no other and causes no other."""

import ast
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from fenshu.course.answer_cells import HEADING
from fenshu.course.assignment import Definition, Source
from fenshu.course.author_errors import ErrorList, SourceLine, blaming
from fenshu.course.reach import names_bound_by
from fenshu.course.settings import read_text
from fenshu_student.time_limit import time_limit

_LOADING_SECONDS = 120


class FileRunner:
    def __init__(self, errors: ErrorList) -> None:
        self._errors = errors
        self.unset: dict[str, set[str]] = {}
        """For each module with an error, these are the names that its failed statements would have set."""
        self.unfinished: set[str] = set()
        """These modules could not run to their end, so nobody knows which names they lack."""

    def source(
        self, path: Path, optional: bool = False, uses_lesson: bool = False, has_answer_cells: bool = False
    ) -> Source:
        """Runs a file as a module. With `uses_lesson`, a statement that lacks a name is skipped, and is no error yet."""
        module = sys.modules[path.stem] = ModuleType(path.stem)
        module.__file__ = str(path)
        text, tree, skipped = "", ast.Module([], []), None
        with self._errors.noting():
            text = "" if optional and not path.exists() else read_text(path)
            with (
                blaming(SourceLine(path), "loading this file", "Correct this line."),
                time_limit(_LOADING_SECONDS),
            ):
                tree = ast.parse(text, str(path))
                is_notebook = has_answer_cells and HEADING.search(text)
                skipped = _define(tree, module) if is_notebook else self._run(tree, module, uses_lesson)
        if skipped is None:
            self.unfinished.add(path.stem)
            self.unset.setdefault(path.stem, set())
        elif not text:
            del sys.modules[path.stem]
        return Source(path, text, tree, module, skipped or {})

    def note(self, path: Path, node: ast.stmt, error: Exception, remedy: str = "Correct this line.") -> None:
        """Notes that a statement failed, and reports that unless an earlier error caused it."""
        if not self._follows(error, path.stem):
            with self._errors.noting(), blaming(SourceLine(path, node.lineno), "loading this file", remedy):
                raise error
        self.unset.setdefault(path.stem, set()).update(names_bound_by(node))

    def _follows(self, error: Exception, stem: str) -> bool:
        """Says whether an error comes from a name that an earlier failure left unset."""
        if isinstance(error, NameError):
            return stem in self.unfinished or any(error.name in names for names in self.unset.values())
        if isinstance(error, AttributeError):
            return isinstance(error.obj, ModuleType) and error.obj.__name__ in self.unset
        return isinstance(error, ImportError) and error.name in self.unset

    def _run(self, tree: ast.Module, module: ModuleType, uses_lesson: bool) -> dict[int, NameError]:
        skipped, path = {}, Path(str(module.__file__))
        futures = [
            node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"
        ]
        for node in tree.body:
            try:
                exec(compile(ast.Module([*futures, node], []), str(path), "exec"), vars(module))
            except Exception as error:
                if uses_lesson and isinstance(error, NameError) and not self._follows(error, path.stem):
                    skipped[node.lineno] = error
                    continue
                self.note(path, node, error)
                if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                    self.unfinished.add(path.stem)
        return skipped


def _define(tree: ast.Module, module: ModuleType) -> dict[int, NameError]:
    """Runs only imports, definitions and literals. The rest of the answer cells runs later, in the sandbox."""
    for node in tree.body:
        is_literal = isinstance(node, ast.Assign) and not any(
            isinstance(part, ast.Call) for part in ast.walk(node)
        )
        if is_literal or isinstance(node, ast.Import | ast.ImportFrom | Definition):
            with suppress(Exception):
                exec(compile(ast.Module([node], []), str(module.__file__), "exec"), vars(module))
    return {}

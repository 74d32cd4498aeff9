"""Picks out the code that a student wrote for each question, with its private helpers. It runs none of it."""

import ast
import posixpath
import re
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from fenshu_student.source.broken_definitions import module_statements
from fenshu_student.source.cell import Cell
from fenshu_student.source.homes import files_of
from fenshu_student.source.names import imported_names
from fenshu_student.source.program import Lesson, Program
from fenshu_student.source.restoring import restored
from fenshu_student.source.statements import UNPARSABLE, Statement, first_line_of

MAX_MENDED_LINES = 20
MAX_MENDED_CHARACTERS = 50_000


class Given:
    """The code that the handout gives everyone."""

    def __init__(self, lesson: Lesson, folder: Path) -> None:
        landmarks = (landmark.text for landmark in lesson.landmarks if landmark.role != "markdown")
        scripts = (path.read_bytes().decode(errors="replace") for path in sorted(folder.rglob("*.py")))
        self.cells = [
            list(_with_methods_apart(module_statements(Cell("", text))))
            for text in (*lesson.cells, *landmarks, *scripts)
        ]
        statements = [statement for cell in self.cells for statement in cell]
        self.texts = {statement.text.source for statement in statements}
        self.names = {name for statement in statements for name in statement.binds}
        self.imports = _imports(statements)


class OwnCode:
    def __init__(self, program: Program, questions: Sequence[str], given: Given) -> None:
        self._program, self._questions = restored(program), questions
        self._files = {home.question: self._path(home.file) for home in program.lesson.homes if home.file}
        self._in_cells = list(_with_methods_apart(self._notebook()))
        every = [*self._in_cells, *_with_methods_apart(self._scripts())]
        self.imports = given.imports | _imports(every)
        """The full name of each thing that is imported."""
        own = (
            statement
            for statement in every
            if statement.node and not statement.is_import and statement.text.source not in given.texts
        )
        self._positions = {statement: position for position, statement in enumerate(own)}
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in self._positions:
            for name in statement.binds:
                self._binders[name].append(statement)
        self.helpers = {
            name.rpartition(".")[2]
            for name, statements in self._binders.items()
            if statements[-1].is_definition and name not in given.names and name not in questions
        }
        """The functions, classes and methods whose names the student chose."""

    def behind(self, question: str) -> list[Statement]:
        """Lists the statements that an answer comes from, short of the other answers."""
        pending = self._above_checks.get(question) or self._defining(question, self._files.get(question, ""))
        pending, found = list(pending), set()
        while pending:
            statement = pending.pop()
            if statement in found or statement not in self._positions:
                continue
            found.add(statement)
            place = statement.text.place
            for name in self._used_by(statement).difference(self._questions):
                others = self._defining(name, place)
                pending += (other for other in others if not self._is_anothers(other, question))
        return sorted(found, key=self._positions.__getitem__)

    def _is_anothers(self, statement: Statement, question: str) -> bool:
        owner = self._owners.get(statement, question)
        return owner != question or any(name != question for name in statement.binds & {*self._questions})

    def _defining(self, name: str, place: str) -> list[Statement]:
        """A definition replaces those before it, and one in the same file comes before any other."""
        statements = self._binders.get(name, [])
        statements = [statement for statement in statements if statement.text.place == place] or statements
        if statements and isinstance(statements[-1].node, ast.ClassDef):
            methods = (
                self._defining(method, place) for method in self._binders if method.startswith(f"{name}.")
            )
            return [statements[-1], *(statement for method in methods for statement in method)]
        return statements[-1:] if statements and statements[-1].is_definition else statements

    def _used_by(self, statement: Statement) -> set[str]:
        """Compiling is slow, so it is left for a statement that mentions something else of the student's."""
        source = statement.text.source
        names = self._binders.keys() & set(re.findall(r"\w+", source)) - statement.binds - {*self._questions}
        if names:
            names &= statement.reads
        attributes = self.helpers.intersection(re.findall(r"\.(\w+)", source))
        if attributes:
            names |= {name for name in self._binders if name.rpartition(".")[2] in attributes}
        return names

    @cached_property
    def _above_checks(self) -> Mapping[str, list[Statement]]:
        """An imported question names no answer, so it gets the code between its test and the one before."""
        found: dict[str, list[Statement]] = {}
        above: list[Statement] = []
        for statement in self._in_cells if self._program.lesson.landmarks else ():
            if statement.checked:
                found.setdefault(statement.checked[0], []).extend(above)
                above = []
            elif statement in self._positions:
                above.append(statement)
        return found

    @cached_property
    def _owners(self) -> Mapping[Statement, str]:
        return {statement: question for question, above in self._above_checks.items() for statement in above}

    def _notebook(self) -> Iterator[Statement]:
        program = self._program
        for cell in program.cells:
            if not program.is_demonstration(cell):
                for statement in program.splitter.split(cell):
                    if (magic := statement.magic) and magic.name in ("writefile", "file"):
                        yield from module_statements(Cell(magic.line, magic.body or ""))
                    else:
                        yield statement

    def _scripts(self) -> Iterator[Statement]:
        """Reads the modules that hold answers, and the student's scripts that anything read so far imports."""
        program, read = self._program, set()
        pending = [*map(self._path, files_of(program.lesson.homes)), *self._imported_by(self._in_cells)]
        for path in pending:  # The list grows as it is read.
            if path not in read and path in program.files:
                read.add(path)
                text = program.files[path].decode("utf-8-sig", errors="replace")
                statements = module_statements(Cell(path, re.sub(r"\r\n?", "\n", text)))
                pending += self._imported_by(statements)
                yield from statements

    def _imported_by(self, statements: Iterable[Statement]) -> list[str]:
        modules = self._program.modules
        loading = (statement for statement in statements if statement.is_import or "*" in statement.binds)
        words = (word for statement in loading for word in re.findall(r"\w+", statement.text.source))
        return [modules[word] for word in words if word in modules]

    def _path(self, file: str) -> str:
        return posixpath.join(self._program.folder, file)


def _imports(statements: Iterable[Statement]) -> dict[str, str]:
    nodes = (
        statement.node for statement in statements if statement.node and "import" in statement.text.source
    )
    return {name: full for node in nodes for name, full in imported_names(node).items()}


def _with_methods_apart(statements: Iterable[Statement]) -> Iterator[Statement]:
    """A method becomes a statement that binds `Class.method`, and its class keeps only the first line."""
    for statement in statements:
        text, node = statement.text, statement.node or _mended(statement.text.source)
        if not isinstance(node, ast.ClassDef):
            yield statement if statement.node else Statement(text, statement.binds, node)
            continue
        lines, top = text.source.split("\n"), first_line_of(node)
        methods = [member for member in node.body if isinstance(member, ast.FunctionDef)]
        stop = first_line_of(methods[0]) - top if methods else len(lines)
        node.body = [member for member in node.body if member not in methods] or [
            ast.copy_location(ast.Pass(), node)
        ]
        yield Statement(text._replace(source="\n".join(lines[:stop]).rstrip()), statement.binds, node)
        for method in methods:
            start, stop = first_line_of(method) - top, (method.end_lineno or 0) - top + 1
            source = textwrap.dedent("\n".join(lines[start:stop]))
            piece = Cell(text.place, source, text.first_line + start)
            yield Statement(piece, frozenset([f"{node.name}.{method.name}"]), method)


def is_method(statement: Statement) -> bool:
    return any("." in name for name in statement.binds)


def _mended(source: str) -> ast.stmt | None:
    """Parses a broken statement without the lines at fault, so that a syntax error hides nothing else."""
    lines = source.split("\n")
    for _ in range(MAX_MENDED_LINES if len(source) <= MAX_MENDED_CHARACTERS else 0):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return next(iter(ast.parse("\n".join(lines)).body), None)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            lines[at] = _in_place_of(lines[at])
        except UNPARSABLE:
            break
    return None


def _in_place_of(line: str) -> str:
    code = line.lstrip()
    indent = line.removesuffix(code)
    if code in ("pass", "if _:") or code.endswith("(*_):"):
        return ""
    if definition := re.match(r"def \w+", code):
        return f"{indent}{definition[0]}(*_):"
    return indent + ("if _:" if re.match(r"(if|elif|else|for|while|with|try|except)\b", code) else "pass")

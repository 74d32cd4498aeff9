"""Splits code into top-level statements, so that each can fail alone."""

import __future__

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from types import CodeType

from fenshu.intake.documents import MOST_CODE_KB, MOST_LINES
from fenshu.intake.refusal import Rejected
from fenshu_student.calling import MOST_TEXT, Frame, Raised, defines_skeleton, names_in
from fenshu_student.names import bound_names

_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_CONTINUES = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
_INCOMPLETE = re.compile("unterminated triple|never closed|unexpected EOF")
# Colab exports prose as strings, where a formula such as \xi is a bad escape in a string that is whole.
_BAD_ESCAPE = "(unicode error)"
_BINDING = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*=)", re.MULTILINE)
_RUNS_ITS_BODY = ("time", "capture", "prun")
# Reading magics and mending broken cells both parse text repeatedly. This many characters take seconds.
_MOST_REPARSED = 5_000_000


@dataclass(frozen=True, eq=False)
class Statement:
    frame: Frame
    binds: frozenset[str]
    """The names that it defines or changes."""
    node: ast.stmt | None = None
    code: CodeType | None = None
    error: Raised | None = None
    """Why it has no code."""

    @cached_property
    def reads(self) -> set[str]:
        """A quick superset of the global names that it uses: attributes are in it too."""
        return names_in(self.code) if self.code else set()

    @cached_property
    def variables(self) -> set[str]:
        """A slower superset that holds no attributes."""
        return {node.id for node in ast.walk(self.node) if isinstance(node, ast.Name)} if self.node else set()

    @cached_property
    def calls(self) -> set[str]:
        nodes = ast.walk(self.node) if self.node else ()
        return {
            node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        }

    @property
    def sets_globals(self) -> bool:
        return any(isinstance(node, ast.Global) for node in getattr(self.node, "body", ()))

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef)

    @cached_property
    def is_placeholder(self) -> bool:
        """An untouched skeleton, or `name = None`."""
        if isinstance(self.node, ast.FunctionDef) and self.code:
            return len(self.node.body) <= 2 and defines_skeleton(self.code)
        value = self.node.value if isinstance(self.node, ast.Assign) else None
        return isinstance(value, ast.Constant) and value.value is None


class Splitter:
    """Splits the cells of one upload."""

    def __init__(self) -> None:
        self.written_files: dict[str, str] = {}
        """What `%%writefile` cells would have written."""
        self._allowance = _MOST_REPARSED
        self._characters = self._lines = 0

    def split(self, place: str, source: str, first_line: int = 1) -> list[Statement]:
        self._characters += len(source)
        self._lines += 1 + source.count("\n") + source.count(";")
        if self._characters > MOST_CODE_KB * 1000 or self._lines > MOST_LINES:
            raise Rejected("too_much_code", limit=MOST_CODE_KB, lines=MOST_LINES)
        lines = [""] * (first_line - 1) + source.split("\n")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return [_statement(piece, place, lines) for piece in self._pieces(source, first_line - 1)]

    def _pieces(self, source: str, offset: int, depth: int = 0) -> Iterator["ast.stmt | _Broken"]:
        try:
            parsed: list[ast.stmt | _Broken] = [*self._parse(source, offset)]
        except _UNPARSABLE:
            parsed = [*self._salvage(source, offset)]
        for piece in parsed:
            if isinstance(piece, ast.Import):
                # One failing module must not take `numpy as np` with it.
                yield from (ast.copy_location(ast.Import([alias]), piece) for alias in piece.names)
            elif isinstance(piece, ast.Expr) and (magic := _magic(piece)):
                if depth < 3:
                    yield from self._pieces(*self._unwrapped(piece.lineno, *magic), depth + 1)
            elif not (isinstance(piece, ast.Expr) and isinstance(piece.value, ast.Constant)):
                yield piece

    def _unwrapped(self, line_number: int, name: str, line: str, body: str | None = None) -> tuple[str, int]:
        """The Python that a magic would run, and its line offset. Shell lines and the rest come to nothing."""
        script = re.search(r"(\w+)\.py\b", line)
        if name in _RUNS_ITS_BODY:
            return (line, line_number - 1) if body is None else (body, line_number)
        if name in ("writefile", "file") and script and body:
            self.written_files[script[1]] = body
        return f"from {script[1]} import *" if name == "run" and script else "", line_number - 1

    def _parse(self, source: str, offset: int) -> list[ast.stmt]:
        try:
            tree = ast.parse(source)
        except SyntaxError:
            if not self._affords(
                len(source) * (1 + len(re.findall(r"(?m)^[ \t]*[%!?]|= *[%!]|\?$", source)))
            ):
                raise
            tree = ast.parse(_without_magics(source))
        return (ast.increment_lineno(tree, offset) if offset else tree).body

    def _salvage(self, source: str, offset: int) -> Iterator["ast.stmt | _Broken"]:
        """Parses what it can of broken code, one unindented block at a time."""
        lines = source.split("\n")
        starts = [
            0,
            *(i for i in range(1, len(lines)) if not _CONTINUES.match(lines[i]) and lines[i - 1][:1] != "@"),
        ]
        blocks = ["\n".join(lines[start:stop]) for start, stop in zip(starts, [*starts[1:], len(lines)])]
        first = 0
        while first < len(blocks):
            last = self._end_of_statement(blocks, first)
            text = "\n".join(blocks[first : last + 1])
            try:
                yield from self._parse(text, offset + starts[first])
            except _UNPARSABLE as error:
                last = last if _BAD_ESCAPE in str(error) else first
                yield _Broken(blocks[first], offset + starts[first], error)
            first = last + 1

    def _end_of_statement(self, blocks: list[str], first: int) -> int:
        """A string or a bracket may run on into the following blocks."""
        for last in range(first, len(blocks)):
            text = "\n".join(blocks[first : last + 1])
            try:
                ast.parse(text)
                return last
            except _UNPARSABLE as error:
                if _BAD_ESCAPE in str(error):
                    return last
                if not _INCOMPLETE.search(str(error)) or not self._affords(len(text)):
                    break
        return first

    def _affords(self, characters: int) -> bool:
        if characters > self._allowance:
            return False
        self._allowance -= characters
        return True


@dataclass(frozen=True)
class _Broken:
    text: str
    offset: int
    error: Exception


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # Slow to import, and seldom needed.

    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        return "\n" * blank_lines + TransformerManager().transform_cell(source)
    except Exception:  # It trips over some broken code, which then keeps its own syntax error.
        return source


def _magic(statement: ast.Expr) -> list[str] | None:
    """The arguments of `get_ipython().run_line_magic(...)` or `run_cell_magic(...)`."""
    match statement.value:
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name("get_ipython")), "run_line_magic" | "run_cell_magic"), args
        ):
            texts = [
                arg.value for arg in args if isinstance(arg, ast.Constant) and isinstance(arg.value, str)
            ]
            return texts if 2 <= len(texts) <= 3 else None
    return None


def _statement(piece: ast.stmt | _Broken, place: str, lines: list[str]) -> Statement:
    def frame(line: int) -> Frame:
        return Frame(place, line, "".join(lines[line - 1 : line]).strip()[:MOST_TEXT])

    def failed(error: Exception, line: int, binds: set[str]) -> Statement:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
        return Statement(
            frame(line), frozenset(binds), error=Raised(type(error).__name__, message, (frame(line),))
        )

    if isinstance(piece, _Broken):
        line = min(getattr(piece.error, "lineno", None) or 1, piece.text.rstrip().count("\n") + 1)
        return failed(piece.error, piece.offset + line, {a or b for a, b in _BINDING.findall(piece.text)})
    try:
        # Annotations stay unevaluated, so that a missing `from numpy.typing import ...` costs nothing.
        code = compile(
            ast.Module([piece], []), f"<{place}>", "exec", __future__.annotations.compiler_flag, True
        )
    except _UNPARSABLE as error:
        return failed(error, getattr(error, "lineno", None) or piece.lineno, bound_names(piece))
    return Statement(frame(piece.lineno), frozenset(bound_names(piece)), piece, code)

"""Splits cells into top-level statements, also where they hold magics or do not parse."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import accumulate

from fenshu_student.source.cell import Cell
from fenshu_student.source.names import bound_names
from fenshu_student.source.statements import UNPARSABLE, Magic, Statement, first_line_of

_CONTINUES = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
_INCOMPLETE = re.compile("unterminated triple|never closed|unexpected EOF")
# Colab exports prose as strings, where a formula such as \xi is a bad escape in a string that is whole.
_BAD_ESCAPE = "(unicode error)"
_BINDING = re.compile(r"^(?:(?:def|class)\s+(\w+)|(\w+)\s*=)", re.MULTILINE)
_MAGIC_LINE = re.compile(r"^[ \t]*[%!?]|= *[%!]|\?$", re.MULTILINE)
_RUNS_ITS_BODY = ("time", "capture", "prun")
_MAX_NESTED_MAGICS = 3
# Reading magics and mending broken cells both parse text repeatedly. This many characters take seconds.
_MAX_REPARSED = 5_000_000


class Splitter:
    """Splits the cells of one upload. They share a limit on reparsing, so that broken code cannot stall it."""

    def __init__(self) -> None:
        self._allowance = _MAX_REPARSED
        self._known: dict[Cell, list[Statement]] = {}

    def split(self, cell: Cell) -> list[Statement]:
        if cell not in self._known:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self._known[cell] = list(self._statements(cell, 0))
        return self._known[cell]

    def _statements(self, cell: Cell, depth: int) -> Iterator[Statement]:
        try:
            statements = self._parsed(cell)
        except UNPARSABLE:
            statements = list(self._salvaged(cell))
        for statement in statements:
            magic, line = statement.magic, statement.text.first_line
            if magic and magic.name in _RUNS_ITS_BODY and depth < _MAX_NESTED_MAGICS:
                inner = (magic.line, line) if magic.body is None else (magic.body, line + 1)
                yield from self._statements(Cell(cell.place, *inner), depth + 1)
            else:
                yield statement

    def _parsed(self, cell: Cell) -> list[Statement]:
        source = cell.source
        try:
            nodes = ast.parse(source).body
        except SyntaxError:
            if not self._affords(len(source) * (1 + len(_MAGIC_LINE.findall(source)))):
                raise
            source = _without_magics(source)
            nodes = ast.parse(source).body
        statements = []
        for node, text in _with_texts(nodes, source):
            magic = _magic(node)
            binds = {"*"} if magic and magic.name == "run" else bound_names(node)
            piece = Cell(cell.place, text, cell.first_line + first_line_of(node) - 1)
            statements.append(Statement(piece, frozenset(binds), node, magic))
        return statements

    def _salvaged(self, cell: Cell) -> Iterator[Statement]:
        """Parses what it can of broken code, one unindented block at a time."""
        lines = cell.source.split("\n")
        starts = [0]
        for at in range(1, len(lines)):
            if not _CONTINUES.match(lines[at]) and not lines[at - 1].startswith("@"):
                starts.append(at)
        blocks = ["\n".join(lines[start:stop]) for start, stop in zip(starts, [*starts[1:], len(lines)])]
        first = 0
        while first < len(blocks):
            last = self._end_of_statement(blocks, first)
            piece = Cell(cell.place, "\n".join(blocks[first : last + 1]), cell.first_line + starts[first])
            try:
                yield from self._parsed(piece)
            except UNPARSABLE as error:
                last = last if _BAD_ESCAPE in str(error) else first
                binds = frozenset(match[1] or match[2] for match in _BINDING.finditer(blocks[first]))
                yield Statement(piece._replace(source=blocks[first].rstrip()), binds)
            first = last + 1

    def _end_of_statement(self, blocks: list[str], first: int) -> int:
        """Finds the block in which a statement ends, since a string or a bracket may run on."""
        for last in range(first, len(blocks)):
            text = "\n".join(blocks[first : last + 1])
            try:
                ast.parse(text)
                return last
            except UNPARSABLE as error:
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


def leading_blank_lines(source: str) -> int:
    """Counts the blank lines at the top of a cell, which IPython drops before it numbers the lines."""
    return source[: len(source) - len(source.lstrip())].count("\n")


def _with_texts(nodes: list[ast.stmt], source: str) -> Iterator[tuple[ast.stmt, str]]:
    """Yields each statement with the student's own text of it, since `ast.unparse` refuses some valid code."""
    lines, data = source.split("\n"), source.encode()
    # A node's columns count bytes.
    starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]
    for node, following in zip(nodes, [*nodes[1:], None]):
        if isinstance(node, ast.Import) and len(node.names) > 1:
            # One failing module must not take `numpy as np` with it.
            for alias in node.names:
                single = ast.copy_location(ast.Import([alias]), node)
                yield single, ast.unparse(single)
        elif node.col_offset or (following and following.lineno == node.end_lineno):  # It shares a line.
            assert node.end_lineno and node.end_col_offset is not None
            start = starts[node.lineno - 1] + node.col_offset
            yield node, data[start : starts[node.end_lineno - 1] + node.end_col_offset].decode()
        else:
            yield node, "\n".join(lines[first_line_of(node) - 1 : node.end_lineno])


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # It is slow to import.

    try:
        return "\n" * leading_blank_lines(source) + TransformerManager().transform_cell(source)
    except Exception:  # It trips over some broken code, which then keeps its own syntax error.
        return source


def _magic(statement: ast.stmt) -> Magic | None:
    """Gives the arguments of `get_ipython().run_line_magic(...)` or `run_cell_magic(...)`."""
    match statement:
        case ast.Expr(
            ast.Call(
                ast.Attribute(ast.Call(ast.Name("get_ipython")), "run_line_magic" | "run_cell_magic"), args
            )
        ):
            texts = [
                arg.value for arg in args if isinstance(arg, ast.Constant) and isinstance(arg.value, str)
            ]
            return Magic(*texts) if 2 <= len(texts) <= 3 else None
    return None

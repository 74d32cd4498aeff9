"""Confines a syntax error to its function or method, which then raises that error when it is called."""

import re
import warnings
from collections.abc import Iterator
from itertools import pairwise

from fenshu_student.source.cell import Cell
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.statements import UNPARSABLE, Statement

_DEF = re.compile(r"^([ \t]*)def\s+(\w+)", re.MULTILINE)
_METHOD = re.compile(r"^[ \t]*def\s+\w+\s*\(\s*(self|cls)\b", re.MULTILINE)
_STRAY_DEF = re.compile(r"^ def\s+(\w+)", re.MULTILINE)
_CLASS = re.compile(r"^class\b", re.MULTILINE)


def module_statements(file: Cell) -> list[Statement]:
    """Splits a module. A line that lost its indentation does not cut a class off from its later methods."""
    lines, statements, last_class = file.source.split("\n"), list[Statement](), None
    for statement in Splitter().split(file):
        source = statement.text.source
        if _CLASS.search(source):
            last_class = len(statements)
        elif last_class is not None and not statement.node and _METHOD.search(source):
            start = statements[last_class]
            whole = "\n".join(lines[start.text.first_line - 1 : statement.last_line])
            statement = Statement(start.text._replace(source=whole), start.binds)
            del statements[last_class:]
        statements.append(statement)
    return statements


def with_errors_confined(text: Cell) -> str:
    """Gives a statement's source, with a stub for each function or method that does not compile."""
    error = _error_in(text.source, text)
    if error is None:
        return text.source
    if _CLASS.search(text.source):
        return "\n".join(_methods_apart(text))
    definition = _DEF.search(text.source)
    if not definition or definition[1]:
        return text.source
    if stray := _STRAY_DEF.search(text.source):
        above, below = text.source[: stray.start()], text.source[stray.start() :]
        error = _error_in(below, text._replace(first_line=text.first_line + above.count("\n"))) or error
        return with_errors_confined(text._replace(source=above)) + "\n" + _stub("", stray[1], error)
    return _stub("", definition[2], error)


def _methods_apart(text: Cell) -> Iterator[str]:
    """Yields the head of a class, and then each method or its stub, on the lines where it stood."""
    first, lines = _DEF.search(text.source), text.source.split("\n")
    indent = first[1] if first else ""
    starts = []
    for at, line in enumerate(lines):
        found = _DEF.match(line)
        if found and (found[1] == indent or (_METHOD.match(line) and len(found[1]) < 2 * len(indent))):
            while at and lines[at - 1].lstrip().startswith("@"):
                at -= 1
            starts.append(at)
    yield from lines[: starts[0]] if starts else lines
    for start, stop in pairwise([*starts, len(lines)]):
        method = "\n".join(lines[start:stop])
        place = text._replace(first_line=text.first_line + start - 2)
        above = f"{indent}pass" if method[0].isspace() else ""
        error, found = _error_in(f"class _:\n{above}\n{method}", place), _DEF.search(method)
        if error and found:
            yield _stub(indent, found[2], error) + "\n" * (stop - start - 1)
        else:
            yield method


def _error_in(source: str, place: Cell) -> SyntaxError | None:
    source = "\n" * (place.first_line - 1) + source
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Python would quote a line from any real file that was named here.
            compile(source + "\n", "<statement>", "exec", dont_inherit=True)
    except SyntaxError as error:
        error.filename = place.place
        return error
    except UNPARSABLE as error:
        return SyntaxError(str(error), (place.place, place.first_line, 1, ""))
    return None


def _stub(indent: str, name: str, error: SyntaxError) -> str:
    where = error.filename, error.lineno, error.offset, error.text
    return f"{indent}def {name}(*_, **__): raise {type(error).__name__}({error.msg!r}, {where!r})"

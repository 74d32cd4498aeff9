"""Rewrites a master in Otter's format from before version 4 as the blocks of today's format."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from nbformat import NotebookNode
from otter.assign.tests_manager import BEGIN_TEST_CONFIG_REGEX
from otter.assign.utils import is_ignore_cell

from fenshu.importers.draft import Origin, Refused

Placed = tuple[Origin, Any]

_OPENING = re.compile(r"^[ \t]*```\s*\n[ \t]*BEGIN (QUESTION|ASSIGNMENT)[ \t]*$", re.MULTILINE)
_SETTINGS = re.compile(rf"{_OPENING.pattern}(.*?)^[ \t]*```[ \t]*$", re.MULTILINE | re.DOTALL)
_TEST_HEADING = re.compile(r"\s*#+\s*(hidden\s*)?test\b.*\n?", re.IGNORECASE)
_WRITTEN_SOLUTION = re.compile(r"^\s*(<strong>|\*\*)solution:?(</strong>|\*\*)", re.IGNORECASE | re.MULTILINE)


def is_before_4(notebook: Any) -> bool:
    return any(map(_opens_settings, notebook.cells))


def with_blocks(cells: Sequence[Placed]) -> Iterator[Placed]:
    starts = [at for at, (_, cell) in enumerate(cells) if _opens_settings(cell)]
    yield from _outside(cells[: starts[0]])
    for start, stop in zip(starts, [*starts[1:], len(cells)]):
        (origin, cell), below = cells[start], cells[start + 1 : stop]
        if not (settings := _SETTINGS.search(cell.source)):
            raise Refused(origin, "its block of settings is never closed. End it with a line of ```.")
        text = NotebookNode(cell | {"source": _SETTINGS.sub("", cell.source).strip("\n")})
        if settings[1] == "ASSIGNMENT":
            yield _marker(origin, f"ASSIGNMENT CONFIG{settings[2]}")
            yield from _outside([(origin, text), *below])
            continue
        length = _length_of_question([cell_below for _, cell_below in below])
        yield _marker(origin, f"BEGIN QUESTION{settings[2]}")
        yield origin, text
        for placed in below[:length]:
            yield from _inside(*placed)
        yield _marker(origin, "END QUESTION")
        yield from _outside(below[length:])


def _length_of_question(below: Sequence[Any]) -> int:
    """Counts the cells of a question, which ends with its last test, or else with its solution."""
    tests = [at for at, cell in enumerate(below) if _is_test(cell)]
    solutions = [
        at
        for at, cell in enumerate(below)
        if (cell.cell_type == "code" or _is_written_solution(cell)) and not is_ignore_cell(cell)
    ]
    return max([*tests, *solutions[:1]], default=-1) + 1


def _inside(origin: Origin, cell: Any) -> Iterator[Placed]:
    if is_ignore_cell(cell) or not (cell.cell_type == "code" or _is_written_solution(cell)):
        yield origin, cell
        return
    block = "TESTS" if _is_test(cell) else "SOLUTION"
    if block == "TESTS" and (heading := _TEST_HEADING.match(cell.source)):
        flag = "# HIDDEN\n" if heading[1] else ""
        cell = NotebookNode(cell | {"source": flag + cell.source[heading.end() :]})
    yield from (_marker(origin, f"BEGIN {block}"), (origin, cell), _marker(origin, f"END {block}"))


def _outside(cells: Sequence[Placed]) -> Iterator[Placed]:
    for origin, cell in cells:
        if _is_test(cell):
            raise Refused(origin, "this test belongs to no question. Move it below one.")
        # Today's format knows a solution by its first word.
        prefix = "SOLUTION\n" if _is_written_solution(cell) else ""
        yield origin, NotebookNode(cell | {"source": prefix + cell.source})


def _marker(origin: Origin, text: str) -> Placed:
    return origin, NotebookNode(cell_type="raw", source=f"# {text}", metadata=NotebookNode())


def _opens_settings(cell: Any) -> bool:
    return cell.cell_type == "markdown" and bool(_OPENING.search(cell.source))


def _is_test(cell: Any) -> bool:
    is_headed = _TEST_HEADING.match(cell.source) or re.match(BEGIN_TEST_CONFIG_REGEX, cell.source)
    return cell.cell_type == "code" and bool(is_headed)


def _is_written_solution(cell: Any) -> bool:
    return cell.cell_type == "markdown" and bool(_WRITTEN_SOLUTION.search(cell.source))

"""Helps after a restart: it names the cells that define missing names, and reruns the lesson's imports."""

import builtins
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from fenshu_student.notebook.handout import Handout
from fenshu_student.notebook.history import History
from fenshu_student.notebook.phrases import say
from fenshu_student.notebook.saved import saved_program
from fenshu_student.notebook.views import shortened
from fenshu_student.source.cell import Cell
from fenshu_student.source.homes import holder_of
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.statements import Statement

_MAX_QUOTED_CHARACTERS = 60


class NotRun:
    def __init__(self, handout: Handout, history: History, language: str) -> None:
        self._handout, self._history, self._language = handout, history, language

    def advice(
        self, names: Iterable[str], namespace: dict[str, Any], above: str, users: Iterable[str] = ()
    ) -> list[str]:
        """Says which cells to run, in order, so that `names` are defined. Gives nothing if no cell would help.

        It looks at the cells above the first that contains the text `above`. The advice also covers what those
        cells need in turn, and what the cells that define `users` need.
        """
        names = {*names}
        missing = self._missing(names, namespace)
        cells = self._cells_above(above) if missing else []
        if not self._sentences(missing, cells):
            return []
        return self._sentences(self._missing(_needed({*names, *users}, cells), namespace), cells)

    def _sentences(self, missing: set[str], cells: Sequence[str]) -> list[str]:
        answers = [
            name
            for name in self._handout.questions
            if holder_of(name) in missing
            and self._handout.checks[name].has_a_name
            and name not in self._handout.lesson.in_modules
        ]
        missing = missing - {*map(holder_of, answers)}
        ran = {source.strip() for source in self._history.ran}
        sentences = []
        for source in cells:
            defined = _defined(_statements(source))
            answered = [name for name in answers if holder_of(name) in defined]
            answers = [name for name in answers if name not in answered]
            sentences += [say(self._language, "run_answer", name=name) for name in answered]
            if source.strip() not in ran and (wanted := sorted(missing & defined)):
                missing -= defined
                if not answered:
                    start = source.strip().partition("\n")[0].replace("`", "'")
                    start = shortened(start, _MAX_QUOTED_CHARACTERS)
                    sentences.append(say(self._language, "run_cell", name=wanted[0], start=start))
        return sentences + [say(self._language, "run_answer", name=name) for name in answers]

    def import_for(self, source: str, namespace: dict[str, Any]) -> None:
        """Runs those of the lesson's imports that a demonstration is about to miss."""
        if "grader.ready" not in source and source.strip() not in self._handout.lesson.demonstrations:
            return
        statements = _statements(source)
        missing = self._missing((name for statement in statements for name in statement.reads), namespace)
        missing -= _defined(statements)
        if not missing:
            return
        for statement, _ in self._handout.lesson.statements:
            if statement.is_import and statement.binds & missing:
                missing -= statement.binds
                with suppress(Exception):  # Its own cell will show the error, and the advice names that cell.
                    exec(statement.text.source, namespace)

    def _missing(self, names: Iterable[str], namespace: dict[str, Any]) -> set[str]:
        return {*names} - namespace.keys() - vars(builtins).keys() - self._history.causes.keys()

    def _cells_above(self, text: str) -> Sequence[str]:
        saved = saved_program(self._handout.folder, self._history.ran, self._handout.lesson).cells
        return _before([cell.source for cell in saved], text) or _before(self._handout.lesson.cells, text)


def _needed(names: set[str], cells: Sequence[str]) -> set[str]:
    """Adds the names that the first cell to define each of these reads, and so on."""
    reads: dict[str, set[str]] = {}
    for statements in map(_statements, cells):
        defined = _defined(statements)
        used = {name for statement in statements if not statement.is_gate for name in statement.reads}
        reads = dict.fromkeys(defined, used - defined) | reads
    needed = [*names]
    for name in needed:  # The list grows as it is read.
        needed += reads.get(name, set()).difference(needed)
    return {*needed}


def names_in_gates(source: str) -> set[str]:
    """Lists the names that a cell's `if grader.ready(...)` statements use, and that the cell does not define."""
    statements = _statements(source)
    used = {name for statement in statements if statement.is_gate for name in statement.reads}
    return used - _defined(statements)


def _statements(source: str) -> list[Statement]:
    return Splitter().split(Cell("", source))


def _defined(statements: list[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds}


def _before(sources: Sequence[str], text: str) -> Sequence[str]:
    """Returns the cells above the first one that contains the text, or none if no cell does."""
    for index, source in enumerate(sources):
        if text in source.replace("'", '"'):
            return sources[:index]
    return ()

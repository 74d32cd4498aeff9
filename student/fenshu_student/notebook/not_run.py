"""Helps after a restart: it names the cell that defines a missing name, and reruns the lesson's imports."""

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

    def advice(self, names: Iterable[str], namespace: dict[str, Any], above: str) -> list[str]:
        """Names the cells to run: answers, and other cells above the first one that contains the text `above`."""
        missing = self._missing(names, namespace)
        answers = [
            name
            for name in self._handout.questions
            if holder_of(name) in missing
            and self._handout.checks[name].has_a_name
            and name not in self._handout.lesson.in_modules
        ]
        missing -= {*map(holder_of, answers)}
        sentences = []
        cells = self._cells_above(above) if missing else []
        for source, defined in cells:
            if wanted := sorted(missing & defined):
                missing -= defined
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

    def _cells_above(self, text: str) -> list[tuple[str, set[str]]]:
        """Lists the cells that have not run, each with the names that it defines."""
        saved = saved_program(self._handout.folder, self._history.ran, self._handout.lesson).cells
        ran = {source.strip() for source in self._history.ran}
        sources = _before([cell.source for cell in saved], text) or _before(self._handout.lesson.cells, text)
        return [(source, _defined(_statements(source))) for source in sources if source.strip() not in ran]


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

"""Keeps a fault of ours, or of an author's judge, from spoiling the other questions or showing as a zero."""

import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from fenshu.grading.phrases import say
from fenshu.grading.result import QuestionResult
from fenshu_student.cases.checks import Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.replay.workers import CannotStart

_T = TypeVar("_T")


class Faults:
    def __init__(self) -> None:
        self._tracebacks: dict[str, str] = {}

    @contextmanager
    def guard(self, question: Checks) -> Iterator[None]:
        """A fault of the machine is passed on, since it would spoil every question."""
        try:
            yield
        except (CannotStart, OSError):
            raise
        except Exception:
            self._tracebacks.setdefault(question.id, traceback.format_exc())

    def for_each(self, questions: Iterable[Checks], step: Callable[[Checks], _T]) -> dict[str, _T]:
        """Takes a step for each question that has met no fault, and gives the outcomes by id."""
        outcomes = {}
        for question in questions:
            if question.id not in self._tracebacks:
                with self.guard(question):
                    outcomes[question.id] = step(question)
        return outcomes

    def result(self, question: Checks, language: str) -> QuestionResult | None:
        """Gives a result without a score if the question met a fault."""
        if question.id not in self._tracebacks:
            return None
        finding = Finding("grader_fault", say(language, "fault"))
        told = self._tracebacks[question.id]
        return QuestionResult(question.id, None, question.points, finding, finding, traceback=told)

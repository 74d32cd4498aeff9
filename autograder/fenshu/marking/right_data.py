"""What the solution's variables and the lesson's data hold just after each question that a student fails."""

from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache, cached_property
from typing import Any, TypeGuard

from fenshu.marking.solution_run import SolutionRun
from fenshu_student.cases.case import Case
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Observation, Returned
from fenshu_student.cases.packing import pack_cases
from fenshu_student.cases.task import Task
from fenshu_student.program.cell import Cell
from fenshu_student.program.dependencies import Dependencies
from fenshu_student.program.program import Lesson
from fenshu_student.program.splitting import Splitter
from fenshu_student.questions.variable import MOST_NUMBERS
from fenshu_student.running.in_worker import InWorker
from fenshu_student.running.playback import LOOKING, Playback
from fenshu_student.running.process import Deadline, Lost
from fenshu_student.running.workers import Workers
from fenshu_student.values import codec
from fenshu_student.values.walk import opaque_part

_READING = [Case((), None)]


class RightData:
    def __init__(
        self,
        workers: Workers,
        steps: Sequence[tuple[str, str]],
        deadline: Deadline,
        lesson: Lesson,
        attempts: Sequence[Attempt],
    ) -> None:
        """`attempts` are all the answers as they stand, in the lesson's order."""
        self._workers, self._steps, self._deadline, self._lesson = workers, steps, deadline, lesson
        self._failing = [each.checks.id for each in attempts if is_failing_variable(each)]
        self.variables = {each.checks.id for each in attempts if each.checks.is_data}
        self.differs = cache(self._differs)

    @cached_property
    def sources(self) -> dict[str, set[str]]:
        """Gives for each failing question the variables and the data that the solution computes it from."""
        splitter = Splitter()
        solution = [each for _, source in self._steps for each in splitter.split(Cell("reference", source))]
        given = (each for each, _ in self._lesson.statements if not (each.is_definition or each.is_import))
        data = self.variables.union(*(each.binds for each in given))
        return {name: Dependencies(solution, [name]).names & data for name in self._failing}

    @cached_property
    def after(self) -> dict[str, dict[str, Any]]:
        """Gives for each failing question the values that later ones are computed from, where they can travel."""
        after: dict[str, dict[str, Any]] = {question: {} for question in self._failing}
        with closing(SolutionRun(self._workers, self._steps, self._deadline)) as run, suppress(Lost):
            for at, question in enumerate(self._failing[:-1], 1):
                run.finish(question)
                for name in sorted({name for later in self._failing[at:] for name in self.sources[later]}):
                    if _is_whole(seen := run.observe(_reading(name), pack_cases(_READING))):
                        after[question][name] = seen.value
        return after

    def _differs(self, name: str, question: str, playback: Playback, step: int) -> bool:
        """Says whether a step of the student's leaves another value than the solution's cell for the question."""
        (seen,) = InWorker(playback, step + 1).run_task(_reading(name), _READING, LOOKING.limit).observations
        return not _is_whole(seen) or codec.dumps(seen.value) != codec.dumps(self.after[question][name])


def is_failing_variable(attempt: Attempt) -> bool:
    return attempt.checks.CHECKS_ONLY_THE_FORM and not attempt.share


def _reading(name: str) -> Task:
    return Task(name, "variable", MOST_NUMBERS)


def _is_whole(seen: Observation) -> TypeGuard[Returned]:
    return isinstance(seen, Returned) and seen.value is not None and not opaque_part(seen.value)

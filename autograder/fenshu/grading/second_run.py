"""The second run: the notebook again, with our own answer in place of each of the student's once that is tried.

Solutions enter the worker in the lesson's order, each after the attempt at its question. So wherever the student
has moved their cells, the worker that tries a question has seen only the solutions before it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property

from fenshu.grading.repairs import RepairedNotebook
from fenshu.grading.solution import LESSON, Section
from fenshu_student.cases.attempts import still_hangs, try_hidden_cases, try_public_cases
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.worker_runner import WorkerRunner
from fenshu_student.replay.workers import Workers
from fenshu_student.source.homes import holder_of
from fenshu_student.source.plan import Plan, Step, preparations, request_step
from fenshu_student.source.program import Program

# The cells may take this share of the time that the first run has left. The rest is kept for the cases.
_SHARE_FOR_CELLS = 0.7


class SecondRun:
    """Nothing is planned or run until an attempt needs it, so a notebook with full marks pays nothing."""

    def __init__(
        self,
        program: Program,
        questions: Sequence[Checks],
        solution: Mapping[str, Section],
        workers: Workers,
        deadline: Deadline,
    ) -> None:
        self._program, self._questions, self._solution = program, questions, solution
        self._plan = Plan(program, [*preparations(program), request_step("begin_second_run")])
        self._playback = Playback(workers, self._plan, deadline, _SHARE_FOR_CELLS)
        self._to_adopt: list[Checks] = []
        self._reached: set[str] = set()
        self._replaced: set[str] = set()
        self._plays_notebook = any(question.id not in program.lesson.in_modules for question in questions)

    def may_try(self, first: Attempt) -> bool:
        """Says whether its kind of question gets a second run, and the student has written anything for it."""
        names = {holder_of(first.checks.id), "*"}
        is_attempted = (
            bool(first.observations)
            or first.checks.id not in self._program.lesson.in_modules
            and any(
                names & statement.binds and not statement.is_placeholder
                for statement in self._program.statements
            )
        )
        return bool(self._solution) and first.checks.gets_second_run and is_attempted

    def adopt(self, question: Checks) -> None:
        """Puts our answer in place of the student's, whether theirs passed or not."""
        self._to_adopt.append(question)

    def attempt_at_check(self, first: Attempt) -> Attempt:
        """Tries the answer again of which `first` was the best attempt."""
        question = first.checks
        for earlier in self._to_adopt:
            self._plan_to_check(earlier)
            self._plan.steps += self._adoption_of(earlier)
            self._replaced |= {earlier.id, holder_of(earlier.id), *self._solution[earlier.id].replaces}
        self._to_adopt.clear()
        self._plan_to_check(question)
        with closing(WorkerRunner(self._playback, self._plan.end)) as runner:
            if still_hangs(first, runner, self._replaced):
                return Attempt(question)
            return try_hidden_cases(try_public_cases(question, runner), runner)

    def _plan_to_check(self, question: Checks) -> None:
        if not self._plays_notebook:
            return
        if not self._reached:
            self._plan.steps += self._adoption(LESSON, [])
            self._notebook.plan_opening(self._plan)
        if question.id not in self._reached:
            self._reached.add(question.id)
            if question.id not in self._program.lesson.in_modules:
                self._notebook.plan_to_check(self._plan, question)

    def _adoption_of(self, question: Checks) -> Iterator[Step]:
        name, files = question.id, self._solution[question.id].files
        if any(home.forward == name for home in self._program.lesson.homes):
            yield _in_worker("keep_own_forward", name)
        if files:
            yield _in_worker("adopt_in_place", name, files)
        if self._plays_notebook:
            yield from self._adoption(name, [name] if question.is_called and not files else [])

    def _adoption(self, name: str, functions: list[str]) -> Iterator[Step]:
        section = self._solution[name]
        yield from (_in_worker("run_solution", source) for source in section.answer)
        if section.value is not None:
            yield _in_worker("set_solution", name, section.value)
        yield _in_worker("adopt", section.replaces, functions)
        yield from (_in_worker("run_solution", source) for source in section.lesson)
        if missing := self._notebook.used_too_early.intersection(section.lesson_names):
            yield _in_worker("supply", sorted(missing))

    @cached_property
    def _notebook(self) -> RepairedNotebook:
        return RepairedNotebook(
            self._program,
            [
                holder_of(question.id)
                for question in self._questions
                if question.id not in self._program.lesson.in_modules
            ],
        )


def _in_worker(action: str, *arguments: object) -> Step:
    return request_step("in_second_run", action, *arguments)

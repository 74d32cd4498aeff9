"""What the solution's variables and the lesson's data hold just after each question that a student fails."""

from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache, cached_property

from fenshu.grading.solution_run import SolutionRun
from fenshu_student.cases.checks import Attempt
from fenshu_student.replay import wire
from fenshu_student.replay.playback import LOOKING, Playback
from fenshu_student.replay.process import Deadline, Lost
from fenshu_student.replay.workers import Workers
from fenshu_student.source.cell import Cell
from fenshu_student.source.dependencies import needs_of_cell
from fenshu_student.source.program import Lesson
from fenshu_student.source.splitting import Splitter

# All the values that are kept for one submission may weigh this much.
_MAX_BYTES = 64 << 20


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
        self.variables = {each.checks.id for each in attempts if each.checks.CHECKS_ONLY_THE_FORM}
        self.differs = cache(self._differs)

    @cached_property
    def sources(self) -> dict[str, set[str]]:
        """Gives for each failing question the data that the solution computes it from, or sets on the way.

        That is what the lesson's cells and the answers set. The reference's own constants stay with it.
        """
        splitter = Splitter()
        solution = [each for name, source in self._steps for each in splitter.split(Cell(name, source))]
        known = [each for each in solution if each.text.place in self.variables]
        known += [each for each, _ in self._lesson.statements]
        data = {name for each in known if not (each.is_definition or each.is_import) for name in each.binds}
        needs = {
            name: needs_of_cell(solution, name, (each for each in solution if each.text.place == name))
            for name in self._failing
        }
        return {
            name: each.names.union(*(line.binds for line in each.needed)) & data
            for name, each in needs.items()
        }

    @cached_property
    def after(self) -> dict[str, dict[str, bytes]]:
        """Gives for each failing question the pickles of what later ones are computed from."""
        after: dict[str, dict[str, bytes]] = {question: {} for question in self._failing}
        kept: dict[bytes, bytes] = {}
        with closing(SolutionRun(self._workers, self._steps, self._deadline)) as run, suppress(Lost):
            for at, question in enumerate(self._failing[:-1], 1):
                run.finish(question)
                for name in sorted({name for later in self._failing[at:] for name in self.sources[later]}):
                    value = run.pickled(name, _MAX_BYTES)
                    if value and (value in kept or len(value) + sum(map(len, kept)) <= _MAX_BYTES):
                        after[question][name] = kept.setdefault(value, value)
        return after

    def _differs(self, name: str, question: str, playback: Playback, step: int) -> bool:
        """Says whether a step of the student's may leave another value than the solution's cell for the question."""
        right = self.after[question][name]
        with suppress(Lost):
            shell = playback.shell_at(step + 1)
            with self._workers.running(shell):
                shell.allow(LOOKING, self._deadline)
                return wire.pickled(shell, name, len(right)) != right
        return True


def is_failing_variable(attempt: Attempt) -> bool:
    return attempt.checks.CHECKS_ONLY_THE_FORM and not attempt.share

"""One wrong variable costs once: a later one is also right if it follows rightly from the student's own."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from typing import Any

from fenshu.grading.solution_run import SolutionRun
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Observation, Returned
from fenshu_student.kernel.subjects import SUBJECTS
from fenshu_student.questions.variable import VariableChecks
from fenshu_student.replay.process import Deadline, Lost
from fenshu_student.replay.workers import Workers
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.program import Program
from fenshu_student.values.walk import is_finite, opaque_part


class FollowThrough:
    def __init__(self, workers: Workers, steps: Sequence[tuple[str, str]], deadline: Deadline) -> None:
        self._workers, self._steps, self._deadline = workers, steps, deadline
        self._last = {name: at for at, (name, _) in enumerate(steps)}
        self._other_values: dict[str, Any] = {}
        """The variables so far whose value is not the solution's."""

    def judged(self, attempt: Attempt, program: Program) -> tuple[Attempt, Sequence[str]]:
        """Gives the attempt that counts, and the variables that it followed. Call it in the lesson's order."""
        checks, earlier = attempt.checks, dict(self._other_values)
        if attempt.share or not attempt.returned:
            return attempt, ()
        if not SUBJECTS[checks.task.subject].runs_code:
            self._other_values[checks.id] = next(iter(attempt.returned.values())).value
        if not isinstance(checks, VariableChecks) or checks.judge:
            return attempt, ()
        wanted = tuple(name for name in earlier if self._is_used(name, checks.id))
        # What the student seems to use is tried first. It misses a name in a string, as in `query("x > @limit")`.
        used = Dependencies(program.statements, [checks.id]).names
        for names in filter(None, dict.fromkeys([tuple(name for name in wanted if name in used), wanted])):
            again = self._judged_again(attempt, checks, {name: earlier[name] for name in names})
            if again.share:
                return again, names
        return attempt, ()

    def _is_used(self, variable: str, question: str) -> bool:
        """Says whether the solution mentions it anywhere but in its own cell, up to the question."""
        steps = self._steps[: self._last[question] + 1]
        return any(variable in source for name, source in steps if name != variable)

    def _judged_again(self, attempt: Attempt, checks: VariableChecks, theirs: Mapping[str, Any]) -> Attempt:
        """Judges it against what the solution computes from `theirs`, the student's values of earlier variables."""
        if any(map(opaque_part, theirs.values())):
            return attempt
        seen = self._computed(checks, theirs)
        if (
            not isinstance(seen, Returned)
            or seen.value is None
            or opaque_part(seen.value)
            or not is_finite(seen.value)
        ):
            return attempt
        return Attempt(checks.expecting(seen.value)).extended(attempt.observations)

    def _computed(self, checks: VariableChecks, theirs: Mapping[str, Any]) -> Observation | None:
        with closing(SolutionRun(self._workers, self._steps, self._deadline)) as run, suppress(Lost):
            for name, value in theirs.items():
                run.finish(name)
                run.assign(name, value)
            if run.finish(checks.id):
                return run.observe(checks.task, checks.packed(checks.groups[-1].cases))
        return None

"""One bug costs once, also where later cells cannot run on a wrong variable, or its cell changes their data."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from fenshu.marking.right_helpers import RightHelpers, played_again, seem_used, would_guess_again
from fenshu_student.cases.checks import Attempt
from fenshu_student.marking.standing import Sitting
from fenshu_student.program.cell import Cell
from fenshu_student.program.dependencies import Dependencies
from fenshu_student.program.plan import Plan
from fenshu_student.program.splitting import Splitter
from fenshu_student.program.statements import Statement
from fenshu_student.running.in_worker import InWorker
from fenshu_student.running.playback import Playback
from fenshu_student.running.relay import Relay
from fenshu_student.values import codec


class RightValues:
    """Serves one walk down the lesson, so it knows only the answers above the current question."""

    def __init__(self, helpers: RightHelpers, steps: Sequence[tuple[str, str]]) -> None:
        self._helpers, self._steps = helpers, steps
        self._right: dict[str, Any] = {}
        self._failed: set[str] = set()
        self._last: Playback | None = None

    def note(self, attempt: Attempt) -> None:
        checks = attempt.checks
        self._helpers.note(attempt)
        if checks.right_value is not None:
            self._right[checks.id] = checks.right_value
        if checks.CHECKS_ONLY_THE_FORM and not attempt.share:
            self._failed.add(checks.id)

    def runner(self, sitting: Sitting) -> tuple[InWorker, list[str]] | None:
        """Gives the variable with its cells run again on right values of earlier ones, and the names of those."""
        checks = sitting.attempt.checks
        if not checks.CHECKS_ONLY_THE_FORM or not self._failed or would_guess_again(sitting):
            return None
        # A value that the solution does not compute it from might be the answer itself.
        used = seem_used(sitting)
        wanted = used & self._right.keys() & Dependencies(self._solution, [checks.id]).names
        due = self._due(sitting.runner.playback.plan, wanted)
        names = [name for name in self._right if any(name in each for each in due.values())]
        if not names:
            return None
        values = {step: codec.dumps({name: self._right[name] for name in each}) for step, each in due.items()}
        playback = self._playback(sitting, values, self._helpers.relay_for(sitting, used))
        return InWorker(playback, sitting.runner.position, playback.relay), names

    def _due(self, plan: Plan, wanted: set[str]) -> dict[int, list[str]]:
        """Gives for each step of a failed answer the wanted variables that it sets or changes.

        What stands below that answer's check is a later answer's own work, and keeps its bugs.
        """
        due, answered = {}, set[str]()
        for step in range(len(plan.steps)):
            bound = plan.bound_by(step)
            if any(
                step < plan.checked_at[name] if name in plan.checked_at else name not in answered
                for name in bound & self._failed
            ):
                due[step] = sorted(bound & wanted)
            answered |= bound
        return {step: names for step, names in due.items() if names}

    def _playback(self, sitting: Sitting, values: dict[int, bytes], relay: Relay | None) -> Playback:
        """Many variables may follow from one, and the cells then run only once for all of them."""
        last = self._last
        is_alike = last and last.plan is sitting.runner.playback.plan and last.right_values == values
        if not last or not is_alike or relay or last.relay:
            last = self._last = played_again(sitting, relay).playback
            last.right_values = values
        return last

    @cached_property
    def _solution(self) -> list[Statement]:
        splitter = Splitter()
        return [each for _, source in self._steps for each in splitter.split(Cell("reference", source))]

"""One bug costs once, also where later cells cannot run on a wrong variable, or its cell leaves their data wrong."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from fenshu.grading.right_data import RightData, is_failing_variable
from fenshu.grading.right_helpers import RightHelpers, played_again, runner_in, seem_used, would_guess_again
from fenshu_student.cases.checks import Attempt
from fenshu_student.replay.first_run import Sitting
from fenshu_student.replay.in_worker import InWorker
from fenshu_student.replay.playback import Playback
from fenshu_student.source.plan import Plan


class _Setting(NamedTuple):
    """After a step of the student's, a name gets what it holds after the solution's cell for a question."""

    step: int
    question: str
    name: str


class RightValues:
    """Serves one walk down the lesson, so it gives only values from above the current question."""

    def __init__(self, helpers: RightHelpers, data: RightData) -> None:
        self._helpers, self._data = helpers, data
        self._failed: list[str] = []
        self._last: Playback | None = None

    def note(self, attempt: Attempt) -> None:
        self._helpers.note(attempt)
        if is_failing_variable(attempt):
            self._failed.append(attempt.checks.id)

    def runners(self, sitting: Sitting) -> Iterator[tuple[InWorker, list[str]]]:
        """Yields the variable with its cells run again on right values, and the names of those."""
        if is_failing_variable(sitting.attempt) and self._failed and not would_guess_again(sitting):
            used = seem_used(sitting)
            for settings in filter(None, self._tries(sitting, used)):
                yield (
                    runner_in(self._playback(sitting, used, settings), sitting),
                    sorted({each.name for each in settings}),
                )

    def _tries(self, sitting: Sitting, used: set[str]) -> Iterator[list[_Setting]]:
        """The first try sets the variables that a failed answer's cell sets.

        The second also sets the data that such an answer works on, which drops whatever the student has added to it.
        """
        question, playback, data = sitting.attempt.checks.id, sitting.runner.playback, self._data
        # A value that the solution does not compute it from might be the answer itself.
        wanted = sorted(used & data.sources[question] - {question})
        answers = product(self._answers_in(playback.plan), wanted) if wanted else ()
        known = [
            _Setting(step, failed, name) for (step, failed), name in answers if name in data.after[failed]
        ]
        first = [each for each in known if each.name in data.variables & playback.plan.bound_by(each.step)]
        yield first
        shared = [each for each in known if each not in first and each.name in data.sources[each.question]]
        spoilt = {each.name for each in shared if data.differs(each.name, each.question, playback, each.step)}
        if spoilt:
            yield first + [each for each in shared if each.name in spoilt]

    def _answers_in(self, plan: Plan) -> Iterator[tuple[int, str]]:
        """Yields the steps that set a failed answer, each with its question.

        What stands below that answer's check is a later answer's own work, and keeps its bugs.
        """
        for name in self._failed:
            steps = [step for step in range(len(plan.steps)) if name in plan.bound_by(step)]
            check = plan.checked_at.get(name)
            for step in steps[:1] if check is None else (each for each in steps if each < check):
                yield step, name

    def _playback(self, sitting: Sitting, used: set[str], settings: list[_Setting]) -> Playback:
        """Many variables may follow from one, and the cells then run only once for all of them."""
        values: dict[int, dict[str, bytes]] = {}
        for step, question, name in settings:
            values.setdefault(step, {})[name] = self._data.after[question][name]
        last, relay = self._last, self._helpers.relay_for(sitting, used)
        is_alike = last and last.plan is sitting.runner.playback.plan and last.right_values == values
        if not last or not is_alike or relay or last.relay:
            last = self._last = played_again(sitting, relay)
            last.right_values = values
        return last

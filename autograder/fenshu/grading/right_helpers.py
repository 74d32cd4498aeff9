"""One bug costs once: a failing answer is also tried with the reference in place of its failing helpers."""

from collections.abc import Iterator
from typing import Any

from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.stand_in import StandIn
from fenshu_student.replay.first_run import Sitting
from fenshu_student.replay.in_worker import InWorker
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.relay import Reference, Relay
from fenshu_student.source.dependencies import needs_of_cell
from fenshu_student.values.walk import count_numbers

_SHARE_FOR_CELLS, _ENOUGH_NUMBERS = 0.5, 8
# The reference may take this multiple of a question's time limit over all its calls.
_REFERENCE_TIMES = 3


class RightHelpers:
    """Serves one walk down the lesson. Only earlier answers are replaced, so two cannot earn marks by calling each other."""

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._stand_ins: dict[str, StandIn] = {}
        """For the functions and classes so far that fail."""

    def note(self, attempt: Attempt) -> None:
        """Takes each question's attempt in turn, once it has been tried with the helpers above it."""
        checks = attempt.checks
        if checks.stand_in and not attempt.is_right:
            self._stand_ins[checks.id] = checks.stand_in._replace(example=_example(attempt))

    def runners(self, sitting: Sitting) -> Iterator[InWorker]:
        """Yields the answer with the reference as it is, and then with one that imitates the student's own helpers."""
        checks, runner = sitting.attempt.checks, sitting.runner
        if not self._stand_ins or would_guess_again(sitting):
            return
        # A variable was computed when its cell ran, and a subclass made then, so the cells run again.
        replays = checks.CHECKS_ONLY_THE_FORM or not sitting.attempt.observations
        used = (
            seem_used(sitting)
            if replays
            else (runner.apart(None) if runner.relay else runner).names_reached(checks)
        )
        plain, imitating = self.relay_for(sitting, used), self.relay_for(sitting, used, imitates=True)
        if plain is None or imitating is None:
            return
        for relay in [plain] if imitating.is_like(plain) else [plain, imitating]:
            yield runner_in(played_again(sitting, relay), sitting) if replays else runner.apart(relay)

    def relay_for(self, sitting: Sitting, used: set[str], imitates: bool = False) -> Relay | None:
        stand_ins = {
            name: each if imitates else each._replace(example=None)
            for name, each in self._stand_ins.items()
            if name in used
        }
        seconds = _REFERENCE_TIMES * sitting.attempt.checks.seconds
        return Relay(self._reference, stand_ins, seconds) if stand_ins else None


def is_last_try(helped: Sitting) -> bool:
    """Says whether an imitation has nothing to add. A variable that has a value gets no second guess at it."""
    attempt = helped.attempt
    return (
        not helped.helpers
        or attempt.timed_out
        or (attempt.checks.CHECKS_ONLY_THE_FORM and bool(attempt.returned))
    )


def would_guess_again(sitting: Sitting) -> bool:
    """A notebook can tell when it is helped, and could then name another option."""
    return sitting.attempt.checks.can_be_guessed and sitting.attempt.is_right


def seem_used(sitting: Sitting) -> set[str]:
    name, statements = sitting.attempt.checks.id, sitting.runner.playback.plan.program.statements
    places = {each.text.place for each in statements if name in each.binds}
    return needs_of_cell(statements, name, (each for each in statements if each.text.place in places)).names


def played_again(sitting: Sitting, relay: Relay | None) -> Playback:
    first = sitting.runner.playback
    return Playback(first.workers, first.plan, first.deadline, _SHARE_FOR_CELLS, relay)


def runner_in(again: Playback, sitting: Sitting) -> InWorker:
    """A variable that was missing everywhere is sought first at its check, since cells below may change it."""
    checks = sitting.attempt.checks
    if checks.CHECKS_ONLY_THE_FORM and not sitting.attempt.observations:
        first = InWorker(
            again, again.plan.positions_of(checks.id, checks.lower_answer_counts)[0], again.relay
        )
        if first.has_answer(checks):
            return first
    return InWorker(again, sitting.runner.position, again.relay)


def _example(attempt: Attempt) -> tuple[Any, ...] | None:
    """Gives the arguments of a public case that it got through. An imitation calls it, so not if it ever hangs."""
    checks = attempt.checks
    cases = (checks.cases[case] for case in checks.groups[0].cases if case in attempt.returned)
    plain = [] if attempt.stops else [case.arguments for case in cases if not case.use]
    return max(plain, key=lambda each: min(count_numbers(each), _ENOUGH_NUMBERS), default=None)

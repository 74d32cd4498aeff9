"""One bug costs once: a failing answer is also tried with the reference in place of its failing helpers.

A failing variable is also tried with the right values of the earlier ones.
"""

from collections.abc import Iterator
from typing import Any

from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.stand_in import StandIn
from fenshu_student.marking.standing import Sitting
from fenshu_student.program.dependencies import Dependencies
from fenshu_student.running.in_worker import InWorker
from fenshu_student.running.playback import Playback
from fenshu_student.running.relay import Reference, Relay
from fenshu_student.values import codec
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
        self._failed: set[str] = set()
        """The variables and short answers so far that fail."""
        self._right_values: dict[str, Any] = {}

    def note(self, attempt: Attempt) -> None:
        """Takes each question's attempt in turn, once it has been tried with the helpers above it."""
        checks = attempt.checks
        if checks.stand_in and not attempt.is_right:
            self._stand_ins[checks.id] = checks.stand_in._replace(example=_example(attempt))
        if checks.CHECKS_ONLY_THE_FORM and not attempt.share:
            self._failed.add(checks.id)
        if checks.right_value is not None:
            self._right_values[checks.id] = checks.right_value

    def runners(self, sitting: Sitting) -> Iterator[InWorker]:
        """Yields the answer with the reference as it is, and then with one that imitates the student's own helpers."""
        checks, runner = sitting.attempt.checks, sitting.runner
        if not self._stand_ins or _would_guess_again(sitting):
            return
        # A variable was computed when its cell ran, and a subclass made then, so the cells run again.
        replays = checks.CHECKS_ONLY_THE_FORM or not sitting.attempt.observations
        used = (
            _seem_used(sitting)
            if replays
            else (runner.apart(None) if runner.relay else runner).names_reached(checks)
        )
        plain, imitating = self._relay(sitting, used), self._relay(sitting, used, imitates=True)
        if plain is None or imitating is None:
            return
        for relay in [plain] if imitating.is_like(plain) else [plain, imitating]:
            yield _played_again(sitting, relay) if replays else runner.apart(relay)

    def with_right_values(self, sitting: Sitting) -> tuple[InWorker, list[str]] | None:
        """Gives a variable whose cells run again with right values of earlier ones, and the names of those.

        They are set after each failed question's cell that gives them a value or changes them.
        """
        if not sitting.attempt.checks.CHECKS_ONLY_THE_FORM or not self._failed or _would_guess_again(sitting):
            return None
        used = _seem_used(sitting)
        bound = enumerate(map(sitting.runner.playback.plan.bound_by, range(sitting.runner.position)))
        spoilt = {
            step: {
                name: value for name, value in self._right_values.items() if name in names and name in used
            }
            for step, names in bound
            if names & self._failed
        }
        if not any(spoilt.values()):
            return None
        runner = _played_again(sitting, self._relay(sitting, used))
        runner.playback.right_values = {step: codec.dumps(values) for step, values in spoilt.items()}
        return runner, list({name: None for values in spoilt.values() for name in values})

    def _relay(self, sitting: Sitting, used: set[str], imitates: bool = False) -> Relay | None:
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


def _would_guess_again(sitting: Sitting) -> bool:
    """A notebook can tell when it is helped, and could then name another option."""
    return sitting.attempt.checks.can_be_guessed and sitting.attempt.is_right


def _seem_used(sitting: Sitting) -> set[str]:
    return Dependencies(sitting.runner.playback.plan.program.statements, [sitting.attempt.checks.id]).names


def _played_again(sitting: Sitting, relay: Relay | None) -> InWorker:
    first = sitting.runner.playback
    again = Playback(first.workers, first.plan, first.deadline, _SHARE_FOR_CELLS, relay)
    return InWorker(again, sitting.runner.position, relay)


def _example(attempt: Attempt) -> tuple[Any, ...] | None:
    """Gives the arguments of an ordinary public case. An imitation calls the student's function, so not if that hangs."""
    checks = attempt.checks
    plain = [case.arguments for case in checks.cases[: checks.groups[0].stop] if not case.use]
    is_usable = attempt.returned and not attempt.stops
    return (
        max(plain, key=lambda each: min(count_numbers(each), _ENOUGH_NUMBERS), default=None)
        if is_usable
        else None
    )

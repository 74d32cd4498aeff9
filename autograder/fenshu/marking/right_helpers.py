"""One bug costs once: a failing answer is also tried with the reference in place of its failing helpers."""

from collections.abc import Iterator
from typing import Any

from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Returned, Stopped
from fenshu_student.cases.stand_in import StandIn
from fenshu_student.marking.standing import Sitting
from fenshu_student.program.dependencies import Dependencies
from fenshu_student.running.in_worker import InWorker
from fenshu_student.running.playback import Playback
from fenshu_student.running.relay import Reference, Relay

_SHARE_FOR_CELLS = 0.5
# The reference may take this multiple of a question's time limit over all its calls.
_REFERENCE_TIMES = 3


class RightHelpers:
    """Serves one walk down the lesson. Only earlier answers are replaced, so two cannot earn marks by calling each other."""

    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self._failed: dict[str, StandIn] = {}

    def note(self, attempt: Attempt) -> None:
        """Takes each question's attempt in turn, once it has been tried with the helpers above it."""
        if (stand_in := attempt.checks.stand_in) and not attempt.is_right:
            self._failed[attempt.checks.id] = stand_in._replace(example=_example(attempt))

    def runners(self, sitting: Sitting) -> Iterator[InWorker]:
        """Yields the answer with the reference as it is, and then with one that imitates the student's own helpers."""
        checks, runner = sitting.attempt.checks, sitting.runner
        if not self._failed or not checks.may_be_computed:
            return
        # A variable was computed when its cell ran, and a subclass made then, so the cells run again.
        replays = checks.CHECKS_ONLY_THE_FORM or not sitting.attempt.observations
        playback = runner.playback
        if replays:
            used = Dependencies(playback.plan.program.statements, [checks.id]).names
        else:
            used = (runner.apart(None) if runner.relay else runner).names_reached(checks)
        if used.isdisjoint(self._failed):
            return
        for imitates in (False, True):
            stand_ins = {
                name: each._replace(imitates=imitates) for name, each in self._failed.items() if name in used
            }
            relay = Relay(self._reference, stand_ins, _REFERENCE_TIMES * checks.seconds)
            if replays:
                again = Playback(playback.workers, playback.plan, playback.deadline, _SHARE_FOR_CELLS, relay)
                yield InWorker(again, runner.position, relay)
            else:
                yield runner.apart(relay)


def is_last_try(helped: Sitting) -> bool:
    """Says whether an imitation has nothing to add. A variable that has a value gets no second guess at it."""
    attempt = helped.attempt
    return (
        not helped.helpers
        or attempt.timed_out
        or (attempt.checks.CHECKS_ONLY_THE_FORM and bool(attempt.returned))
    )


def _example(attempt: Attempt) -> tuple[Any, ...] | None:
    """Chooses a public case that the answer got through, and whose result shows the most of its form."""
    checks, seen = attempt.checks, attempt.observations
    plain = (case for case in checks.groups[0].cases if not checks.cases[case].use)
    best = max(
        (case for case in plain if case in seen and not isinstance(seen[case], Stopped)),
        key=lambda case: (isinstance(seen[case], Returned), min(checks.expected_sizes[case], 4)),
        default=None,
    )
    return None if best is None else checks.cases[best].arguments

"""Finds where in a notebook each answer is graded. Only public cases decide, so it is no second try."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import NamedTuple

from fenshu_student.cases.attempts import PUBLIC_TIME_SHARE, sit_public, with_picture
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.cases.observation import Returned
from fenshu_student.feedback.trouble import finding_for, with_trouble
from fenshu_student.replay.in_worker import InWorker
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.workers import Workers
from fenshu_student.source.plan import plain_plan
from fenshu_student.source.program import Program
from fenshu_student.source.repairs import repaired_plan
from fenshu_student.source.restoring import place_of_test, restored

# These are parts of the time that is left: for the plain run's cells, and then for the repaired run's.
_PLAIN_SHARE, _REPAIR_SHARE = 0.9, 0.5
# This is the part of a question's time limit for another try of an answer that has already hung.
_SHARE_AFTER_A_HANG = 0.2


class Sitting(NamedTuple):
    """One try of an answer, with the runner that it was tried in."""

    runner: InWorker
    attempt: Attempt
    is_repaired: bool = False

    @property
    def helpers(self) -> list[str]:
        """Lists the student's functions and classes that the reference has stood in for."""
        return list(self.runner.relay.called) if self.runner.relay else []

    def finding(self, language: str, final: bool) -> Finding:
        causes = {} if self.attempt.is_right else self.runner.causes
        finding = finding_for(
            self.attempt, language, causes, final, self.runner.playback.plan.program.statements
        )
        checks = self.attempt.checks
        if checks.CHECKS_ONLY_THE_FORM and finding.outcome == "wrong":
            finding = with_trouble(finding, self.runner.playback.trouble_beside(checks.id), language)
        return with_picture(finding, checks, self.runner)


@dataclass
class Standing:
    """The positions at which one answer was tried on the public cases."""

    checks: Checks
    sittings: list[Sitting] = field(default_factory=list)
    digests: set[str] = field(default_factory=set)
    """A self-contained answer is not tried again where it stands as it did before."""

    @property
    def is_passed(self) -> bool:
        return any(sitting.attempt.is_right for sitting in self.sittings)

    @property
    def needs_no_other_place(self) -> bool:
        return self.is_passed or bool(self.sittings and self.checks.STAYS_IN_PLACE)

    @property
    def best(self) -> Sitting:
        return best_of(self.sittings)

    def has_failed_as(self, digest: str) -> bool:
        return (
            bool(digest)
            and digest in self.digests
            and all(sitting.attempt.observations for sitting in self.sittings)
        )

    def try_with(self, runner: InWorker, is_repaired: bool) -> None:
        alike = (each for each in self.sittings if bool(each.runner.relay) == bool(runner.relay))
        share = _SHARE_AFTER_A_HANG if any(each.attempt.timed_out for each in alike) else PUBLIC_TIME_SHARE
        self.sittings.append(Sitting(runner, sit_public(self.checks, runner, share), is_repaired))
        if self.checks.STAYS_IN_PLACE:
            runner.close()
            for stop in self.sittings[-1].attempt.stops.values():
                runner.playback.leave_out(place_of_test(self.checks.id), stop)


Guard = Callable[[Checks], AbstractContextManager[object]]
"""Surrounds all the work on one question."""


def find_standings(
    program: Program,
    questions: Sequence[Checks],
    workers: Workers,
    deadline: Deadline,
    guard: Guard = lambda _: nullcontext(),
) -> list[Standing]:
    """Tries each answer in a plain run, and those that fail there in a repaired one."""
    program = restored(program)
    standings = [Standing(checks.for_program(program)) for checks in questions]
    workers.furnish(program)
    plain = Playback(workers, plain_plan(program), deadline, _PLAIN_SHARE)
    _try_all(standings, plain, guard, is_repaired=False)
    failing = [
        each for each in standings if not each.needs_no_other_place and _may_be_answered(each, program)
    ]
    if failing and (plan := repaired_plan(plain.plan, plain.troubles, [each.checks.id for each in failing])):
        plain.discard_shell()
        _try_all(failing, plain.branch(plan, _REPAIR_SHARE), guard, is_repaired=True)
    return standings


def best_of(sittings: Iterable[Sitting]) -> Sitting:
    """Chooses the best on the public cases. Of equals it prefers right helpers, then no repairs, then the later."""

    def rank(sitting: Sitting) -> tuple[int, ...]:
        attempt, runner = sitting.attempt, sitting.runner
        seen = attempt.observations.values()
        returned = sum(isinstance(each, Returned) for each in seen)
        right = len(seen) - len(attempt.wrong)
        # Where there is no answer, the repaired run knows better which statement failed.
        is_preferred = sitting.is_repaired != bool(seen)
        return (
            attempt.is_right,
            right,
            returned,
            bool(seen),
            len(sitting.helpers),
            is_preferred,
            runner.position,
        )

    return max(sittings, key=rank)


def _try_all(standings: list[Standing], playback: Playback, guard: Guard, is_repaired: bool) -> None:
    """Visits the positions from top to bottom for each preference in turn, so the cells mostly run once."""
    for preference in (0, 1):
        choices = [
            (playback.plan.positions_of(each.checks.id, each.checks.lower_answer_counts)[preference:], each)
            for each in standings
        ]
        due = [
            (positions[0], each) for positions, each in choices if positions and not each.needs_no_other_place
        ]
        due.sort(key=lambda pair: pair[0])
        for position, standing in due:
            with guard(standing.checks):
                runner = InWorker(playback, position)
                digest = runner.use_shell_if_self_contained(standing.checks)
                if not standing.has_failed_as(digest):
                    standing.try_with(runner, is_repaired)
                    standing.digests.add(digest)


def _may_be_answered(standing: Standing, program: Program) -> bool:
    if any(sitting.attempt.observations for sitting in standing.sittings):
        return True
    names = {standing.checks.id, "*"}
    return any(not (names.isdisjoint(each.binds) or each.is_placeholder) for each in program.statements)

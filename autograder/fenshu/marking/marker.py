"""Marks a whole program: every visible result first, then the hidden cases."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from fenshu.marking.doubt import Doubt
from fenshu.marking.phrases import say
from fenshu.marking.result import GroupResult, QuestionResult
from fenshu_student.cases.checks import Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.language import pick
from fenshu_student.marking.sitting import sit_hidden, sit_public
from fenshu_student.marking.standing import Standing, Trial, best_of, find_standings
from fenshu_student.program.program import Program
from fenshu_student.running.in_worker import InWorker
from fenshu_student.running.process import Deadline
from fenshu_student.running.relay import Reference, Relay
from fenshu_student.running.workers import CannotStart, Workers


class Marker:
    def __init__(
        self,
        workers: Workers,
        reference: Callable[[], Iterable[str]],
        language: str,
        doubt: Doubt | None = None,
    ) -> None:
        """`reference` gives the statements of the functions that may stand in for a student's."""
        self._workers, self._language, self._doubt = workers, language, doubt
        self._deadline = Deadline.after(workers.limits.total_seconds)
        self._reference = Reference(workers, reference, self._deadline)
        self.faults: dict[str, Exception] = {}
        self._failed: dict[str, int] = {}
        """The functions above the current question that fail, each with its number of arguments."""

    def mark(self, program: Program, questions: Sequence[Checks]) -> list[QuestionResult]:
        standings = find_standings(program, questions, self._workers, self._deadline, self._guard)
        visible = {}
        for standing in self._in_lesson_order(standings):
            with self._guard(standing.checks):
                self._try_with_right_helpers(standing)
                visible[standing.checks.id] = self._finding(standing.best, final=False)
                self._note(standing.best)

        # Only now does a worker see a hidden case, so nothing above can carry one.
        finals = self._sit_hidden([each for each in standings if each.checks.id in visible])
        results = {}
        for standing in self._in_lesson_order(standings):
            with self._guard(standing.checks):
                final = self._settle(standing, finals[standing.checks.id])
                results[standing.checks.id] = self._result(final, visible[standing.checks.id])
                self._note(final)
        return [results.get(checks.id) or self._fault(checks) for checks in questions]

    def _in_lesson_order(self, standings: list[Standing]) -> Iterator[Standing]:
        """Only earlier functions are ever replaced, so two answers cannot earn marks by calling each other."""
        self._failed = {}
        for standing in standings:
            if standing.checks.id not in self.faults:
                yield standing

    def _note(self, trial: Trial) -> None:
        checks = trial.attempt.checks
        if checks.arity and not trial.attempt.is_right:
            self._failed[checks.id] = checks.arity

    def _try_with_right_helpers(self, standing: Standing) -> None:
        """One bug costs once: a failing answer is also tried with the reference in place of its failing helpers."""
        for trial in list(standing.trials):
            if not standing.is_passed and (helped := self._helped(trial)):
                standing.try_with(helped, trial.is_repaired)
                if not standing.trials[-1].helpers:
                    standing.trials.pop()

    def _helped(self, trial: Trial) -> InWorker | None:
        checks, runner = trial.attempt.checks, trial.runner
        if not self._failed or not trial.attempt.observations:
            return None
        reached = InWorker(runner.playback, runner.position) if runner.relay else runner
        used = reached.names_reached(checks)
        arities = {name: arity for name, arity in self._failed.items() if name in used}
        relay = Relay(self._reference, arities, 3 * checks.seconds)
        return InWorker(runner.playback, runner.position, relay) if arities else None

    def _sit_hidden(self, standings: list[Standing]) -> dict[str, Trial]:
        """Answers that look right go first, where the others' hangs cannot use up their time."""
        finals = {}
        for trial in sorted(
            (each.best for each in standings), key=lambda t: (not t.attempt.is_right, t.runner.position)
        ):
            with self._guard(trial.attempt.checks):
                finals[trial.attempt.checks.id] = _finished(trial)
        return finals

    def _settle(self, standing: Standing, first: Trial) -> Trial:
        """Right helpers and repairs can add marks, and never remove any."""
        best = first
        for rival in self._rivals(standing, first) if not first.attempt.is_right else ():
            finished = _finished(rival)
            # Of equals, the one with right helpers has the finding that is about the answer itself.
            is_fairer = finished.attempt.share == best.attempt.share and len(finished.helpers) > len(
                best.helpers
            )
            if finished.attempt.share > best.attempt.share or is_fairer:
                best = finished
            if best.attempt.is_right:
                break
        return best

    def _rivals(self, standing: Standing, first: Trial) -> Iterator[Trial]:
        helped, relay = self._helped(first), first.runner.relay
        if helped and helped.relay and (relay is None or helped.relay.arities != relay.arities):
            yield Trial(helped, sit_public(standing.checks, helped), first.is_repaired)
        own = [trial for trial in standing.trials if not trial.runner.relay]
        for trials in (own, [trial for trial in own if not trial.is_repaired]):
            if (rival := best_of(trials)).runner is not first.runner:
                first = rival
                yield rival

    def _finding(self, trial: Trial, final: bool) -> Finding:
        finding = trial.finding(self._language, final)
        if self._doubt and self._doubt.covers(trial, finding):
            return self._doubt.pending(finding, self._language)
        names = ", ".join(f"`{name}`" for name in trial.helpers)
        return finding.noting(say(self._language, "helped", names=names)) if names else finding

    def _result(self, trial: Trial, visible: Finding) -> QuestionResult:
        attempt, finding = trial.attempt, self._finding(trial, final=True)
        checks = attempt.checks
        groups = [
            GroupResult(each.id, pick(each.title, self._language), attempt.passes(each))
            for each in checks.groups
        ]
        is_unnamed = attempt.observations and finding.outcome != "passed" and not finding.mistake
        return QuestionResult(
            checks.id,
            None if finding.outcome == "pending" else attempt.score,
            checks.points,
            visible,
            finding,
            tuple(groups) if attempt.observations and len(groups) > 1 else (),
            checks.behaviour(attempt) if is_unnamed else "",
        )

    @contextmanager
    def _guard(self, checks: Checks) -> Iterator[None]:
        """A fault of ours, or of a judge, leaves the other questions' marks standing."""
        try:
            yield
        except (CannotStart, OSError):
            raise
        except Exception as error:
            self.faults.setdefault(checks.id, error)
            if checks.arity:
                self._failed[checks.id] = checks.arity

    def _fault(self, checks: Checks) -> QuestionResult:
        finding = Finding("grader_fault", say(self._language, "fault"))
        told = "".join(traceback.format_exception(self.faults[checks.id]))
        return QuestionResult(checks.id, None, checks.points, finding, finding, traceback=told)


def _finished(trial: Trial) -> Trial:
    attempt = sit_hidden(trial.attempt, trial.runner)
    trial.runner.close()
    return trial._replace(attempt=attempt)

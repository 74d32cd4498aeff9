"""Marks a whole program: every visible result first, then the hidden cases."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from fenshu.marking.doubt import Doubt
from fenshu.marking.follow_through import FollowThrough
from fenshu.marking.phrases import say
from fenshu.marking.result import QuestionResult
from fenshu.marking.solution import Solution
from fenshu.marking.write_up import written_up
from fenshu_student.cases.checks import Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.cases.stand_in import StandIn
from fenshu_student.language import in_backticks
from fenshu_student.marking.locating import Clue, find_clue, spared_names, with_clue
from fenshu_student.marking.sitting import sit_hidden, sit_public
from fenshu_student.marking.standing import Sitting, Standing, best_of, find_standings
from fenshu_student.program.dependencies import Dependencies
from fenshu_student.program.program import Program
from fenshu_student.running.in_worker import InWorker
from fenshu_student.running.playback import Playback
from fenshu_student.running.process import Deadline
from fenshu_student.running.relay import Reference, Relay
from fenshu_student.running.workers import CannotStart, Workers

# Lines are sought only while this little of the time is used, so that it never costs a mark.
_SHARE_FOR_LINES = 0.25


class Marker:
    def __init__(
        self,
        workers: Workers,
        solution: Solution,
        language: str,
        doubt: Doubt | None = None,
        finds_lines: bool = True,
    ) -> None:
        self._workers, self._language, self._doubt = workers, language, doubt
        self._deadline = Deadline.after(workers.limits.total_seconds)
        self._reference = Reference(workers, solution.functions, self._deadline)
        self._follow_through = FollowThrough(workers, solution.steps, self._deadline)
        self._finds_lines, self._lines_until = finds_lines, self._deadline.early(_SHARE_FOR_LINES)
        self._clues: dict[object, Clue | None] = {}
        self.faults: dict[str, Exception] = {}
        self._failed: dict[str, StandIn] = {}
        """The functions and classes above the current question that fail."""

    def mark(self, program: Program, questions: Sequence[Checks]) -> list[QuestionResult]:
        standings = find_standings(program, questions, self._workers, self._deadline, self._guard)
        visible = {}
        for standing in self._in_lesson_order(standings):
            with self._guard(standing.checks):
                self._try_with_right_helpers(standing)
                finding = self._finding(standing.best, final=False)
                visible[standing.checks.id] = self._with_line(finding, standing.best, questions, final=False)
                self._note(standing.best)

        # Only now does a worker see a hidden case, so nothing above can carry one.
        finals = self._sit_hidden([each for each in standings if each.checks.id in visible])
        settled = {}
        for standing in self._in_lesson_order(standings):
            with self._guard(standing.checks):
                final = self._settle(standing, finals[standing.checks.id])
                attempt, followed = self._follow_through.judged(
                    final.attempt, final.runner.playback.plan.program
                )
                final = final._replace(attempt=attempt)
                settled[standing.checks.id] = final, followed
                self._note(final)

        # Every mark is settled, so a worker gains nothing from learning which of its edits were right.
        results = {}
        for name, (final, followed) in settled.items():
            with self._guard(final.attempt.checks):
                finding = self._finding(final, final=True)
                finding = self._with_line(finding, final, questions, final=True)
                if followed:
                    finding = finding.noting(
                        say(self._language, "followed", names=in_backticks(followed, self._language))
                    )
                results[name] = written_up(final, visible[name], finding, self._language)
        return [results.get(checks.id) or self._fault(checks) for checks in questions]

    def _with_line(
        self, finding: Finding, sitting: Sitting, questions: Sequence[Checks], final: bool
    ) -> Finding:
        if finding.case is None or finding.outcome == "pending" or not self._finds_lines:
            return finding
        runner, checks = sitting.runner, sitting.attempt.checks
        key = checks.id, runner, finding.case
        # The hidden cases often show the same call again.
        if key not in self._clues and not self._lines_until.has_passed:
            spared = spared_names((each.id for each in questions), runner.playback.plan.program.lesson)
            # A worker of its own, so that nothing which an edit does can reach the graded calls.
            with closing(runner.apart(runner.relay and runner.relay.anew())) as apart:
                self._clues[key] = find_clue(finding, sitting.attempt, apart, spared, final)
        return with_clue(finding, self._clues.get(key), checks, self._language)

    def _in_lesson_order(self, standings: list[Standing]) -> Iterator[Standing]:
        """Only earlier answers are ever replaced, so two answers cannot earn marks by calling each other."""
        self._failed = {}
        for standing in standings:
            if standing.checks.id not in self.faults:
                yield standing

    def _note(self, sitting: Sitting) -> None:
        checks = sitting.attempt.checks
        if checks.stand_in and not sitting.attempt.is_right:
            self._failed[checks.id] = checks.stand_in

    def _try_with_right_helpers(self, standing: Standing) -> None:
        """One bug costs once: a failing answer is also tried with the reference in place of its failing helpers."""
        # A variable's public finding may quote it, and with right helpers that would be the right answer.
        for sitting in list(standing.sittings) if not standing.checks.CHECKS_ONLY_THE_FORM else ():
            if not standing.is_passed and (helped := self._helped(sitting)):
                standing.try_with(helped, sitting.is_repaired)
                if not standing.sittings[-1].helpers:
                    standing.sittings.pop()

    def _helped(self, sitting: Sitting) -> InWorker | None:
        checks, runner = sitting.attempt.checks, sitting.runner
        if not self._failed:
            return None
        if checks.CHECKS_ONLY_THE_FORM or not sitting.attempt.observations:
            # A variable was computed when its cell ran, and a subclass made then, so the cells run again.
            used = Dependencies(runner.playback.plan.program.statements, [checks.id]).names
            relay = self._relay_for(used, checks)
            playback = Playback(self._workers, runner.playback.plan, self._deadline, 0.5, relay)
            return InWorker(playback, runner.position, relay) if relay.stand_ins else None
        unhelped = runner.apart(None) if runner.relay else runner
        relay = self._relay_for(unhelped.names_reached(checks), checks)
        return runner.apart(relay) if relay.stand_ins else None

    def _relay_for(self, used: set[str], checks: Checks) -> Relay:
        stand_ins = {name: each for name, each in self._failed.items() if name in used}
        return Relay(self._reference, stand_ins, 3 * checks.seconds)

    def _sit_hidden(self, standings: list[Standing]) -> dict[str, Sitting]:
        """Answers that look right go first, where the others' hangs cannot use up their time."""
        finals = {}
        for sitting in sorted(
            (each.best for each in standings), key=lambda t: (not t.attempt.is_right, t.runner.position)
        ):
            with self._guard(sitting.attempt.checks):
                finals[sitting.attempt.checks.id] = _finished(sitting)
        return finals

    def _settle(self, standing: Standing, first: Sitting) -> Sitting:
        """Right helpers and repairs can add marks, and never remove any."""
        best = first
        for rival in self._rivals(standing, first) if not _is_settled(first) else ():
            finished = _finished(rival)
            # Of equals, the one with right helpers has the finding that is about the answer itself.
            is_fairer = finished.attempt.share == best.attempt.share and len(finished.helpers) > len(
                best.helpers
            )
            if finished.attempt.share > best.attempt.share or is_fairer:
                best = finished
            if _is_settled(best):
                break
        return best

    def _rivals(self, standing: Standing, first: Sitting) -> Iterator[Sitting]:
        helped, relay = self._helped(first), first.runner.relay
        if helped and helped.relay and (relay is None or helped.relay.stand_ins != relay.stand_ins):
            yield Sitting(helped, sit_public(standing.checks, helped), first.is_repaired)
        own = [sitting for sitting in standing.sittings if not sitting.runner.relay]
        for sittings in (own, [sitting for sitting in own if not sitting.is_repaired]):
            if (rival := best_of(sittings)).runner is not first.runner:
                first = rival
                yield rival

    def _finding(self, sitting: Sitting, final: bool) -> Finding:
        finding = sitting.finding(self._language, final)
        if self._doubt and self._doubt.covers(sitting, finding):
            return self._doubt.pending(finding, self._language)
        names = in_backticks(sitting.helpers, self._language)
        return finding.noting(say(self._language, "helped", names=names)) if names else finding

    @contextmanager
    def _guard(self, checks: Checks) -> Iterator[None]:
        """A fault of ours, or of a judge, leaves the other questions' marks standing."""
        try:
            yield
        except (CannotStart, OSError):
            raise
        except Exception as error:
            self.faults.setdefault(checks.id, error)
            if checks.stand_in:
                self._failed[checks.id] = checks.stand_in

    def _fault(self, checks: Checks) -> QuestionResult:
        finding = Finding("grader_fault", say(self._language, "fault"))
        told = "".join(traceback.format_exception(self.faults[checks.id]))
        return QuestionResult(checks.id, None, checks.points, finding, finding, traceback=told)


def _is_settled(sitting: Sitting) -> bool:
    """A short answer of the right form may still be wrong."""
    return sitting.attempt.is_right and sitting.attempt.share > 0


def _finished(sitting: Sitting) -> Sitting:
    attempt = sit_hidden(sitting.attempt, sitting.runner)
    sitting.runner.close()
    return sitting._replace(attempt=attempt)

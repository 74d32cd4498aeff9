"""Marks a whole program: every visible result first, then the hidden cases."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from fenshu.grading.doubt import Doubt
from fenshu.grading.follow_through import FollowThrough
from fenshu.grading.phrases import say
from fenshu.grading.result import QuestionResult
from fenshu.grading.right_data import RightData
from fenshu.grading.right_helpers import RightHelpers, is_last_try
from fenshu.grading.right_values import RightValues
from fenshu.grading.solution import Solution
from fenshu.grading.write_up import written_up
from fenshu_student.cases.attempts import sit_hidden, sit_public
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.feedback.locating import Clue, find_clue, spared_names, with_clue
from fenshu_student.language import in_backticks
from fenshu_student.replay.first_run import Sitting, Standing, best_of, find_standings
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.relay import Reference
from fenshu_student.replay.workers import CannotStart, Workers
from fenshu_student.source.program import Lesson, Program

# Lines are sought only while this little of the time is used, so that it never costs a mark.
_SHARE_FOR_LINES = 0.25


class _Settled(NamedTuple):
    sitting: Sitting
    """The one that counts."""
    note: str = ""
    """On the earlier variables that it was judged with."""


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
        self._steps = solution.steps
        self._finds_lines, self._lines_until = finds_lines, self._deadline.early(_SHARE_FOR_LINES)
        self._clues: dict[object, Clue | None] = {}
        self.faults: dict[str, Exception] = {}

    def mark(self, program: Program, questions: Sequence[Checks]) -> list[QuestionResult]:
        standings = find_standings(program, questions, self._workers, self._deadline, self._guard)
        visible = self._visible_findings(standings, questions)
        # Only now does a worker see a hidden case, so nothing above can carry one.
        firsts = self._sit_hidden([each for each in standings if each.checks.id in visible])
        settled = self._with_right_values(self._settled(standings, firsts), program.lesson)
        # Every mark is settled, so a worker gains nothing from learning which of its edits were right.
        results = {}
        for name, (final, note) in settled.items():
            with self._guard(final.attempt.checks):
                finding = self._with_line(self._finding(final, final=True), final, questions, final=True)
                finding = finding.noting(note) if note else finding
                results[name] = written_up(final, visible[name], finding, self._language)
        return [results.get(checks.id) or self._fault(checks) for checks in questions]

    def _visible_findings(self, standings: list[Standing], questions: Sequence[Checks]) -> dict[str, Finding]:
        helpers, visible = RightHelpers(self._reference), {}
        for standing in standings:
            checks = standing.checks
            if checks.id not in self.faults:
                with self._guard(checks):
                    _try_in_public(standing, helpers)
                    finding = self._finding(standing.best, final=False)
                    visible[checks.id] = self._with_line(finding, standing.best, questions, final=False)
            helpers.note(standing.best.attempt if checks.id in visible else Attempt(checks))
        return visible

    def _sit_hidden(self, standings: list[Standing]) -> dict[str, Sitting]:
        """Answers that look right go first, where the others' hangs cannot use up their time."""
        firsts = {}
        for sitting in sorted(
            (each.best for each in standings), key=lambda t: (not t.attempt.is_right, t.runner.position)
        ):
            with self._guard(sitting.attempt.checks):
                firsts[sitting.attempt.checks.id] = _finished(sitting)
        return firsts

    def _settled(self, standings: list[Standing], firsts: Mapping[str, Sitting]) -> dict[str, _Settled]:
        helpers, settled = RightHelpers(self._reference), {}
        for standing in standings:
            checks = standing.checks
            if checks.id in firsts:
                with self._guard(checks):
                    settled[checks.id] = self._settle(standing, firsts[checks.id], helpers)
            helpers.note(settled[checks.id].sitting.attempt if checks.id in settled else Attempt(checks))
        return settled

    def _settle(self, standing: Standing, first: Sitting, helpers: RightHelpers) -> _Settled:
        best = _best_finished(standing, first, helpers)
        attempt, followed = self._follow_through.judged(best.attempt, best.runner.playback.plan.program)
        return _Settled(best._replace(attempt=attempt), self._note("followed", followed) if followed else "")

    def _with_right_values(self, settled: Mapping[str, _Settled], lesson: Lesson) -> dict[str, _Settled]:
        """This comes last, so that playing the cells again takes no time from any other try."""
        attempts = [each.sitting.attempt for each in settled.values()]
        data = RightData(self._workers, self._steps, self._deadline, lesson, attempts)
        values, better = RightValues(RightHelpers(self._reference), data), dict(settled)
        for name, (sitting, _) in settled.items():
            checks = sitting.attempt.checks
            with self._guard(checks):
                for runner, names in values.runners(sitting):
                    rival = _finished(Sitting(runner, sit_public(checks, runner), sitting.is_repaired))
                    if rival.attempt.share:
                        better[name] = _Settled(rival, self._note("right_values", names))
                        break
            values.note(better[name].sitting.attempt)
        return better

    def _note(self, key: str, names: Sequence[str]) -> str:
        return say(self._language, key, names=in_backticks(names, self._language))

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
                self._clues[key] = find_clue(
                    finding, sitting.attempt, apart, spared, final, self._workers.CAN_COPY
                )
        return with_clue(finding, self._clues.get(key), checks, self._language)

    def _finding(self, sitting: Sitting, final: bool) -> Finding:
        finding = sitting.finding(self._language, final)
        if self._doubt and self._doubt.covers(sitting, finding):
            return self._doubt.pending(finding, self._language)
        return finding.noting(self._note("helped", sitting.helpers)) if sitting.helpers else finding

    @contextmanager
    def _guard(self, checks: Checks) -> Iterator[None]:
        """A fault of ours, or of a judge, leaves the other questions' marks standing."""
        try:
            yield
        except (CannotStart, OSError):
            raise
        except Exception as error:
            self.faults.setdefault(checks.id, error)

    def _fault(self, checks: Checks) -> QuestionResult:
        finding = Finding("grader_fault", say(self._language, "fault"))
        told = "".join(traceback.format_exception(self.faults[checks.id]))
        return QuestionResult(checks.id, None, checks.points, finding, finding, traceback=told)


def _try_in_public(standing: Standing, helpers: RightHelpers) -> None:
    # A variable's public finding may quote it, and with right helpers that would be the right answer.
    if standing.checks.CHECKS_ONLY_THE_FORM:
        return
    for own in list(standing.sittings):
        if standing.is_passed:
            return
        for runner in helpers.runners(own):
            standing.try_with(runner, own.is_repaired)
            helped = standing.sittings[-1]
            if not helped.helpers:
                standing.sittings.pop()
            if standing.is_passed or is_last_try(helped):
                break


def _best_finished(standing: Standing, first: Sitting, helpers: RightHelpers) -> Sitting:
    """Right helpers and repairs can add marks, and never remove any."""
    best, rivals = first, _finished_rivals(standing, first, helpers)
    while not _has_full_marks(best) and (rival := next(rivals, None)):
        if rival.attempt.share > best.attempt.share or _is_fairer(rival, best):
            best = rival
    return best


def _finished_rivals(standing: Standing, first: Sitting, helpers: RightHelpers) -> Iterator[Sitting]:
    """Yields the answer with right helpers, then without, and then also without repairs."""
    for runner in helpers.runners(first):
        if runner.relay and runner.relay.is_like(first.runner.relay):
            helped = first
        else:
            helped = _finished(Sitting(runner, sit_public(standing.checks, runner), first.is_repaired))
            yield helped
        if is_last_try(helped):
            break
    own = [sitting for sitting in standing.sittings if not sitting.runner.relay]
    chosen = (best_of(own), best_of(sitting for sitting in own if not sitting.is_repaired))
    for runner, sitting in {each.runner: each for each in chosen}.items():
        if runner is not first.runner:
            yield _finished(sitting)


def _is_fairer(rival: Sitting, best: Sitting) -> bool:
    """Of equals, the one with right helpers has the finding that is about the answer itself.

    That does not hold if it raises where the student's own helpers let it return.
    """
    return (
        rival.attempt.share == best.attempt.share
        and len(rival.helpers) > len(best.helpers)
        and len(rival.attempt.returned) >= len(best.attempt.returned)
    )


def _has_full_marks(sitting: Sitting) -> bool:
    """A short answer of the right form may still be wrong."""
    return sitting.attempt.is_right and sitting.attempt.share > 0


def _finished(sitting: Sitting) -> Sitting:
    attempt = sit_hidden(sitting.attempt, sitting.runner)
    sitting.runner.close()
    return sitting._replace(attempt=attempt)

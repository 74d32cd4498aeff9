"""Runs a notebook as Run All would, and tries its answers at their checks and at the end."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from fenshu_student.cases.attempts import still_hangs, try_hidden_cases, try_public_cases, with_picture
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.feedback.trouble import finding_for, with_trouble
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.process import Deadline, Lost
from fenshu_student.replay.together import Together
from fenshu_student.replay.worker_runner import WorkerRunner
from fenshu_student.replay.workers import Workers
from fenshu_student.source.plan import plain_plan
from fenshu_student.source.program import Program
from fenshu_student.source.restoring import place_of_test

# The cells may take this share of the time. The rest is kept for the cases.
_SHARE_FOR_CELLS = 0.9


class FirstRun:
    """The cells run when an attempt needs them. A question without a check is tried only at the end."""

    def __init__(self, program: Program, workers: Workers, deadline: Deadline) -> None:
        workers.furnish(program)
        self.program, self._plan = program, plain_plan(program)
        self._playback = Playback(workers, self._plan, deadline, _SHARE_FOR_CELLS)
        self._runners: dict[tuple[str, int], WorkerRunner] = {}
        self._public: dict[tuple[str, int], Attempt] = {}
        self._hangs_at_end: dict[tuple[str, int | None], bool] = {}
        self._together = Together(self._playback)

    def from_top_to_bottom(self, questions: Iterable[Checks]) -> list[Checks]:
        """Sorts questions by where their checks stand, so that trying them in turn runs each cell once."""
        return sorted(questions, key=self._check_of)

    def run_to_check(self, checks: Checks) -> None:
        """Tries the public cases there. A function waits for the end instead, if it is quick to come back."""
        check, end = self._check_of(checks), self._end_of(checks)
        with suppress(Lost):
            self._playback.shell_at(check)
        if checks.is_called and self._playback.is_quick:
            self._together.include(checks, end)
            if check != end or self._together.right_in_public(checks):
                return
        self.public_at_check(checks)

    def public_at_check(self, checks: Checks) -> Attempt:
        return self._public_attempt(checks, self._check_of(checks))

    def public_attempts(self, checks: Checks) -> Iterator[Attempt]:
        """Yields the answer's attempts on the public cases: at its check, and then at the end."""
        return checks.counted(self._at_check_and_end(checks))

    def visible_attempt(self, checks: Checks) -> Attempt:
        """Gives the best attempt by the public cases alone. That of a variable says nothing of its mark."""
        if right := self._together.right_in_public(checks):
            return right
        attempts = []
        for attempt in self.public_attempts(checks):
            if attempt.is_right:
                return attempt
            attempts.append(attempt)
        return max(attempts, key=lambda attempt: attempt.progress)

    def attempts(self, checks: Checks) -> Iterator[Attempt]:
        """Yields the same attempts on all the cases. It is what first sends a hidden case to a worker."""
        if right := self._together.right_in_all(checks):
            yield right
            return
        for public in self.public_attempts(checks):
            runner = self.runner_of(public)
            attempt = try_hidden_cases(public, runner)
            runner.close()
            yield attempt
            if self._still_hangs_at_end(attempt):
                return

    def runner_of(self, attempt: Attempt) -> WorkerRunner:
        key = attempt.checks.id, attempt.position
        return self._runners.setdefault(key, WorkerRunner(self._playback, attempt.position))

    def finding(self, attempt: Attempt, language: str, final: bool) -> Finding:
        checks, causes = attempt.checks, {} if attempt.is_right else self._playback.causes
        finding = finding_for(attempt, language, causes, final, self.program.statements)
        if finding.outcome == "wrong" and checks.is_set_by_its_cell:
            finding = with_trouble(finding, self._playback.trouble_beside(checks.id), language)
        return with_picture(finding, checks, self.runner_of(attempt))

    def close(self) -> None:
        self._playback.workers.end_all()

    def _check_of(self, checks: Checks) -> int:
        return self._plan.checked_at.get(checks.id, self._plan.end)

    def _end_of(self, checks: Checks) -> int:
        return self._plan.only_at.get(checks.id, self._plan.end)

    def _at_check_and_end(self, checks: Checks) -> Iterator[Attempt]:
        yield (at_check := self.public_at_check(checks))
        if at_check.position != self._end_of(checks) and not self._still_hangs_at_end(at_check):
            yield self._public_attempt(checks, self._end_of(checks))

    def _still_hangs_at_end(self, attempt: Attempt) -> bool:
        end, key = self._end_of(attempt.checks), (attempt.checks.id, attempt.first_hang)
        if attempt.first_hang is None or attempt.position == end:
            return False
        if key not in self._hangs_at_end:
            changed = self._plan.names_set(attempt.position, end)
            self._hangs_at_end[key] = still_hangs(attempt, WorkerRunner(self._playback, end), changed)
        return self._hangs_at_end[key]

    def _public_attempt(self, checks: Checks, position: int) -> Attempt:
        key = checks.id, position
        if key not in self._public:
            runner = self._runners[key] = WorkerRunner(self._playback, position)
            attempt = self._public[key] = replace(try_public_cases(checks, runner), position=position)
            # An imported lesson runs its public tests again as a cell, which would be stopped as well.
            for stop in attempt.stops.values():
                self._playback.leave_out(place_of_test(checks.id), stop)
        return self._public[key]

"""Runs a notebook as Run All would, and tries its answers at their checks and at the end."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fenshu_student.cases.attempts import still_hangs, try_hidden_cases, try_public_cases, with_picture
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Finding
from fenshu_student.feedback.trouble import finding_for, with_trouble
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.process import Deadline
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
        self._hangs_at_end: dict[str, bool] = {}

    def from_top_to_bottom(self, questions: Iterable[Checks]) -> list[Checks]:
        """Sorts questions by where their checks stand, so that trying them in turn runs each cell once."""
        return sorted(questions, key=self._check_of)

    def public_at_check(self, checks: Checks) -> Attempt:
        return self._public_attempt(checks, self._check_of(checks))

    def public_attempts(self, checks: Checks) -> Iterator[Attempt]:
        """Yields the answer's attempts on the public cases: at its check, and then at the end."""
        return checks.counted(self._at_check_and_end(checks))

    def visible_attempt(self, checks: Checks) -> Attempt:
        """Gives the best attempt by the public cases alone. That of a variable says nothing of its mark."""
        attempts = []
        for attempt in self.public_attempts(checks):
            if attempt.is_right:
                return attempt
            attempts.append(attempt)
        return max(attempts, key=lambda attempt: attempt.progress)

    def attempts(self, checks: Checks) -> Iterator[Attempt]:
        """Yields the same attempts on all the cases. It is what first sends a hidden case to a worker."""
        for public in self.public_attempts(checks):
            runner = self.runner_of(public)
            attempt = try_hidden_cases(public, runner)
            runner.close()
            yield attempt

    def runner_of(self, attempt: Attempt) -> WorkerRunner:
        return self._runners[attempt.checks.id, attempt.position]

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

    def _at_check_and_end(self, checks: Checks) -> Iterator[Attempt]:
        yield (at_check := self.public_at_check(checks))
        end = self._plan.only_at.get(checks.id, self._plan.end)
        if end == at_check.position:
            return
        if checks.id not in self._hangs_at_end:
            changed = self._plan.names_set(at_check.position, end)
            self._hangs_at_end[checks.id] = still_hangs(at_check, WorkerRunner(self._playback, end), changed)
        if not self._hangs_at_end[checks.id]:
            yield self._public_attempt(checks, end)

    def _public_attempt(self, checks: Checks, position: int) -> Attempt:
        key = checks.id, position
        if key not in self._public:
            runner = self._runners[key] = WorkerRunner(self._playback, position)
            attempt = self._public[key] = replace(try_public_cases(checks, runner), position=position)
            # An imported lesson runs its public tests again as a cell, which would be stopped as well.
            for stop in attempt.stops.values():
                self._playback.leave_out(place_of_test(checks.id), stop)
        return self._public[key]

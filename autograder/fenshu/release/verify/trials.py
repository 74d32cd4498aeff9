"""Grades the author's own variants of one function, in the same sandbox as a submission."""

import time
from dataclasses import replace

from fenshu.course.assignment import Assignment, Variants
from fenshu.grading.marks import best_of
from fenshu.grading.result import QuestionResult
from fenshu.grading.score import Score
from fenshu.grading.write_up import question_result
from fenshu.release.authors_code import at_the_end
from fenshu.release.programs import Programs
from fenshu.release.verify.mutants import Mutant
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.cases.attempts import try_hidden_cases, try_public_cases
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.replay.first_run import FirstRun
from fenshu_student.replay.process import Deadline
from fenshu_student.source.program import Program

# A mutant is caught by the clock only if it takes this many times as long as the reference.
_TIMES_AS_SLOW = 4


class Trials:
    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.sandbox, self.programs = sandbox, Programs(assignment)
        self._assignment = assignment
        self._reference_seconds: dict[str, float] = {}

    def reference(self, checks: Checks) -> QuestionResult:
        started = time.monotonic()
        result = self._mark(checks, self.programs.of(self._assignment.reference, [checks.id]))
        self._reference_seconds[checks.id] = time.monotonic() - started
        return result

    def variant(self, checks: Checks, variants: Variants, name: str) -> QuestionResult:
        """Grades a mistake or an alternative, put in the place of the question's function."""
        if checks.id in self._assignment.values:
            return self._mark(checks, self.programs.in_place_of(checks.id, variants, name))
        program = self.programs.with_variant(checks.id, variants, name)
        return self._mark(checks, program)

    def attempt(self, checks: Checks, mutant: Mutant) -> Attempt:
        """Tries a mutant, and skips the hidden cases if the public ones catch it."""
        seconds = max(checks.seconds, _TIMES_AS_SLOW * self._reference_seconds[checks.id])
        checks = checks if seconds == checks.seconds else replace(checks, seconds=seconds)
        program = self.programs.with_mutant(checks.id, mutant.definition, mutant.line)
        with at_the_end(self.sandbox, program) as runner:
            attempt = try_public_cases(checks, runner)
            return try_hidden_cases(attempt, runner) if attempt.is_right else attempt

    def _mark(self, checks: Checks, program: Program) -> QuestionResult:
        """An author's answer gets no second run, and no search for its line."""
        language = self._assignment.settings.languages[0]
        with self.sandbox.workers_for(program) as workers:
            first = FirstRun(program, workers, Deadline.after(workers.limits.total_seconds))
            visible = first.finding(first.visible_attempt(checks), language, final=False)
            attempt = best_of(first.attempts(checks))
            finding = first.finding(attempt, language, final=True)
        return question_result(attempt, Score.of(attempt, language), visible, finding, program)

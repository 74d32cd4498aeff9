"""Marks a whole program: every visible result first, then the hidden cases."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property

from fenshu.intake.program import Program
from fenshu.judge.examination import KEPT_IF_ARGUMENT_CHANGED, Attempt, Exam
from fenshu.judge.phrases import say
from fenshu.judge.result import GroupResult, QuestionResult
from fenshu.sandbox.process import Stopped
from fenshu.sandbox.sandbox import Sandbox
from fenshu.sandbox.session import Helpers, Session
from fenshu_student.checks import ShortAnswerChecks
from fenshu_student.compare import plain
from fenshu_student.feedback import Cause, explain, explain_absent, explain_form
from fenshu_student.finding import Detail, Finding
from fenshu_student.language import pick
from fenshu_student.phrases import say as say_shared
from fenshu_student.show import value_text
from fenshu_student.traces import Trace, digest


class Marker(ExitStack):
    """`reference` is asked for only if a function must be tried again over right helpers."""

    def __init__(
        self, sandbox: Sandbox, program: Program, language: str, reference: Callable[[], Program]
    ) -> None:
        super().__init__()
        self._deadline = time.monotonic() + sandbox.environment.limits.total_seconds
        self._session = self.enter_context(Session(sandbox, program, self._deadline))
        self._language, self._reference = language, reference
        self._own: dict[str, Attempt] = {}
        """What each function has answered with the student's own helpers."""
        self._public_retries: dict[tuple[str, tuple[str, ...]], Attempt] = {}

    def mark(
        self, exams: Sequence[Exam], short_answers: Sequence[ShortAnswerChecks] = ()
    ) -> list[QuestionResult]:
        session = self._session
        with suppress(Stopped):
            session.start()
        causes = session.loader.causes
        results = [self._short_answer(checks, causes) for checks in short_answers]

        self._own = {exam.id: Attempt(exam.checks) for exam in exams}
        best = self._phase(exams, hidden=False)
        visible = {name: self._finding(attempt, causes, final=False) for name, attempt in best.items()}
        # Only now does a worker see a hidden case, so nothing above can carry one.
        best = self._phase(exams, hidden=True)
        return results + [self._result(attempt, visible[name], causes) for name, attempt in best.items()]

    @cached_property
    def _reference_session(self) -> Session:
        return self.enter_context(
            Session(self._session.sandbox, self._reference(), self._deadline, is_reference=True)
        )

    def _phase(self, exams: Sequence[Exam], hidden: bool) -> dict[str, Attempt]:
        """Right functions are settled first, where the others' hangs cannot use up their time."""
        session = self._session
        settled: dict[str, Attempt | None] = {}
        # The one that has the worker to itself goes first, which saves it a new one.
        for exam in sorted(exams, key=lambda exam: not session.has_run_only(exam.id)):
            settled[exam.id] = exam.sit_in_company(
                session, exam.hidden if hidden else exam.public, self._own[exam.id]
            )
        best: dict[str, Attempt] = {}
        failed: dict[str, int] = {}
        for exam in exams:
            best[exam.id] = self._best_attempt(exam, settled[exam.id], failed, hidden)
            # A function without arguments is never answered for anyone: its one value is the secret.
            if not best[exam.id].is_right and exam.checks.parameters:
                failed[exam.id] = len(exam.checks.parameters)
        return best

    def _best_attempt(
        self, exam: Exam, own: Attempt | None, failed: Mapping[str, int], hidden: bool
    ) -> Attempt:
        """One bug costs once: a failing function is also tried with its failing helpers replaced."""
        again = None
        if failed and (own is None or own.has_failed):
            used = self._session.program.names_behind(exam.id)
            if arities := {name: arity for name, arity in failed.items() if name in used}:
                again = self._retry(exam, Helpers(arities, self._reference_session), hidden)
                if again.is_right:
                    return again
        if own is None:
            own = self._own[exam.id]
            if not own.answers:
                own = exam.sit_alone(self._session, exam.public, own)
            if hidden:
                own = exam.sit_alone(self._session, exam.hidden, own)
        self._own[exam.id] = own
        return again if again and again.share >= own.share else own

    def _retry(self, exam: Exam, helpers: Helpers, hidden: bool) -> Attempt:
        names = tuple(helpers.arities)
        if (exam.id, names) not in self._public_retries:
            fresh = Attempt(exam.checks, helpers=names)
            self._public_retries[exam.id, names] = exam.sit_alone(self._session, exam.public, fresh, helpers)
        attempt = self._public_retries[exam.id, names]
        return exam.sit_alone(self._session, exam.hidden, attempt, helpers) if hidden else attempt

    def _finding(self, attempt: Attempt, causes: Mapping[str, Cause], final: bool) -> Finding:
        language = self._language
        if not attempt.answers:
            return explain_absent(attempt.checks.id, language, causes)
        if attempt.is_right:
            finding = Finding(
                "passed", say(language, "passed") if final else say_shared(language, "passed_public")
            )
        else:
            finding = explain(attempt.checks, attempt.answers, attempt.wrong, language, causes)
        notes = list(finding.notes)
        if attempt.changed_argument:
            notes.append(say(language, "changed_costs", share=f"{1 - KEPT_IF_ARGUMENT_CHANGED:.0%}"))
        if attempt.helpers:
            notes.append(say(language, "helped", names=", ".join(f"`{name}`" for name in attempt.helpers)))
        return replace(finding, notes=tuple(notes))

    def _result(self, attempt: Attempt, visible: Finding, causes: Mapping[str, Cause]) -> QuestionResult:
        checks, finding = attempt.checks, self._finding(attempt, causes, final=True)
        groups = [
            GroupResult(each.id, pick(each.title, self._language), attempt.passes(each))
            for each in checks.groups
        ]
        behaviour = ""
        if attempt.wrong and not finding.mistake:
            traces = [checks.trace(case, attempt.answers[case]) for case in attempt.wrong]
            behaviour = digest([Trace(str(attempt.wrong), []), *traces])
        shown = tuple(groups) if attempt.answers and len(groups) > 1 else ()
        return QuestionResult(checks.id, attempt.score, checks.points, visible, finding, shown, behaviour)

    def _short_answer(self, checks: ShortAnswerChecks, causes: Mapping[str, Cause]) -> QuestionResult:
        value = self._session.read(checks.id)
        form = explain_form(checks, value, self._language, causes)
        if form.outcome != "passed":
            return QuestionResult(checks.id, 0.0, checks.points, form, form)
        if checks.form.accepts(value, checks.right):
            return QuestionResult(
                checks.id, checks.points, checks.points, form, Finding("passed", say(self._language, "right"))
            )
        reading = value_text(plain(checks.form.read(value)), 12)
        finding = Finding(
            "wrong",
            say(self._language, "not_right"),
            details=(Detail(say_shared(self._language, "yours"), reading),),
        )
        return QuestionResult(checks.id, 0.0, checks.points, form, finding, behaviour=reading)

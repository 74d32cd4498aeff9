"""Runs a handout's public checks on the variables of a notebook."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from importlib.util import find_spec
from types import FunctionType, ModuleType
from typing import Any

from fenshu_student.cases.attempts import try_public_cases, with_picture
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.cases.observation import Observation, Raised
from fenshu_student.feedback.locating import find_clue, spared_names, with_clue
from fenshu_student.feedback.trouble import blaming_helper, explain_cause, finding_for
from fenshu_student.kernel.answers import Answers
from fenshu_student.kernel.kernel_runner import KernelRunner
from fenshu_student.language import in_backticks
from fenshu_student.notebook import second_look
from fenshu_student.notebook.handout import Handout, this_handout
from fenshu_student.notebook.history import History
from fenshu_student.notebook.not_run import NotRun
from fenshu_student.notebook.phrases import say
from fenshu_student.notebook.precision import has_few_digits
from fenshu_student.notebook.saved import saved_program
from fenshu_student.notebook.views import NOT_JUDGED
from fenshu_student.questions.written import WrittenChecks
from fenshu_student.source.homes import holder_of
from fenshu_student.source.names import instructions
from fenshu_student.source.plan import ONLY_FOR_SHOW
from fenshu_student.source.restoring import restored
from fenshu_student.time_limit import IN_BROWSER


class CheckFailed(AssertionError):
    pass


class PublicChecks:
    def __init__(self, handout: Handout, history: History, language: str) -> None:
        self._handout, self._history, self._language = handout, history, language
        self._importable = {*handout.importable, *sys.stdlib_module_names, *ONLY_FOR_SHOW, "fenshu_student"}
        self._at_checks: dict[str, Finding] = {}
        self._not_run = NotRun(handout, history, language)
        self.waiting: dict[str, list[str]] = {}
        """For each question that could not be checked until another cell has run: which to run."""
        self._only_just: set[str] = set()

    def warnings(self) -> list[str]:
        """Warns of the questions that only just passed when they were last run."""
        names = [name for name in self._handout.questions if name in self._only_just]
        return [say(self._language, "only_just", names=in_backticks(names, self._language))] if names else []

    def run(self, name: str, namespace: dict[str, Any], is_check: bool = False) -> Finding:
        lesson = self._handout.lesson
        answers = Answers(namespace, self._history.own_code, str(self._handout.folder), lesson.homes)
        with answers.as_on_disk() if name in lesson.in_modules else nullcontext():
            return self._run(name, answers, is_check)

    def _run(self, name: str, answers: Answers, is_check: bool) -> Finding:
        checks, language, namespace = self._handout.checks[name], self._language, answers.scope(name)
        is_in_notebook = name not in self._handout.lesson.in_modules
        self.waiting.pop(name, None)
        self._only_just.discard(name)
        if isinstance(checks, WrittenChecks):
            return self._written(checks)
        missing = {}
        if is_in_notebook:
            missing = {
                key: cause for key, cause in self._history.causes.items() if namespace.get(key) is None
            }
        runner = KernelRunner(namespace, self._history.own_code, missing, self._handout.limits.memory_mb)
        runner.answers = answers if name in answers.homes else None
        if checks.is_tied_to_its_check:
            return self._tested(checks, runner, is_check)
        reached = runner.names_reached(checks)
        if is_in_notebook:
            finding = self._cell_failed(name, namespace) or self._obstacle(checks, runner, reached)
        else:
            finding = self._unlisted(name, namespace, reached)
        if finding:
            return finding
        attempt = try_public_cases(checks, runner)
        seen = attempt.observations.values()
        if is_in_notebook and (finding := self._waits(name, seen, reached, namespace)):
            return finding
        if IN_BROWSER:
            attempt = second_look.looked_at_again(attempt, runner, answers.notebook)
            if finding := second_look.not_judged(attempt, language):
                return finding
        finding = finding_for(attempt, language, missing, final=False, ran=self._history.statements())
        finding = with_picture(_with_printed(finding, runner, language), checks, runner)
        if checks.is_called and attempt.observations and finding.outcome not in ("passed", "timeout"):
            earlier = self._handout.questions[: self._handout.questions.index(name)]
            for helper in (question for question in earlier if question in reached):
                if self.run(helper, answers.notebook).outcome != "passed":
                    return blaming_helper(finding, helper, language)
        if finding.outcome == "passed" and has_few_digits(attempt):
            self._only_just.add(name)
            return finding.noting(say(language, "few_digits")) if is_check else finding
        if is_check:
            spared = spared_names(self._handout.questions, self._handout.lesson)
            return with_clue(
                finding, find_clue(finding, attempt, runner, spared, final=False), checks, language
            )
        return finding

    def _cell_failed(self, name: str, namespace: dict[str, Any]) -> Finding | None:
        """Explains a failure of the answer's own cell, if a cell that has not run or the browser may have caused it."""
        cause = self._history.causes.get(holder_of(name))
        if cause is None:
            return None
        if finding := self._waits(name, [cause.trouble], (), namespace, is_to_rerun=True):
            return finding
        if IN_BROWSER and second_look.is_doubtful_error(cause.trouble):
            headline = say(self._language, "cell_not_judged", name=name)
            notes = second_look.why_not_judged(cause.trouble, self._language)
            return Finding("unattempted", headline, NOT_JUDGED, notes=notes)
        return None

    def _tested(self, checks: Checks, runner: KernelRunner, is_check: bool) -> Finding:
        """The summary repeats the check's finding, since the cells below may define the same names again."""
        if not is_check and checks.id in self._at_checks:
            return self._at_checks[checks.id]
        attempt = try_public_cases(checks, runner)
        if waits := self._waits(checks.id, attempt.observations.values(), (), runner.namespace):
            return waits
        if IN_BROWSER:
            attempt = second_look.looked_at_again(attempt, runner, runner.namespace)
        finding = finding_for(attempt, self._language, runner.causes, final=False)
        if IN_BROWSER:
            finding = second_look.not_judged(attempt, self._language) or finding
        if is_check:
            self._at_checks[checks.id] = finding
            for text in filter(None, runner.printed.values()):
                print(text)
        return finding

    def _waits(
        self,
        name: str,
        seen: Iterable[Observation],
        reached: Iterable[str],
        namespace: dict[str, Any],
        is_to_rerun: bool = False,
    ) -> Finding | None:
        """Says which cells to run, if the answer missed a name that one of them would define."""
        missed = {observation.missing for observation in seen if isinstance(observation, Raised)} - {""}
        check = f'grader.check("{name}")'
        if not missed or not self._not_run.advice(missed, namespace, check):
            return None
        advice = self._not_run.advice({*missed, *reached}, namespace, check, users=[holder_of(name)])
        self.waiting[name] = advice
        if is_to_rerun:
            advice.append(say(self._language, "then_the_answer", name=name))
        return Finding("unattempted", say(self._language, "waiting"), notes=tuple(advice))

    def _written(self, checks: WrittenChecks) -> Finding:
        """A kernel never sees text cells, so they are read from the saved notebook."""
        program = saved_program(self._handout.folder, self._history.ran, self._handout.lesson)
        checks = checks.for_program(restored(program))
        if checks.writing.is_blank:
            return Finding("unattempted", say(self._language, "not_saved"))
        return checks.finding(Attempt(checks), self._language, {}, final=False)

    def _obstacle(self, checks: Checks, runner: KernelRunner, reached: set[str]) -> Finding | None:
        """Says what keeps the answer that the kernel holds from being the one that will be graded."""
        name, namespace = holder_of(checks.id), runner.namespace
        language, causes = self._language, self._history.causes
        functions = sorted(used for used in reached if isinstance(namespace.get(used), FunctionType))
        failed = (used for used in (name, *functions) if used in causes and used not in runner.causes)
        if stale := next(failed, None):
            finding = explain_cause(stale, causes[stale], language)
            if stale != name or runner.has_answer(checks):
                return replace(finding, headline=say(language, "cell_failed", name=stale))
            return finding
        if name not in namespace and name not in causes:
            advice = self._not_run.advice([name], namespace, f'grader.check("{checks.id}")')
            if len(advice) > 1:
                return Finding("unattempted", say(language, "waiting"), notes=tuple(advice))
            return Finding("unattempted", say(language, "not_run", name=name))
        if not runner.has_answer(checks) and namespace.get(name) is not None:
            is_reused = not callable(namespace[name]) and checks.is_called
            return Finding("error", say(language, "not_a_function", name=name)) if is_reused else None
        return self._unlisted(name, namespace, reached)

    def _unlisted(self, name: str, namespace: dict[str, Any], reached: set[str]) -> Finding | None:
        """Says which package an answer uses that the grader lacks."""
        for module in self._modules([namespace.get(used) for used in sorted({name, *reached})]):
            if module.partition(".")[0] not in self._importable and not self._is_students(module):
                return Finding("error", say(self._language, "not_importable", name=module.partition(".")[0]))
        return None

    def _modules(self, values: list[Any]) -> Iterator[str]:
        """Yields the modules that the values are, come from, or import in their own code."""
        for value in values:
            if isinstance(value, ModuleType):
                yield value.__name__
            elif isinstance(value, FunctionType) and self._history.own_code.includes(
                value.__code__.co_filename
            ):
                yield from (
                    step.argval for step in instructions(value.__code__) if step.opname == "IMPORT_NAME"
                )
            elif callable(value) and isinstance(module := getattr(value, "__module__", None), str):
                yield module

    def _is_students(self, module: str) -> bool:
        try:
            spec = find_spec(module.partition(".")[0])
        except (ImportError, ValueError):
            return True
        return spec is None or spec.origin is None or self._history.own_code.includes(spec.origin)


def _with_printed(finding: Finding, runner: KernelRunner, language: str) -> Finding:
    """Adds what the case that the finding shows has printed."""
    text = runner.printed.get(finding.case, "") if finding.case is not None else ""
    if not text:
        return finding
    return replace(finding, details=(*finding.details, Detail(say(language, "printed"), text)))


def assert_public(question: str, namespace: dict[str, Any]) -> None:
    """Each public Otter test calls this."""
    handout = this_handout()
    finding = PublicChecks(handout, History(), handout.language).run(question, namespace)
    if finding.outcome != "passed":
        raise CheckFailed(finding.text())

"""Names the mistake behind wrong answers, from their behaviour alone."""

from collections.abc import Mapping
from typing import NamedTuple

from fenshu_student.cases.calls import CallChecks, KnownMistake, rules_broken_by
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Observation
from fenshu_student.cases.traces import Trace, likeness
from fenshu_student.feedback import slips
from fenshu_student.feedback.general_diagnoses import general_diagnosis
from fenshu_student.feedback.parts import ONLY_ONE_PART, Part, part_attempts, parts_of, signature_of
from fenshu_student.feedback.patterns import pattern_in
from fenshu_student.feedback.phrases import say
from fenshu_student.feedback.tensor_diagnoses import tensor_diagnosis
from fenshu_student.language import in_backticks, pick

# With fewer cases than this, a partial fit may be chance.
MIN_CASES_FOR_PARTIAL_FIT = 30
# Near its end a loop changes little, so these slips look like rounding.
_OF_LOOPS = ("stops_early", "other_step", "off_by_one")


class Diagnosis(NamedTuple):
    id: str
    hint: str
    cases: list[int]
    """These failing cases show the mistake."""


class Fit(NamedTuple):
    """Records how a known mistake's failures overlap with the student's."""

    mistake: KnownMistake
    same_value: list[int]
    same_error: list[int]
    """On these cases both raised or gave NaN, and in the same way."""
    other_error: list[int]
    failures: set[int]

    @property
    def shared(self) -> list[int]:
        return self.same_value + self.same_error + self.other_error

    def diagnosis(self, language: str) -> Diagnosis:
        # A NaN shows a mistake as well as a wrong number does, and an exception less well.
        returning = self.same_value + [
            case for case in self.same_error if not self.mistake.wrong[case].raised
        ]
        return Diagnosis(self.mistake.id, pick(self.mistake.hint, language), returning or self.shared)


def diagnose(checks: CallChecks, attempt: Attempt, language: str) -> Diagnosis | None:
    answers, wrong = attempt.observations, list(attempt.wrong)
    if not wrong:
        return _broken_rule(checks, attempt, language)
    if attempt.stops:
        return None
    traces = {case: checks.trace(case, answers[case]) for case in wrong}
    fits = []
    for mistake in checks.mistakes:
        failures = mistake.wrong.keys() & answers.keys()
        # A student who passes where the mistake fails has not made it.
        if len(failures - traces.keys()) <= 0.1 * len(failures):
            fits.append(_fit(checks, mistake, traces, failures))
    exact = [fit for fit in fits if _is_exact(fit, answers, wrong)]
    if best := _best(exact, wrong):
        return best.diagnosis(language)
    if found := tensor_diagnosis(checks, attempt):
        name, cases = found
        return Diagnosis(name, say(language, name), cases)
    # A rule that explains the results says nothing of their gradient.
    answers = {case: seen for case, seen in answers.items() if not checks.cases[case].is_of_gradient}
    wrong = [case for case in wrong if case in answers]
    slip = checks.slips.get(checks.signature(attempt)) if checks.slips else None
    general = general_diagnosis(checks, answers, wrong)
    if general and not (slip in _OF_LOOPS and general[0] == "lost_precision"):
        name, fields = general
        return Diagnosis(name, say(language, name, **fields), wrong)
    if len(answers) >= MIN_CASES_FOR_PARTIAL_FIT:
        near = [fit for fit in fits if _is_near(fit, list(attempt.wrong))]
        if best := _best(near, list(attempt.wrong)):
            return best.diagnosis(language)
    if slip:
        return Diagnosis(slip, slips.as_if(slip, language), wrong)
    if pattern := pattern_in(checks, attempt):
        name, fields = pattern
        return Diagnosis(name, say(language, name, **fields), wrong)
    return _in_a_part(attempt, language) or _only_one_part(attempt, language)


def _only_one_part(attempt: Attempt, language: str) -> Diagnosis | None:
    for part in parts_of(attempt.checks):
        if all(part.checks.is_right(case, attempt.observations[case]) for case in attempt.wrong):
            hint = say(language, ONLY_ONE_PART, names=in_backticks([part.name], language))
            return Diagnosis(ONLY_ONE_PART, hint, list(attempt.wrong))
    return None


def _in_a_part(attempt: Attempt, language: str) -> Diagnosis | None:
    """Diagnoses each wrong part by itself, and gives the first diagnosis with all the parts that share it."""
    found = [(part, _of_part(part, own, language)) for part, own in part_attempts(attempt) if own.wrong]
    for _, diagnosis in found:
        names = [part.name for part, other in found if other and diagnosis and other.hint == diagnosis.hint]
        # A part may be slightly off only because another is plainly wrong.
        if diagnosis and (diagnosis.id != "lost_precision" or len(names) == len(found)):
            hint = say(language, "in_part", names=in_backticks(names, language), hint=diagnosis.hint)
            return diagnosis._replace(hint=hint)
    return None


def _of_part(part: Part, attempt: Attempt, language: str) -> Diagnosis | None:
    checks, wrong = part.checks, list(attempt.wrong)
    named = general_diagnosis(checks, attempt.observations, wrong)
    slip = checks.slips.get(signature_of(part, attempt))
    if slip and (not named or named[0] == "lost_precision"):
        return Diagnosis(slip, slips.as_if(slip, language), wrong)
    named = named or pattern_in(checks, attempt)
    # A part that is `None` was returned all the same.
    if not named or named[0] == "no_return":
        return None
    return Diagnosis(named[0], say(language, named[0], **named[1]), wrong)


def _broken_rule(checks: CallChecks, attempt: Attempt, language: str) -> Diagnosis:
    rule = attempt.broken_rules[0]
    for mistake in checks.mistakes:
        if not mistake.wrong and mistake.rules == rules_broken_by(attempt):
            return Diagnosis(mistake.id, pick(mistake.hint, language), rule.cases)
    return Diagnosis(rule.id, say(language, rule.id, names=in_backticks(rule.names, language)), rule.cases)


def _fit(checks: CallChecks, mistake: KnownMistake, traces: Mapping[int, Trace], failures: set[int]) -> Fit:
    fit = Fit(mistake, [], [], [], failures)
    for case in sorted(failures & traces.keys()):
        if kind := likeness(traces[case], mistake.wrong[case], checks.tolerance):
            getattr(fit, kind).append(case)
    return fit


def _is_exact(fit: Fit, answers: Mapping[int, Observation], wrong: list[int]) -> bool:
    if not len(fit.shared) == len(fit.failures) == len(wrong):
        return False
    if fit.same_value or not fit.other_error:
        return True
    # Different exceptions are evidence only if both answers also pass many of the same cases.
    return len(answers) >= MIN_CASES_FOR_PARTIAL_FIT and 3 <= len(wrong) <= len(answers) / 2


def _is_near(fit: Fit, wrong: list[int]) -> bool:
    """Says whether the student made this mistake, perhaps in another variant or beside a second one."""
    alike = len(fit.same_value) + len(fit.same_error)
    if alike >= 5 and len(fit.shared) >= 0.9 * len(fit.failures.union(wrong)):
        return True
    return len(fit.same_value) >= max(10, 0.65 * len(fit.failures), 0.5 * len(wrong))


def _best(fits: list[Fit], wrong: list[int]) -> Fit | None:
    """Gives the closest fit, unless one with another hint is just as close."""

    def closeness(fit: Fit) -> tuple[float, int]:
        return len(fit.shared) / len(fit.failures.union(wrong)), -len(fit.other_error)

    ranked = sorted(fits, key=closeness, reverse=True)
    closest = [fit for fit in ranked if closeness(fit) == closeness(ranked[0])]
    if closest and all(fit.mistake.hint == closest[0].mistake.hint for fit in closest):
        return closest[0]
    return None

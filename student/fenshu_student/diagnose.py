"""Names the mistake behind wrong answers, from their behaviour alone."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from fenshu_student.calling import Answer
from fenshu_student.checks import FunctionChecks, KnownMistake
from fenshu_student.compare import arranged_like, flattened, plain
from fenshu_student.general import general_diagnosis
from fenshu_student.language import pick
from fenshu_student.phrases import say

# With fewer cases than this, a partial fit may be chance.
ENOUGH_FOR_PARTIAL_FIT = 30


class Diagnosis(NamedTuple):
    id: str
    hint: str
    cases: list[int]
    """The failing cases that show it."""


class Fit(NamedTuple):
    """How a known mistake's failures overlap with the student's."""

    mistake: KnownMistake
    same_value: list[int]
    same_blow_up: list[int]
    """Both raised or gave NaN, and in the same way."""
    other_blow_up: list[int]
    failures: set[int]

    @property
    def shared(self) -> list[int]:
        return self.same_value + self.same_blow_up + self.other_blow_up


def diagnose(
    checks: FunctionChecks, answers: Mapping[int, Answer], wrong: list[int], language: str
) -> Diagnosis | None:
    if not wrong:
        return _changed_argument(checks, answers, language)
    if any(answers[case].stopped for case in wrong):
        return None
    behaviour = {case: checks.recorded(answers[case]) for case in wrong}
    fits = [_fit(checks, mistake, behaviour, answers) for mistake in checks.mistakes]
    exact = [fit for fit in fits if _is_exact(fit, answers, wrong)]
    if best := _best(exact, wrong):
        return Diagnosis(best.mistake.id, pick(best.mistake.hint, language), best.same_value or best.shared)
    if general := general_diagnosis(checks, answers, wrong):
        name, fields = general
        return Diagnosis(name, say(language, name, **fields), wrong)
    if len(answers) >= ENOUGH_FOR_PARTIAL_FIT and (
        best := _best([f for f in fits if _is_near(f, wrong)], wrong)
    ):
        return Diagnosis(best.mistake.id, pick(best.mistake.hint, language), best.same_value or best.shared)
    return None


def _changed_argument(checks: FunctionChecks, answers: Mapping[int, Answer], language: str) -> Diagnosis:
    cases = [case for case, answer in answers.items() if answer.changed]
    changed = tuple(sorted({position for case in cases for position in answers[case].changed}))
    for mistake in checks.mistakes:
        if not mistake.wrong and mistake.changed == changed:
            return Diagnosis(mistake.id, pick(mistake.hint, language), cases)
    return Diagnosis("changed_argument", say(language, "changed_argument"), cases)


def _fit(
    checks: FunctionChecks,
    mistake: KnownMistake,
    behaviour: Mapping[int, Answer],
    asked: Mapping[int, Answer],
) -> Fit:
    fit = Fit(mistake, [], [], [], mistake.wrong.keys() & asked.keys())
    for case in sorted(fit.failures & behaviour.keys()):
        if kind := likeness(checks, behaviour[case], mistake.wrong[case]):
            getattr(fit, kind).append(case)
    return fit


def likeness(checks: FunctionChecks, ours: Answer, theirs: Answer) -> str:
    """Which list of a Fit two wrong answers to one case belong in; empty if they differ."""
    if ours.error and theirs.error:
        same = [
            (answer.kind, re.sub(r"[\d, ]+", "", answer.message)) for answer in (ours.error, theirs.error)
        ]
        return "same_blow_up" if same[0] == same[1] else "other_blow_up"
    want = plain(theirs.value)
    our_outline, our_numbers = flattened([arranged_like(plain(ours.value), want)])
    their_outline, their_numbers = flattened([want])
    finite = np.isfinite(their_numbers)
    if our_outline == their_outline and not (ours.error or theirs.error):
        close = np.where(
            finite, checks.tolerance.close(our_numbers, their_numbers), ~np.isfinite(our_numbers)
        )
        if close.all():
            return "same_value" if finite.all() else "same_blow_up"
    overflowed = [
        _is_arithmetic(answer) or not np.isfinite(numbers).all()
        for answer, numbers in ((ours, our_numbers), (theirs, their_numbers))
    ]
    return "other_blow_up" if all(overflowed) else ""


def _is_arithmetic(answer: Answer) -> bool:
    """Whether plain Python raised where NumPy would have given NaN or infinity."""
    error = answer.error
    return error is not None and (
        error.kind in ("OverflowError", "ZeroDivisionError") or "domain" in error.message
    )


def _is_exact(fit: Fit, answers: Mapping[int, Answer], wrong: list[int]) -> bool:
    if not len(fit.shared) == len(fit.failures) == len(wrong):
        return False
    if fit.same_value or not fit.other_blow_up:
        return True
    # Unlike exceptions are evidence only through which cases they spare.
    return len(answers) >= ENOUGH_FOR_PARTIAL_FIT and 3 <= len(wrong) <= len(answers) / 2


def _is_near(fit: Fit, wrong: list[int]) -> bool:
    """Whether the student made this mistake, perhaps in another variant or beside a second one."""
    if len(fit.failures.difference(wrong)) > 0.1 * len(fit.failures):
        return False
    alike = len(fit.same_value) + len(fit.same_blow_up)
    if alike >= 5 and len(fit.shared) >= 0.9 * len(fit.failures.union(wrong)):
        return True
    return len(fit.same_value) >= max(10, 0.65 * len(fit.failures), 0.5 * len(wrong))


def _best(fits: list[Fit], wrong: list[int]) -> Fit | None:
    """The closest fit, unless another is just as close."""

    def closeness(fit: Fit) -> tuple[float, int]:
        return len(fit.shared) / len(fit.failures.union(wrong)), -len(fit.other_blow_up)

    ranked = sorted(fits, key=closeness, reverse=True)
    if not ranked or (len(ranked) > 1 and closeness(ranked[0]) == closeness(ranked[1])):
        return None
    return ranked[0]

"""Turns a function's failed attempt into the one finding that a student sees."""

import re
from ast import literal_eval
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Attempt, BrokenRule, Causes
from fenshu_student.cases.corners import Corner
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.cases.observation import Raised, Returned, Stopped
from fenshu_student.feedback import slips
from fenshu_student.feedback.conditions import USUAL, failing_corners
from fenshu_student.feedback.diagnose import diagnose
from fenshu_student.feedback.patterns import trend_in
from fenshu_student.feedback.phrases import say
from fenshu_student.feedback.trouble import explain_trouble
from fenshu_student.language import pick
from fenshu_student.values.compare import difference
from fenshu_student.values.show import value_text
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.types import type_of
from fenshu_student.values.value_type import Difference
from fenshu_student.values.walk import count_numbers

_FEW_NUMBERS = 12
_MAX_CALL, _MAX_LINE = 3000, 160
_DEGENERATE = ("empty", "single", "axis_of_one", "all_equal", "strided")


def explain(checks: CallChecks, attempt: Attempt, language: str, causes: Causes) -> Finding:
    """Explains an attempt that is wrong on some case, or broke a rule."""
    diagnosis = diagnose(checks, attempt, language)
    stops = attempt.stops
    # Later cases may have been stopped only because the first used up the time.
    stopped = [case for case, stop in stops.items() if stop == next(iter(stops.values()))]
    corners = failing_corners(checks, attempt)
    case = _simplest_case(
        checks, attempt, diagnosis.cases if diagnosis else stopped or list(attempt.wrong), bool(corners)
    )
    seen = attempt.observations[case]
    if attempt.wrong and (expected := checks.cases[case].raises) and not isinstance(seen, Stopped):
        finding = _not_raised(expected, seen, language, causes)
    elif not isinstance(seen, Returned):
        finding = explain_trouble(seen, language, causes)
    elif attempt.wrong:
        finding = _comparison(checks, case, seen.value, language)
    else:
        finding = Finding("wrong", "", details=_of_rule(attempt.broken_rules[0], language))
    finding = replace(
        finding,
        details=(Detail(say(language, "call"), _shortened(checks.call_text(case))), *finding.details),
        notes=(*finding.notes, *_failed_fact(checks, attempt, language)),
        case=case,
    )
    if diagnosis and not finding.mistake:
        finding = replace(finding, headline=diagnosis.hint, mistake=diagnosis.id)
    if corners:
        finding = _with_corners(finding, corners, attempt, language)
    if not finding.mistake and (trend := trend_in(checks, attempt)):
        headline = say(language, trend) if isinstance(seen, Returned) else finding.headline
        return replace(finding, headline=headline, mistake=trend)
    return finding


def _with_corners(finding: Finding, corners: list[Corner], attempt: Attempt, language: str) -> Finding:
    # A condition that holds for most inputs is worth a note, but does not name the mistake.
    is_usual = 2 * len(attempt.wrong) > len(attempt.observations) or any(
        corner[0] in USUAL for corner in corners
    )
    is_named = finding.mistake or is_usual
    notes = (slips.only_when(corners, language), *finding.notes)
    return replace(finding, notes=notes, mistake=finding.mistake if is_named else slips.ONLY_IN_A_CORNER)


def _shortened(call: str) -> str:
    """Keeps only the start of each argument, if the call would fill the screen."""
    if len(call) <= _MAX_CALL:
        return call
    return "\n".join(line if len(line) <= _MAX_LINE else f"{line[:_MAX_LINE]} …" for line in call.split("\n"))


def _of_rule(rule: BrokenRule, language: str) -> tuple[Detail, ...]:
    names = ", ".join(rule.names)
    if rule.given:
        return Detail(say(language, "expected"), names), Detail(say(language, "yours"), rule.given)
    return (Detail(say(language, "changed"), names),) if rule.id == "changed_argument" else ()


def holds(value: Any, decimals: int, got: Any) -> bool:
    """Says whether a result equals a stated value at the stated precision."""
    return difference(got, value, Tolerance(0.5 * 10.0**-decimals, 1e-9)) is None


def _simplest_case(checks: CallChecks, attempt: Attempt, cases: list[int], is_corner: bool) -> int:
    """Chooses among cases of a few numbers the one that is shortest to read.

    A fault that shows on ordinary input is shown there: on an empty or a single item it would pass for a corner.
    """
    # A wrong result makes a wrong gradient, and is the easier of the two to follow.
    cases = [case for case in cases if not checks.cases[case].is_of_gradient] or cases
    sizes = {case: count_numbers(checks.cases[case].arguments) for case in cases}
    ordinary = [
        case
        for case in cases
        if sizes[case] <= 2 * _FEW_NUMBERS
        and not any(corner[0] in _DEGENERATE for corner in checks.corners[case])
    ]
    cases = ordinary if ordinary and not is_corner and not attempt.stops else cases
    sizes = {case: sizes[case] for case in cases}
    max_size = max(min(sizes.values()), _FEW_NUMBERS)
    return min(
        (case for case in cases if sizes[case] <= max_size), key=lambda case: len(checks.call_text(case))
    )


def _not_raised(expected: str, seen: Returned | Raised, language: str, causes: Causes) -> Finding:
    headline = say(language, "should_raise", kind=expected)
    if isinstance(seen, Raised):
        return replace(explain_trouble(seen, language, causes), headline=headline)
    return Finding("wrong", headline, details=(Detail(say(language, "yours"), value_text(seen.value)),))


def _comparison(checks: CallChecks, case: int, value: Any, language: str) -> Finding:
    details = [
        Detail(checks.label_in_place(key, language) or say(language, key), text)
        for key, text in checks.details(case, value)
    ]
    objection = checks.matcher.objection(checks.cases[case], value)
    if isinstance(objection, Difference):
        note = _where(
            _as_python_has_it(objection, value, checks.cases[case].expected),
            checks.matcher.has_one_right_value,
            language,
        )
    else:
        note = checks.objection_text(case, value, language) or pick(objection or "", language)
    notes = (*filter(None, [note]), *checks.notes_on_large(case, value, language))
    return Finding("wrong", say(language, "wrong"), "", tuple(details), notes)


def _as_python_has_it(found: Difference, got: Any, want: Any) -> Difference:
    """Restates a difference in Python's own types. The comparison uses arrays, but a list has no shape."""
    with suppress(LookupError, TypeError, ValueError, SyntaxError):
        for index in re.findall(r"\[(.*?)\](?=\[|$)", found.place):
            key = literal_eval(index)
            for step in key if type(key) is tuple and not isinstance(want, dict) else [key]:
                got, want = got[step], want[step]
        if found.kind == "shape" and not isinstance(want, np.ndarray):
            if not (np.ndim(found.got) and np.ndim(found.want)):
                return replace(found, kind="type", got=got, want=want)
            kind = "other_count" if len(got) != len(want) else "other_nesting"
            return replace(found, kind=kind, got=len(got), want=len(want))
        if found.kind in ("type", "value"):
            return replace(found, got=got, want=want)
    return found


def _where(found: Difference, has_one_right_value: bool, language: str) -> str:
    part = say(language, "part", place=found.place) if found.place else say(language, "result")
    if found.kind == "type":
        got, want = described(found.got, language), described(found.want, language)
        return say(language, "other_type", part=part, got=got, want=want)
    if found.kind == "shape":
        return say(language, "other_shape", part=part, got=found.got.shape, want=found.want.shape)
    if found.kind != "value":
        return say(language, found.kind, part=part, got=value_text(found.got), want=value_text(found.want))
    if not has_one_right_value:
        return say(language, "must_be_finite", part=part)
    got, want = value_text(found.got, 10), value_text(found.want, 10)
    return say(language, "other_value", part=part, got=got, want=want) if found.place else ""


def described(value: Any, language: str) -> str:
    key, fields = type_of(value).described(value)
    texts = {name: field if type(field) is str else value_text(field) for name, field in fields.items()}
    return say(language, key, **texts)


def _failed_fact(checks: CallChecks, attempt: Attempt, language: str) -> list[str]:
    for case in attempt.wrong:
        fact, seen = checks.cases[case].fact, attempt.observations[case]
        if fact is None or not isinstance(seen, Returned) or seen.value is None:
            continue
        if fact.value is None or not holds(fact.value, fact.decimals, seen.value):
            got = checks.as_floats(case, seen.value)[0]
            shown = value_text(seen.value, max(3, fact.decimals))
            if isinstance(got, np.ndarray) and got.ndim == 0 and 100 <= abs(got) < 1e9:
                shown = value_text(got.round(fact.decimals), 12)
            if fact.value is not None and shown == value_text(fact.value, max(3, fact.decimals)):
                continue  # It would say that the result should be what it is.
            return [pick(fact.says, language).replace("{got}", shown)]
    return []

"""Turns a function's answers into the one finding that a student sees."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.calling import Answer, Frame, Raised
from fenshu_student.checks import FunctionChecks, ShortAnswerChecks
from fenshu_student.compare import Difference, Tolerance, count_numbers, difference, plain
from fenshu_student.diagnose import diagnose
from fenshu_student.finding import Detail, Finding, Outcome
from fenshu_student.language import pick
from fenshu_student.phrases import say
from fenshu_student.short_answers import is_unanswered
from fenshu_student.show import call_text, printable, value_text

_FEW_NUMBERS = 12
_STOPPED: dict[str, Outcome] = {"timeout": "timeout", "out_of_memory": "out_of_memory", "crash": "error"}


class Cause(NamedTuple):
    """The failed top-level statement that should have defined a name."""

    frame: Frame
    error: Raised
    stopped: str = ""


def explain(
    checks: FunctionChecks,
    answers: Mapping[int, Answer],
    wrong: list[int],
    language: str,
    causes: Mapping[str, Cause],
) -> Finding:
    """The finding for answers of which some are wrong or changed an argument."""
    diagnosis = diagnose(checks, answers, wrong, language)
    stopped = [case for case in wrong if answers[case].stopped]
    # Later cases may have been stopped only because the first used up the time.
    stopped = [case for case in stopped if answers[case].stopped == answers[stopped[0]].stopped]
    index = _smallest(checks, diagnosis.cases if diagnosis else stopped or wrong)
    case, answer = checks.cases[index], answers[index]
    details = [Detail(say(language, "call"), call_text(checks.id, case))]
    notes: list[str] = []
    outcome: Outcome = "wrong"
    if answer.stopped:
        outcome = _STOPPED[answer.stopped]
        headline = say(language, answer.stopped, seconds=f"{checks.seconds:g}")
    elif answer.error:
        outcome = "error"
        headline = _error_headline(answer.error, language, causes)
        details.append(_traceback(answer.error, language))
    elif not wrong:
        headline = ""
        names = ", ".join(name for i, name in enumerate(checks.parameters) if i in answer.changed)
        details.append(Detail(say(language, "changed"), names))
    else:
        headline = say(language, "wrong")
        more, notes = _comparison(checks, index, answer.value, language)
        details += more
    notes += _failed_fact(checks, answers, wrong, language)
    if answer.error and (rule := _broken_rule(answer.error, causes)):
        if rule == "missing_package":
            notes.append(say(language, rule))
        return Finding(outcome, headline, rule, tuple(details), tuple(notes))
    if diagnosis:
        return Finding(outcome, diagnosis.hint, diagnosis.id, tuple(details), tuple(notes))
    return Finding(outcome, headline, "", tuple(details), tuple(notes))


def explain_absent(name: str, language: str, causes: Mapping[str, Cause]) -> Finding:
    """The finding for a function or short answer that is blank or was never defined."""
    if name not in causes:
        return Finding("unattempted", say(language, "unattempted"))
    cause = causes[name]
    details = () if cause.stopped else (_traceback(cause.error, language),)
    return Finding(_STOPPED.get(cause.stopped, "error"), _root_cause(name, cause, language), details=details)


def explain_form(
    checks: ShortAnswerChecks, value: Any, language: str, causes: Mapping[str, Cause]
) -> Finding:
    """Whether a short answer can be read. It never says whether it is right."""
    if is_unanswered(value):
        return explain_absent(checks.id, language, causes)
    form = checks.form
    reading = form.read(value)
    if reading is not None:
        is_percentage = form.percent and (abs(float(reading)) > 1 or "%" in str(value))
        return Finding(
            "passed", say(language, "form_read", answer=value_text(reading, 12) + "%" * is_percentage)
        )
    key = "form_number" if not form.options else "form_several" if form.several else "form_choice"
    return Finding(
        "wrong",
        say(language, key, options=", ".join(form.options)),
        details=(Detail(say(language, "yours"), value_text(plain(value))),),
    )


def _smallest(checks: FunctionChecks, cases: list[int]) -> int:
    """Among cases of a few numbers, the one that is shortest to read."""
    sizes = {case: count_numbers(checks.cases[case].arguments) for case in cases}
    most = max(min(sizes.values()), _FEW_NUMBERS)
    small = (case for case in cases if sizes[case] <= most)
    return min(small, key=lambda case: len(call_text("", checks.cases[case])))


def _comparison(
    checks: FunctionChecks, case: int, value: Any, language: str
) -> tuple[list[Detail], list[str]]:
    got, want = checks.values(case, value)
    details = [Detail(say(language, "yours"), value_text(got))]
    if checks.judge is None:
        details.insert(0, Detail(say(language, "expected"), value_text(want)))
    objection = checks.objection(case, value)
    if not isinstance(objection, Difference):
        return details, [pick(objection, language)] if objection else []
    part = say(language, "part", place=objection.place) if objection.place else say(language, "result")
    if objection.kind == "type":
        kinds = {"got": _kind(objection.got, language), "want": _kind(objection.want, language)}
        return details, [say(language, "other_type", part=part, **kinds)]
    if objection.kind == "shape":
        return details, [
            say(language, "other_shape", part=part, got=objection.got.shape, want=objection.want.shape)
        ]
    if checks.judge:
        return details, [say(language, "must_be_finite", part=part)]
    numbers = {"got": value_text(objection.got, 10), "want": value_text(objection.want, 10)}
    return details, [say(language, "other_value", part=part, **numbers)] if objection.place else []


def _kind(value: Any, language: str) -> str:
    if isinstance(value, np.ndarray):
        return say(language, "an_array", shape=value.shape) if value.ndim else say(language, "a_number")
    if isinstance(value, tuple):
        return say(language, "a_sequence", length=len(value))
    if isinstance(value, dict):
        return say(language, "a_dict", keys=value_text(tuple(value)))
    return say(language, "a_string") if isinstance(value, str) else f"`{value_text(value)}`"


def _failed_fact(
    checks: FunctionChecks, answers: Mapping[int, Answer], wrong: list[int], language: str
) -> list[str]:
    for case in wrong:
        fact, answer = checks.cases[case].fact, answers[case]
        if fact is None or answer.error or answer.stopped or answer.value is None:
            continue
        got, _ = checks.values(case, answer.value)
        if fact.value is None or not holds(fact.value, fact.decimals, got):
            shown = value_text(got, max(3, fact.decimals))
            if isinstance(got, np.ndarray) and got.ndim == 0 and 100 <= abs(got) < 1e9:
                shown = value_text(got.round(fact.decimals), 12)
            return [pick(fact.says, language).replace("{got}", shown)]
    return []


def holds(value: Any, decimals: int, got: Any) -> bool:
    """Whether a plain result equals a stated value at the stated precision."""
    return difference(got, plain(value), Tolerance(0.5 * 10.0**-decimals, 1e-9)) is None


def _broken_rule(error: Raised, causes: Mapping[str, Cause]) -> str:
    kind = causes[error.missing].error.kind if error.missing in causes else error.kind
    return {"Forbidden": "forbidden", "ModuleNotFoundError": "missing_package"}.get(kind, "")


def _error_headline(error: Raised, language: str, causes: Mapping[str, Cause]) -> str:
    if error.missing in causes:
        return _root_cause(error.missing, causes[error.missing], language)
    if error.kind == "Forbidden":
        return say(language, "forbidden", name=printable(error.message))
    return say(language, "raised", kind=printable(error.kind))


def _root_cause(name: str, cause: Cause, language: str) -> str:
    key = "cause_stopped" if cause.stopped else "cause"
    code = printable(cause.frame.code)
    text = say(language, key, place=_place(cause.frame.place, language), code=code, name=printable(name))
    return text[0].upper() + text[1:] if cause.frame.place.startswith("cell ") else text


def _place(place: str, language: str) -> str:
    return say(language, "cell", cell=place[5:]) if place.startswith("cell ") else printable(place)


def _traceback(error: Raised, language: str) -> Detail:
    lines = [
        say(
            language,
            "frame",
            place=_place(frame.place, language),
            line=frame.line,
            code=printable(frame.code),
        )
        for frame in error.frames
    ]
    summary = f"{error.kind}: {error.message}" if error.message else error.kind
    return Detail(say(language, "error"), "\n".join([*lines, printable(summary)]))

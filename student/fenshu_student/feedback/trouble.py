"""Findings for an answer that is missing, raises or was stopped."""

from collections.abc import Iterable
from dataclasses import replace

from fenshu_student.cases.checks import Attempt, Causes
from fenshu_student.cases.finding import Detail, Finding, Outcome
from fenshu_student.cases.observation import MAX_WRITTEN_FILES, Cause, CodeLine, Raised, Stopped
from fenshu_student.feedback.phrases import say
from fenshu_student.source.causes import call_assigned_to
from fenshu_student.source.statements import Statement
from fenshu_student.values.strings import printable

_BROKEN_RULES = {"Forbidden": "forbidden", "ModuleNotFoundError": "missing_package"}


def finding_for(
    attempt: Attempt, language: str, causes: Causes, final: bool, ran: Iterable[Statement] = ()
) -> Finding:
    """`ran` is the student's code, which is read only for a variable without a value."""
    name = attempt.checks.id
    if attempt.observations:
        return attempt.checks.finding(attempt, language, causes, final)
    if name in causes:
        return explain_cause(name, causes[name], language)
    if attempt.checks.is_set_by_its_cell and (code := call_assigned_to(name, ran)):
        return Finding("wrong", say(language, "empty_call", name=name, code=printable(code)), "no_return")
    return Finding("unattempted", say(language, "unattempted"))


def explain_trouble(trouble: Raised | Stopped, language: str, causes: Causes) -> Finding:
    if isinstance(trouble, Stopped):
        return Finding(_outcome(trouble), _limit(trouble, language))
    details = (_traceback(trouble, language),)
    if cause := causes.get(trouble.missing):
        root = explain_cause(trouble.missing, cause, language)
        return Finding("error", root.headline, root.mistake, root.details + details, root.notes)
    if trouble.kind == "Forbidden":
        headline = say(language, "forbidden", name=printable(trouble.message))
        return Finding("error", headline, "forbidden", details)
    return _with_rule(trouble, say(language, "raised", kind=printable(trouble.kind)), language)


def explain_cause(name: str, cause: Cause, language: str) -> Finding:
    frame, trouble = cause
    key = "cause_stopped" if isinstance(trouble, Stopped) else "cause"
    place = _place(frame.place, language)
    text = say(language, key, place=place, code=printable(frame.code), name=printable(name))
    headline = text[0].upper() + text[1:] if frame.place.startswith("cell ") else text
    if isinstance(trouble, Stopped):
        return Finding(_outcome(trouble), headline, notes=(_limit(trouble, language),))
    return _with_rule(trouble, headline, language)


def blaming_helper(finding: Finding, helper: str, language: str) -> Finding:
    """Points at the failing helper, and drops the diagnosis, which may describe the helper's mistake."""
    if finding.mistake == "forbidden":
        return finding
    return replace(finding, headline=say(language, "helper_fails", name=helper), mistake="")


def with_trouble(finding: Finding, trouble: Raised | Stopped | None, language: str) -> Finding:
    """Adds to a variable's wrong value what went wrong in its cell."""
    if trouble is None:
        return finding
    if isinstance(trouble, Stopped):
        return finding.noting(say(language, "cell_stopped")).noting(_limit(trouble, language))
    details = (*finding.details, _traceback(trouble, language))
    return replace(finding, details=details).noting(say(language, "cell_raised"))


def _with_rule(error: Raised, headline: str, language: str) -> Finding:
    rule = _BROKEN_RULES.get(error.kind, "")
    notes = (say(language, rule),) if rule == "missing_package" else ()
    line = printable(error.frames[-1].code) if error.frames else ""
    return Finding("error", headline, rule, (_traceback(error, language),), notes, line=line)


def _outcome(stop: Stopped) -> Outcome:
    if stop.is_timeout:
        return "timeout"
    return "error" if stop.reason == "crash" else "out_of_memory"


def _limit(stop: Stopped, language: str) -> str:
    return say(language, stop.reason, limit=f"{stop.limit:g}", files=MAX_WRITTEN_FILES)


def _place(place: str, language: str) -> str:
    return say(language, "cell", cell=printable(place[5:])) if place.startswith("cell ") else printable(place)


def frame_text(frame: CodeLine, language: str) -> str:
    place = _place(frame.place, language)
    return say(language, "frame", place=place, line=frame.line, code=printable(frame.code))


def _traceback(error: Raised, language: str) -> Detail:
    lines = [frame_text(frame, language) for frame in error.frames]
    summary = f"{error.kind}: {error.message}" if error.message else error.kind
    return Detail(say(language, "error"), "\n".join([*lines, printable(summary)]))

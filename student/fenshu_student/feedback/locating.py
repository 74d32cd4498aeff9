"""Finds the line of the student's own that a failure comes from. It shows where, and never the fix."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.cases.observation import Raised, Stopped
from fenshu_student.cases.runner import Runner
from fenshu_student.feedback import patterns, slips
from fenshu_student.feedback.clues import Clue
from fenshu_student.feedback.judging import would_be_right
from fenshu_student.feedback.paths import clues_on_path
from fenshu_student.feedback.phrases import say
from fenshu_student.feedback.search import Search
from fenshu_student.feedback.surveys import Spoilt, Surveyor
from fenshu_student.feedback.trouble import frame_text
from fenshu_student.source.program import Lesson
from fenshu_student.values.strings import printable

MAX_CASES, _SECONDS = 32, 3.0
# These diagnoses give way to what the student's own code shows.
_GUESSES = ("", *slips.KINDS, slips.ONLY_IN_A_CORNER, *patterns.IDS, *patterns.TRENDS)
# These kinds say more than any general diagnosis, which sees only their effect.
_SURE = ("parameter_order", "stops_early", "other_step", "brackets")


def spared_names(questions: Iterable[str], lesson: Lesson) -> set[str]:
    """Other answers have checks of their own, and the lesson's code is not the student's."""
    return {
        *questions,
        *(name for statement, _ in lesson.statements if statement.is_definition for name in statement.binds),
    }


def find_clue(
    finding: Finding,
    attempt: Attempt,
    runner: Runner,
    spared: Iterable[str],
    final: bool,
    is_fresh: bool = False,
) -> Clue | None:
    """Unless `final`, it uses only public cases. The functions named in `spared` are taken to be right.

    `is_fresh` says that the runner has not yet called the answer.
    """
    checks = attempt.checks
    small = [case for case in checks.cases_for_line_search if final or case < checks.groups[0].stop]
    if (
        finding.case is None
        or finding.case not in small
        or finding.mistake in ("forbidden", "missing_package")
    ):
        return None
    seen = attempt.observations.get(finding.case)
    if isinstance(seen, Raised) and "OSError" in (seen.kind, *seen.bases):
        return None  # An edit can only avoid a missing file, and the traceback shows where it is needed.
    failing = [case for case in attempt.wrong if case in small][: MAX_CASES // 2]
    cases = list(dict.fromkeys([finding.case, *failing, *small]))[:MAX_CASES]
    surveyor = Surveyor(checks.task._replace(spared=tuple(sorted(spared))), runner, _SECONDS)
    with suppress(Spoilt):
        if is_fresh and _is_right_alone(attempt, surveyor, finding.case):
            return Clue(None, "right_alone")
        return _best_clue(Search(attempt, surveyor, cases), finding)
    return None


def with_clue(finding: Finding, clue: Clue | None, checks: Checks, language: str) -> Finding:
    if clue is None:
        return finding
    written = {mistake.id for mistake in getattr(checks, "mistakes", ())}
    if clue.line is None:
        named = replace(finding, headline=say(language, clue.reason), mistake=clue.reason)
        return finding if finding.mistake in written else named
    finding = replace(
        finding,
        details=(*finding.details, Detail(say(language, "look_at"), frame_text(clue.line, language))),
        notes=(say(language, clue.reason, names=f"`{clue.part}`"), *finding.notes),
        line=printable(clue.line.code),
    )
    # An edit that mends one part, or some calls, says less than a name for the whole result.
    is_partial = bool(clue.part) or clue.reason == "line_mends_some"
    is_guess = finding.mistake in (("", *patterns.TRENDS) if is_partial else _GUESSES)
    is_sure = clue.kind in _SURE and not is_partial
    if clue.kind in slips.KINDS and (is_guess or is_sure) and finding.mistake not in written:
        headline = (slips.in_line if clue.reason == "line_mends" else slips.hint)(clue.kind, language)
        return replace(finding, headline=headline, mistake=clue.kind)
    return finding


def _is_right_alone(attempt: Attempt, surveyor: Surveyor, case: int) -> bool:
    """Says whether a failed case passes when run first. A stopped case may only have run out of time."""
    checks, seen = attempt.checks, attempt.observations[case]
    return (
        case in attempt.wrong
        and not isinstance(seen, Stopped)
        and would_be_right(checks, case, surveyor.result(checks.cases[case]))
    )


def _best_clue(search: Search, finding: Finding) -> Clue | None:
    attempt, survey = search.attempt, search.surveys[search.shown]
    if not attempt.wrong:
        rule = attempt.broken_rules[0].id
        line = {"changed_argument": survey.changing, "uses_loop": survey.loop}.get(rule)
        return Clue(line, f"line_{rule}") if line else None
    if search.shown in search.right:  # It fails by chance, or through what earlier calls left behind.
        return None
    if survey.endless and search.shown in attempt.returned:
        return None
    return search.clue() or next(clues_on_path(search, finding), None)

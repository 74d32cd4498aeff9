"""Finds the line of the student's own that a failure comes from. It shows where, and never the fix."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.cases.observation import CodeLine, Raised, Returned, Stopped
from fenshu_student.cases.runner import Runner
from fenshu_student.feedback import patterns, slips
from fenshu_student.feedback.phrases import say
from fenshu_student.feedback.surveys import Candidate, Spoilt, Survey, Surveyor
from fenshu_student.feedback.trouble import frame_text
from fenshu_student.source.expression_edits import UNLIKELY
from fenshu_student.source.program import Lesson
from fenshu_student.values.strings import printable

MAX_TRIED, MAX_CASES = 700, 32
_MAX_SURVIVORS, _SECONDS = 40, 3.0
# These diagnoses give way to what the student's own code shows.
_GUESSES = ("", *slips.KINDS, slips.ONLY_IN_A_CORNER, *patterns.IDS)


class Clue(NamedTuple):
    line: CodeLine | None
    reason: str
    """The key of its phrase."""
    kind: str = ""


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
    failing = [case for case in attempt.wrong if case in small][: MAX_CASES // 2]
    cases = list(dict.fromkeys([finding.case, *failing, *small]))[:MAX_CASES]
    surveyor = Surveyor(checks.task._replace(spared=tuple(sorted(spared))), runner, _SECONDS)
    with suppress(Spoilt):
        if is_fresh and _is_right_alone(attempt, surveyor, finding.case):
            return Clue(None, "right_alone")
        return _Search(attempt, surveyor, cases).clue()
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
        notes=(say(language, clue.reason), *finding.notes),
        line=printable(clue.line.code),
    )
    is_guess = finding.mistake in _GUESSES and finding.mistake not in written
    if clue.kind in slips.KINDS and is_guess:
        headline = (slips.in_line if clue.reason == "line_mends" else slips.hint)(clue.kind, language)
        return replace(finding, headline=headline, mistake=clue.kind)
    return finding


def _is_right_alone(attempt: Attempt, surveyor: Surveyor, case: int) -> bool:
    """Says whether a failed case passes when run first. A stopped case may only have run out of time."""
    checks, seen = attempt.checks, attempt.observations[case]
    return (
        case in attempt.wrong
        and not isinstance(seen, Stopped)
        and checks.is_right(case, surveyor.result(checks.cases[case]))
    )


def _returns(line: CodeLine | None) -> bool:
    return line is not None and bool(re.match(r"(.*: *)?return\b", line.code))


def _clue_from(mending: list[Candidate]) -> Clue:
    """Gives the line that most of these edits share, and their kind if they agree on it."""
    # A slip inside a branch that could be left out is still on its own line.
    precise = [edit for edit in mending if edit.kind != "needless_condition"] or mending
    ((line, _),) = Counter(edit.line for edit in precise).most_common(1)
    kinds = {edit.kind for edit in mending if edit.line == line}
    if "boundary" in kinds:
        kinds -= {"comparison", "needless_condition"}
    # Many edits mend only by keeping a branch from running.
    if "needless_condition" in kinds:
        return Clue(line, "line_mends", "needless_condition")
    # A far-fetched edit finds the line but not the reason.
    is_telling = mending[0].rank != UNLIKELY or kinds <= {"dtype", "transposition", "lost_keepdims"}
    is_plain = is_telling and len(kinds) == 1 and all(edit.line == line for edit in mending)
    return Clue(line, "line_mends", kinds.pop() if is_plain else "")


class _Search:
    def __init__(self, attempt: Attempt, surveyor: Surveyor, cases: list[int]) -> None:
        """The first case is the one that the student is shown."""
        self._attempt, self._checks, self._surveyor, self._shown = attempt, attempt.checks, surveyor, cases[0]
        self._surveys: dict[int, Survey] = dict(
            zip(cases, surveyor.surveys([self._checks.cases[case] for case in cases]))
        )
        (self._right,) = self._passed([None], [case for case in cases if not self._surveys[case].endless])
        self._wrong = [case for case in cases if case not in self._right]
        self._partial: list[tuple[int, Candidate]] = []

    def clue(self) -> Clue | None:
        survey = self._surveys[self._shown]
        if not self._attempt.wrong:
            rule = self._attempt.broken_rules[0].id
            line = {"changed_argument": survey.changing, "uses_loop": survey.loop}.get(rule)
            return Clue(line, f"line_{rule}") if line else None
        if self._shown in self._right:  # It fails by chance, or through what earlier calls left behind.
            return None
        with suppress(Spoilt):
            if mended := self._mended():
                return mended
        return next(self._seen(survey), None)

    def _mended(self) -> Clue | None:
        survey = self._surveys[self._shown]
        # An edit of a line that the call never reaches cannot mend it, unless it moves that line.
        edits = [edit for edit in survey.edits if edit.line in survey.visited or edit.kind == "indentation"]
        edits = sorted(edits, key=lambda edit: edit.rank)[:MAX_TRIED]
        for rank in sorted({edit.rank for edit in edits}):
            if whole := self._repairs([edit for edit in edits if edit.rank == rank]):
                return _clue_from(whole)
        return None

    def _repairs(self, edits: list[Candidate]) -> list[Candidate]:
        """Lists the edits that pass every case. A few cases go first, since they rule out nearly all edits."""
        right = [case for case in self._surveys if case in self._right]
        for cases in ([self._shown], right[:: max(1, len(right) // 3)][:3]):
            edits = [
                edit for edit, passed in zip(edits, self._passed(edits, cases)) if len(passed) == len(cases)
            ]
        edits = edits[:_MAX_SURVIVORS]
        passes = list(zip(edits, self._passed(edits, list(self._surveys))))
        self._partial += [
            (len(passed - self._right), edit) for edit, passed in passes if passed >= self._right
        ]
        return [edit for edit, passed in passes if len(passed) == len(self._surveys)]

    def _seen(self, survey: Survey) -> Iterator[Clue]:
        """Yields the clues that need no whole repair, the surest first."""
        seen = self._attempt.observations[self._shown]
        if survey.endless:
            yield Clue(survey.endless, "line_endless")
        if isinstance(seen, Raised):
            return  # Its traceback shows a line.
        is_return = _returns(survey.last)
        if isinstance(seen, Returned) and seen.value is None and survey.last:
            yield Clue(survey.last, "line_returns_none" if is_return else "line_falls_off")
        mended, edit = max(self._partial, key=lambda pair: pair[0], default=(0, None))
        if edit and mended >= max(2, len(self._wrong) / 2):
            yield Clue(edit.line, "line_mends_some")
        if survey.unused:
            yield Clue(survey.unused, "line_unused", "unused_argument")
        on_right_paths = {line for case in self._right for line in self._surveys[case].visited}
        if len(self._right) >= 3:
            yield from (
                Clue(line, "line_only_failing") for line in survey.visited if line not in on_right_paths
            )
        exits = {other.last for case, other in self._surveys.items() if case in self._attempt.returned}
        if survey.last and is_return and len(exits) > 1:
            yield Clue(survey.last, "line_returns")

    def _passed(self, edits: list[Candidate] | list[None], cases: list[int]) -> list[set[int]]:
        given = [(self._checks.cases[case], self._surveys[case]) for case in cases]
        results = self._surveyor.results(edits, given)
        return [
            {case for case, seen in zip(cases, row) if self._checks.is_right(case, seen)} for row in results
        ]

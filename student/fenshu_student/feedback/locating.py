"""Finds the line of the student's own that a failure comes from. It shows where, and never the fix."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.cases.observation import CodeLine, Observation, Raised, Returned, Stopped
from fenshu_student.cases.runner import Runner
from fenshu_student.feedback import patterns, slips
from fenshu_student.feedback.pairs import has_form_of, promising_pairs
from fenshu_student.feedback.parts import Part, parts_of
from fenshu_student.feedback.phrases import say
from fenshu_student.feedback.surveys import Candidate, Spoilt, Survey, Surveyor
from fenshu_student.feedback.trouble import frame_text
from fenshu_student.source.expression_edits import LESS_LIKELY, LIKELY, UNLIKELY
from fenshu_student.source.program import Lesson
from fenshu_student.source.wider_edits import BROAD, ONLY_DERIVED
from fenshu_student.values.strings import printable
from fenshu_student.values.walk import every_part, fingerprints

MAX_TRIED, MAX_CASES = 700, 32
_MAX_SURVIVORS, _SECONDS = 40, 3.0
# These diagnoses give way to what the student's own code shows.
_GUESSES = ("", *slips.KINDS, slips.ONLY_IN_A_CORNER, *patterns.IDS, *patterns.TRENDS)
# These kinds say more than any general diagnosis, which sees only their effect.
_SURE = ("parameter_order", "stops_early", "other_step")
_OF_BRANCHES = ("stops_early", "needless_condition")
# Edits of these kinds have so many effects that some pair of them fits by chance.
_BY_CHANCE = ("other_variable", "whole_division", "parameter_order")
_MIN_FOR_TWO = 6
# Where edits of several kinds mend one line, the first of these names the slip.
_MOST_TELLING = (
    "boundary", "dtype", "wrong_axis", "sum_or_mean", "epsilon", "clipping", "lost_root", "other_start", "term",
    "sign", "off_by_one", "other_constant",
)  # fmt: skip
_MAX_TOLERANCE = 1e-3
_MIN_ALONE, _FEW_ROUNDS = 3, 10
_WHOLE = ""

_Passes = set[tuple[int, str]]
"""Holds a case with the name of each part that is right on it, and with `_WHOLE` if all of it is."""


class Clue(NamedTuple):
    line: CodeLine | None
    reason: str
    """The key of its phrase."""
    kind: str = ""
    part: str = ""
    """The part of the result that the line is about, if not the whole."""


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
        return _Search(attempt, surveyor, cases).clue(finding.mistake)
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
        and checks.is_right(case, surveyor.result(checks.cases[case]))
    )


def _returns(line: CodeLine | None) -> bool:
    return line is not None and bool(re.match(r"(.*: *)?return\b", line.code))


def _clue_from(mending: list[Candidate]) -> Clue:
    """Gives the line that most of these edits share, and their kind if they agree on it."""
    # A slip inside a branch that could be left out is still on its own line.
    precise = [edit for edit in mending if edit.kind not in _OF_BRANCHES] or mending
    ((line, _),) = Counter(edit.line for edit in precise).most_common(1)
    kinds = {edit.kind for edit in mending if edit.line == line}
    reason = (
        "line_mends"
        if any(edit.places == 1 for edit in precise if edit.line == line)
        else "line_mends_everywhere"
    )
    if "boundary" in kinds:
        kinds -= {"comparison", *_OF_BRANCHES}
    elif any(edit.kind == "stops_early" for edit in mending):
        kinds.add("stops_early")
    # Many edits mend only by keeping a branch from running.
    for kind in _OF_BRANCHES:
        if kind in kinds:
            return Clue(line, reason, kind)
    # A far-fetched edit finds the line but not the reason.
    is_telling = mending[0].rank != UNLIKELY or kinds <= {"dtype", "transposition", "lost_keepdims"}
    if mending[0].rank < BROAD:
        for other in {edit.line for edit in mending}:
            kinds &= {edit.kind for edit in mending if edit.line == other}
    kinds.discard("")
    named = [*kinds] if len(kinds) == 1 else [kind for kind in _MOST_TELLING if kind in kinds]
    return Clue(line, reason, named[0] if is_telling and named else "")


class _Search:
    def __init__(self, attempt: Attempt, surveyor: Surveyor, cases: list[int]) -> None:
        """The first case is the one that the student is shown."""
        self._attempt, self._checks, self._surveyor, self._shown = attempt, attempt.checks, surveyor, cases[0]
        self._surveys: dict[int, Survey] = dict(
            zip(cases, surveyor.surveys([self._checks.cases[case] for case in cases]))
        )
        # A call that ended when it was graded is only too long to follow.
        for case in cases[1:]:
            if self._surveys[case].endless and case in attempt.returned:
                del self._surveys[case]
        cases = list(self._surveys)
        self._parts = parts_of(self._checks)
        (self._kept,) = self._passed([None], [case for case in cases if not self._surveys[case].endless])
        self._right = _whole(self._kept)
        self._wrong = [case for case in cases if case not in self._right]
        self._wrong_parts = [part for part in self._parts if (self._shown, part.name) not in self._kept]
        self._partial: list[tuple[Candidate, _Passes]] = []
        """These edits mend something in the call that is shown, and break nothing."""
        alike = [case for case in self._wrong if self._right_parts(case) == self._right_parts(self._shown)]
        is_returned = all(case in attempt.returned for case in alike)
        self._probe = min(alike, key=self._cost) if alike and is_returned else self._shown
        """Every edit is tried on this case first. It fails as the one shown does, in the fewest rounds."""
        self._on_probe: dict[Candidate, Observation] = {}

    def clue(self, name: str) -> Clue | None:
        """Takes the name that the mistake has so far."""
        survey = self._surveys[self._shown]
        if not self._attempt.wrong:
            rule = self._attempt.broken_rules[0].id
            line = {"changed_argument": survey.changing, "uses_loop": survey.loop}.get(rule)
            return Clue(line, f"line_{rule}") if line else None
        if self._shown in self._right:  # It fails by chance, or through what earlier calls left behind.
            return None
        if survey.endless and self._shown in self._attempt.returned:
            return None
        with suppress(Spoilt):
            if mended := self._mended() or self._mended_part() or self._mended_by_two():
                return mended
        return self._mended_part() or next(self._seen(survey, name), None)

    def _right_parts(self, case: int) -> list[Part]:
        return [part for part in self._parts if (case, part.name) in self._kept]

    def _cost(self, case: int) -> float:
        """Another case must be far quicker than the one shown, and still go round, to be worth a step more."""
        rounds = self._surveys[case].rounds
        return rounds if case == self._shown else 2 * max(rounds, _FEW_ROUNDS)

    def _mended(self) -> Clue | None:
        edits = self._worth_trying(self._surveys[self._shown])
        for rank in sorted({edit.rank for edit in edits}):
            if whole := self._repairs([edit for edit in edits if edit.rank == rank]):
                return _clue_from(whole)
        return None

    def _worth_trying(self, survey: Survey) -> list[Candidate]:
        """Chooses the edits to try, first on the lines that a wrong part comes from."""
        seen = self._attempt.observations[self._shown]
        has_result = isinstance(seen, Returned) and all(part is not None for part in every_part(seen.value))
        asked = [name for name in getattr(self._checks, "parameters", ()) if name not in ("self", "cls")]
        is_moved = any(name in asked and asked.index(name) != at for at, name in enumerate(survey.parameters))
        has_form = isinstance(seen, Returned) and has_form_of(
            seen.value, self._checks.cases[self._shown].expected
        )
        is_rare = len(self._wrong) < len(self._right) / 2
        edits = []
        for edit in survey.edits:
            # A root keeps the order of values, so it may mend a rare failure by chance.
            if (edit.is_futile and has_form) or (edit.kind == "lost_root" and is_rare):
                continue
            if edit.kind == "parameter_order":
                if is_moved or survey.parameters[: len(asked)] != asked:
                    edits.append(edit._replace(rank=LIKELY - 1) if is_moved else edit)
            # Returning what a leftover `print` shows would skip the line at fault.
            elif edit.rank == ONLY_DERIVED or (edit.kind == "no_return" and has_result):
                continue
            # An edit of a line that the call never reaches cannot mend it, unless it moves that line.
            elif edit.line in survey.visited or edit.kind in ("indentation", "other_step") or edit.places > 1:
                # A whole division often mends only by making a needless term 0.
                edits.append(edit._replace(rank=LESS_LIKELY) if edit.kind == "whole_division" else edit)
        positions = {part.keys[0] for part in self._wrong_parts}
        wrong = sum(1 << at for at in positions if type(at) is int and 0 <= at < 64)

        def priority(edit: Candidate) -> tuple[bool, bool, int]:
            # In a long function, other variables alone would use up the search.
            return not edit.feeds & wrong, edit.kind == "other_variable", edit.rank

        return sorted(sorted(edits, key=priority)[:MAX_TRIED], key=lambda edit: edit.numbers)

    def _repairs(self, edits: list[Candidate]) -> list[Candidate]:
        """Lists the edits that pass every case. A few cases go first, since they rule out nearly all edits."""
        for case in dict.fromkeys([self._probe, self._shown]):
            kept = {pair for pair in self._kept if pair[0] == case}
            mending = [pair for pair in zip(edits, self._passed(edits, [case])) if pair[1] > kept]
            edits = [edit for edit, _ in sorted(mending, key=lambda pair: -len(pair[1]))]
        right = [case for case in self._surveys if case in self._right]
        few = right[:: max(1, len(right) // 3)][:3]
        edits = [
            edit for edit, passed in zip(edits, self._passed(edits, few)) if len(_whole(passed)) == len(few)
        ]
        edits = edits[:_MAX_SURVIVORS]
        passes = list(zip(edits, self._passed(edits, list(self._surveys))))
        self._partial += [(edit, passed) for edit, passed in passes if passed >= self._kept]
        return [edit for edit, passed in passes if len(_whole(passed)) == len(self._surveys)]

    def _mended_by_two(self) -> Clue | None:
        """Finds one line of two slips, which mend the whole result or its first wrong part together."""
        if not self._checks.matcher.has_one_right_value:
            return None
        part = self._wrong_parts[0] if self._wrong_parts else None
        results: dict[Candidate | None, Observation] = {None: self._attempt.observations[self._probe]}
        for edit in sorted(self._on_probe, key=lambda edit: (edit.rank, not edit.kind)):
            if edit.kind not in _BY_CHANCE and edit.rank != UNLIKELY:
                results[edit] = self._on_probe[edit]
        own = {edit: part.of(self._probe, seen) if part else seen for edit, seen in results.items()}
        values = {edit: seen.value for edit, seen in own.items() if isinstance(seen, Returned)}
        if None not in values or len(self._wrong) < _MIN_FOR_TWO:
            return None
        want = (part.checks if part else self._checks).cases[self._probe].expected
        pairs = promising_pairs(want, values[None], {edit: value for edit, value in values.items() if edit})
        self._partial, alone = [], self._partial
        try:
            if whole := self._repairs(pairs):
                return Clue(whole[0].line, "line_mends_with_another", whole[0].kind)
            clue = self._mended_part() if part else None
        finally:
            self._partial = alone
        return clue._replace(reason="line_mends_part_with_another") if clue and clue.part else None

    def _mended_part(self) -> Clue | None:
        """Finds the line of one part of the result, where no edit mends them all."""
        seen = self._attempt.observations[self._shown]
        for part in self._wrong_parts if isinstance(seen, Returned) else ():
            needed = {(case, part.name) for case in self._surveys}
            mending = [edit for edit, passed in self._partial if passed >= needed]
            if mending and len(needed - self._kept) >= 2:
                clue = _clue_from([edit for edit in mending if edit.rank == mending[0].rank])
                return clue._replace(reason="line_mends_part", part=part.name)
        return self._mended_where_alone()

    def _mended_where_alone(self) -> Clue | None:
        """Finds the line of a part that is built on another wrong one, from the calls where that one is right."""
        if len(self._wrong_parts) != 1:
            return None
        others = [part.name for part in self._parts if part is not self._wrong_parts[0]]
        alone = {case for case in self._wrong if all((case, name) in self._kept for name in others)}
        mending = [edit for edit, passed in self._partial if alone <= _whole(passed)]
        if not mending or len(alone) < _MIN_ALONE:
            return None
        clue = _clue_from([edit for edit in mending if edit.rank == mending[0].rank])
        return clue._replace(reason="line_mends_some")

    def _misses_a_parameter(self, survey: Survey) -> bool:
        """Says whether a parameter that the answer never reads can be why the call that is shown fails."""
        cases = self._checks.cases
        if cases[self._shown].use:
            return False
        for at, name in enumerate(survey.parameters[: len(cases[self._shown].arguments)]):
            value = cases[self._shown].arguments[at]
            # A tolerance or an epsilon changes a result too little.
            if name not in survey.unused or (isinstance(value, float) and abs(value) <= _MAX_TOLERANCE):
                continue
            given = {case: fingerprints(cases[case].arguments[at : at + 1]) for case in self._surveys}
            alike = {case for case in given if given[case] == given[self._shown]}
            if len(alike) < len(given) and not alike & self._right:
                return True
        return False

    def _seen(self, survey: Survey, name: str) -> Iterator[Clue]:
        """Yields the clues that need no whole repair, the surest first."""
        seen = self._attempt.observations[self._shown]
        if survey.endless:
            yield Clue(survey.endless, "line_endless")
        if isinstance(seen, Raised):
            is_refused = (
                seen.kind == "TypeError" and not seen.frames and "positional argument" in seen.message
            )
            if is_refused and survey.definition and not self._checks.cases[self._shown].use:
                yield Clue(survey.definition, "line_does_not_fit", "parameter_count")
            return  # Its traceback shows a line.
        is_return = _returns(survey.last)
        if isinstance(seen, Returned) and seen.value is None and survey.last:
            yield Clue(survey.last, "line_returns_none" if is_return else "line_falls_off")
        likely = [
            (len(_whole(passed) - self._right), edit)
            for edit, passed in self._partial
            if edit.rank < UNLIKELY and self._shown in _whole(passed)
        ]
        most = max((mended for mended, _ in likely), default=0)
        if most >= max(2, len(self._wrong) / 2):
            best = [edit for mended, edit in likely if mended == most]
            clue = _clue_from([edit for edit in best if edit.rank == best[0].rank])
            yield clue._replace(reason="line_mends_some")
        has_other_parts = self._parts and not any(part.of(self._shown, seen) for part in self._parts)
        if survey.last and is_return and (has_other_parts or name == "parts_out_of_order"):
            yield Clue(survey.last, "line_returns")
        if survey.definition and self._misses_a_parameter(survey):
            yield Clue(survey.definition, "line_unused", "unused_argument")
        on_right_paths = {line for case in self._right for line in self._surveys[case].visited}
        if len(self._right) >= 3:
            yield from (
                Clue(line, "line_only_failing") for line in survey.visited if line not in on_right_paths
            )
        exits = {other.last for case, other in self._surveys.items() if case in self._attempt.returned}
        if survey.last and is_return and len(exits) > 1:
            yield Clue(survey.last, "line_returns")
        case = self._checks.cases[self._shown]
        if self._wrong_parts and not has_other_parts:
            wrong, right = self._wrong_parts[0], [part.keys for part in self._right_parts(self._shown)]
            if line := self._surveyor.origin(case, wrong.keys, right):
                yield Clue(line, "line_origin", part=wrong.name)
        elif name == "only_zeros" and (line := self._surveyor.origin(case, (), [])):
            yield Clue(line, "line_never_filled")

    def _passed(self, edits: list[Candidate] | list[None], cases: list[int]) -> list[_Passes]:
        given = [(self._checks.cases[case], self._surveys[case]) for case in cases]
        results = self._surveyor.results(edits, given)
        if len(cases) == 1 and edits and edits[0] and cases[0] == self._probe:
            self._on_probe |= {edit: row[0] for edit, row in zip(edits, results) if edit}
        return [
            {(case, name) for case, seen in zip(cases, row) for name in self._right_in(case, seen)}
            for row in results
        ]

    def _right_in(self, case: int, seen: Observation) -> list[str]:
        if self._checks.is_right(case, seen):
            return [_WHOLE, *(part.name for part in self._parts)]
        if not isinstance(seen, Returned):
            return []
        return [part.name for part in self._parts if part.is_right(case, seen)]


def _whole(passes: _Passes) -> set[int]:
    return {case for case, name in passes if name == _WHOLE}

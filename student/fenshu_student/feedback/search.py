"""Looks for a small edit, or a pair of them, that makes a wrong answer right."""

from contextlib import suppress

from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Observation, Raised, Returned
from fenshu_student.feedback.clues import Clue, clue_from
from fenshu_student.feedback.judging import would_be_right
from fenshu_student.feedback.pairs import has_form_of, promising_pairs
from fenshu_student.feedback.parts import Part, parts_of
from fenshu_student.feedback.surveys import Candidate, Spoilt, Survey, Surveyor
from fenshu_student.source.expression_edits import LESS_LIKELY, LIKELY, UNLIKELY
from fenshu_student.source.wider_edits import ONLY_DERIVED
from fenshu_student.values.walk import every_part

MAX_TRIED, _MAX_SURVIVORS = 700, 40
# Edits of these kinds have so many effects that some pair of them fits by chance.
_BY_CHANCE = ("other_variable", "whole_division", "parameter_order")
_MIN_FOR_TWO = 6
_MIN_ALONE, _FEW_ROUNDS = 3, 10
_WHOLE = ""

_Passes = set[tuple[int, str]]
"""Holds a case with the name of each part that is right on it, and with `_WHOLE` if all of it is."""
_Repairs = list[tuple[Candidate, _Passes]]
"""These edits mend something in the call that is shown, and break nothing."""


class Search:
    """Tries edits of one answer on a few cases."""

    def __init__(self, attempt: Attempt, surveyor: Surveyor, cases: list[int]) -> None:
        """The first case is the one that the student is shown."""
        self.attempt, self.checks, self.surveyor, self.shown = attempt, attempt.checks, surveyor, cases[0]
        self.surveys: dict[int, Survey] = dict(
            zip(cases, surveyor.surveys([self.checks.cases[case] for case in cases]))
        )
        # A call that ended when it was graded is only too long to follow.
        for case in cases[1:]:
            if self.surveys[case].endless and case in attempt.returned:
                del self.surveys[case]
        cases = list(self.surveys)
        self.parts = parts_of(self.checks)
        (self._kept,) = self._passed([None], [case for case in cases if not self.surveys[case].endless])
        self.right = _whole(self._kept)
        self.wrong = [case for case in cases if case not in self.right]
        self.wrong_parts = [part for part in self.parts if (self.shown, part.name) not in self._kept]
        self._partial: _Repairs = []
        alike = [case for case in self.wrong if self.right_parts(case) == self.right_parts(self.shown)]
        is_returned = all(case in attempt.returned for case in alike)
        self._probe = min(alike, key=self._cost) if alike and is_returned else self.shown
        """Every edit is tried on this case first. It fails as the one shown does, in the fewest rounds."""
        self._on_probe: dict[Candidate, Observation] = {}

    def clue(self) -> Clue | None:
        """Gives the line of an edit that mends the result, or a part of it."""
        with suppress(Spoilt):
            if mended := self._mended() or self._mended_in_part() or self._mended_by_two():
                return mended
        return self._mended_in_part()

    def mending_most(self) -> Clue | None:
        """Gives the line of an edit that `clue` tried, if it mends at least half of the failures."""
        likely = [
            (len(_whole(passed) - self.right), edit)
            for edit, passed in self._partial
            if edit.rank < UNLIKELY and self.shown in _whole(passed)
        ]
        most = max((mended for mended, _ in likely), default=0)
        if most < max(2, len(self.wrong) / 2):
            return None
        best = [edit for mended, edit in likely if mended == most]
        return _likeliest(best)._replace(reason="line_mends_some")

    def right_parts(self, case: int) -> list[Part]:
        return [part for part in self.parts if (case, part.name) in self._kept]

    def _cost(self, case: int) -> float:
        """Another case must be far quicker than the one shown, and still go round, to be worth a step more."""
        rounds = self.surveys[case].rounds
        return rounds if case == self.shown else 2 * max(rounds, _FEW_ROUNDS)

    def _mended(self) -> Clue | None:
        edits = self._most_promising(self._worth_trying(self.surveys[self.shown]))
        for rank in sorted({edit.rank for edit in edits}):
            repairs = self._repairs([edit for edit in edits if edit.rank == rank])
            self._partial += repairs
            if whole := self._complete(repairs):
                return clue_from(whole)
        return None

    def _worth_trying(self, survey: Survey) -> list[Candidate]:
        """Leaves out the edits that cannot mend the call that is shown, or could only by chance."""
        seen = self.attempt.observations[self.shown]
        has_result = isinstance(seen, Returned) and all(part is not None for part in every_part(seen.value))
        asked = [name for name in getattr(self.checks, "parameters", ()) if name not in ("self", "cls")]
        is_moved = any(name in asked and asked.index(name) != at for at, name in enumerate(survey.parameters))
        has_form = isinstance(seen, Returned) and has_form_of(
            seen.value, self.checks.cases[self.shown].expected
        )
        is_rare = len(self.wrong) < len(self.right) / 2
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
        return edits

    def _most_promising(self, edits: list[Candidate]) -> list[Candidate]:
        """Keeps as many as can be tried, first those on the lines that raise or that a wrong part comes from."""
        seen = self.attempt.observations[self.shown]
        raising = seen.frames[-1] if isinstance(seen, Raised) and seen.frames else None
        positions = {part.keys[0] for part in self.wrong_parts}
        wrong_bits = sum(1 << at for at in positions if type(at) is int and 0 <= at < 64)

        def priority(edit: Candidate) -> tuple[bool, bool, bool, int]:
            is_raising = edit.line == raising
            is_elsewhere = not (is_raising or edit.feeds & wrong_bits)
            # In a long function, other variables alone would use up the search.
            is_variable = edit.kind == "other_variable"
            is_remote = edit.is_futile or (is_variable and not edit.has_like_name)
            return is_elsewhere, is_remote, is_variable and not is_raising, edit.rank

        return sorted(sorted(edits, key=priority)[:MAX_TRIED], key=lambda edit: edit.numbers)

    def _repairs(self, edits: list[Candidate]) -> _Repairs:
        """Tries a few cases first, since they rule out nearly all edits."""
        for case in dict.fromkeys([self._probe, self.shown]):
            kept = {pair for pair in self._kept if pair[0] == case}
            mending = [pair for pair in zip(edits, self._passed(edits, [case])) if pair[1] > kept]
            edits = [edit for edit, _ in sorted(mending, key=lambda pair: -len(pair[1]))]
        right = [case for case in self.surveys if case in self.right]
        few = right[:: max(1, len(right) // 3)][:3]
        edits = [
            edit for edit, passed in zip(edits, self._passed(edits, few)) if len(_whole(passed)) == len(few)
        ]
        edits = edits[:_MAX_SURVIVORS]
        passes = zip(edits, self._passed(edits, list(self.surveys)))
        return [(edit, passed) for edit, passed in passes if passed >= self._kept]

    def _complete(self, repairs: _Repairs) -> list[Candidate]:
        return [edit for edit, passed in repairs if len(_whole(passed)) == len(self.surveys)]

    def _mended_by_two(self) -> Clue | None:
        """Finds one line of two slips, which mend the whole result or its first wrong part together."""
        if not self.checks.matcher.has_one_right_value:
            return None
        part = self.wrong_parts[0] if self.wrong_parts else None
        results: dict[Candidate | None, Observation] = {None: self.attempt.observations[self._probe]}
        for edit in sorted(self._on_probe, key=lambda edit: (edit.rank, not edit.kind)):
            if edit.kind not in _BY_CHANCE and edit.rank != UNLIKELY:
                results[edit] = self._on_probe[edit]
        own = {edit: part.of(self._probe, seen) if part else seen for edit, seen in results.items()}
        values = {edit: seen.value for edit, seen in own.items() if isinstance(seen, Returned)}
        if None not in values or len(self.wrong) < _MIN_FOR_TWO:
            return None
        want = (part.checks if part else self.checks).cases[self._probe].expected
        pairs = promising_pairs(want, values[None], {edit: value for edit, value in values.items() if edit})
        repairs = self._repairs(pairs)
        if whole := self._complete(repairs):
            return Clue(whole[0].line, "line_mends_with_another", whole[0].kind)
        clue = self._mended_part(repairs)
        return clue._replace(reason="line_mends_part_with_another") if clue else None

    def _mended_in_part(self) -> Clue | None:
        return self._mended_part(self._partial) or self._mended_where_alone()

    def _mended_part(self, repairs: _Repairs) -> Clue | None:
        """Finds the line of one part of the result, where no edit mends them all."""
        seen = self.attempt.observations[self.shown]
        for part in self.wrong_parts if isinstance(seen, Returned) else ():
            needed = {(case, part.name) for case in self.surveys}
            mending = [edit for edit, passed in repairs if passed >= needed]
            if mending and len(needed - self._kept) >= 2:
                return _likeliest(mending)._replace(reason="line_mends_part", part=part.name)
        return None

    def _mended_where_alone(self) -> Clue | None:
        """Finds the line of a part that is built on another wrong one, from the calls where that one is right."""
        if len(self.wrong_parts) != 1:
            return None
        others = [part.name for part in self.parts if part is not self.wrong_parts[0]]
        alone = {case for case in self.wrong if all((case, name) in self._kept for name in others)}
        mending = [edit for edit, passed in self._partial if alone <= _whole(passed)]
        if not mending or len(alone) < _MIN_ALONE:
            return None
        return _likeliest(mending)._replace(reason="line_mends_some")

    def _passed(self, edits: list[Candidate] | list[None], cases: list[int]) -> list[_Passes]:
        given = [(self.checks.cases[case], self.surveys[case]) for case in cases]
        results = self.surveyor.results(edits, given)
        if len(cases) == 1 and edits and edits[0] and cases[0] == self._probe:
            self._on_probe |= {edit: row[0] for edit, row in zip(edits, results) if edit}
        return [
            {(case, name) for case, seen in zip(cases, row) for name in self._right_in(case, seen)}
            for row in results
        ]

    def _right_in(self, case: int, seen: Observation) -> list[str]:
        if would_be_right(self.checks, case, seen):
            return [_WHOLE, *(part.name for part in self.parts)]
        if not isinstance(seen, Returned):
            return []
        return [part.name for part in self.parts if part.is_right(case, seen)]


def _whole(passes: _Passes) -> set[int]:
    return {case for case, name in passes if name == _WHOLE}


def _likeliest(edits: list[Candidate]) -> Clue:
    return clue_from([edit for edit in edits if edit.rank == edits[0].rank])

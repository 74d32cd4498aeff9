"""A question that tests mark, as they were written for Otter or nbgrader. Each test is one case."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from fenshu_student.cases.case import Case, CaseGroup, case_from
from fenshu_student.cases.checks import Attempt, Causes, Checks, Judges
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.cases.observation import CodeLine, Raised, Returned
from fenshu_student.cases.task import Task
from fenshu_student.feedback.phrases import say
from fenshu_student.feedback.trouble import explain_trouble
from fenshu_student.language import Phrasebook
from fenshu_student.questions.comparing import holds, same_output
from fenshu_student.source.program import Program
from fenshu_student.values.show import value_text
from fenshu_student.values.strings import printable
from fenshu_student.values.walk import count_numbers

FILE, NOTE = "the test", "_fenshu_note"
_MAX_NUMBERS = 1_000_000
_MAX_SHOWN = 600

_say = Phrasebook(
    test="Test:",
    fails="A test fails.",
    passed="All tests pass.",
    passed_public="All public tests pass. Hidden tests may follow.",
    all_hidden="This question's tests are all hidden.",
    partly="The test gives {points:g} points.",
)


class Seen(NamedTuple):
    """What a worker sends of one test."""

    notes: list[Any]
    """For each comparison that it reached: its number, and the values to compare."""
    shown: str
    last: float | None
    """The value of its last line, if that is a number."""


class Expected(NamedTuple):
    """What stays outside the worker of one test."""

    points: float = 0
    comparisons: Mapping[int, tuple[str, str]] = {}
    """By number: the statement as it was written, and the formula that stands for it."""
    notes: tuple[tuple[int, list[Any]], ...] = ()
    """The comparisons that the master reaches, each with its expected values."""
    shows: str | None = None
    hint: str = ""
    gives_points: bool = False
    """Whether the value of its last line is the mark, as in nbgrader's partial credit."""


class _TestPasses:
    has_one_right_value = False

    def objection(self, case: Case, value: Any) -> str | None:
        return None if _fault(case, value, "en") is None else "fails"


@dataclass(frozen=True, kw_only=True)
class TestedChecks(Checks):
    KIND = "tested"

    all_or_nothing: bool
    second_run: bool = False
    """Whether the author asks for it. The old tools have none, so by default the marks stay theirs."""
    is_untouched: bool = False
    is_in_a_blank_handout: bool = False
    """A blank handout earns nothing, even if the skeleton passes."""

    @classmethod
    def of(cls, **fields: Any) -> "TestedChecks":
        return cls(matcher=_TestPasses(), **fields)

    @property
    def task(self) -> Task:
        return Task(self.id, "test", _MAX_NUMBERS)

    @cached_property
    def expected_sizes(self) -> list[int]:
        return [2 * count_numbers(Expected(*case.expected).notes) + 1000 for case in self.cases]

    @property
    def is_tied_to_its_check(self) -> bool:
        return True

    @property
    def gets_second_run(self) -> bool:
        return self.second_run and not (self.is_untouched or self.is_in_a_blank_handout)

    def for_program(self, program: Program) -> "TestedChecks":
        return replace(
            self, is_untouched=self.id in program.untouched, is_in_a_blank_handout=program.is_blank
        )

    def share(self, attempt: Attempt) -> float:
        if self.is_in_a_blank_handout:
            return 0
        passed = [case for case in attempt.returned if case not in attempt.wrong]
        is_whole = len(passed) == len(self.cases)
        if not self.points or (self.all_or_nothing and not is_whole):
            return float(is_whole)
        return min(1.0, math.fsum(self._earned(attempt, case) for case in passed) / self.points)

    def rounded(self, score: float) -> float:
        """Rounds to the nearest hundredth, as the old tools show it, but never up to full marks."""
        return round(score, 2) if round(score, 2) < self.points else super().rounded(score)

    def finding(self, attempt: Attempt, language: str, causes: Causes, final: bool) -> Finding:
        if final and self.is_in_a_blank_handout:
            return Finding("unattempted", say(language, "unattempted"))
        if not attempt.wrong:
            if final and not attempt.has_full_marks:
                return Finding("wrong", _say(language, "partly", points=attempt.score))
            public = "passed_public" if self.cases[0].arguments[0] else "all_hidden"
            return Finding("passed", _say(language, "passed" if final else public))
        case = attempt.wrong[0]
        seen, expected = attempt.observations[case], Expected(*self.cases[case].expected)
        is_skeleton = isinstance(seen, Raised) and seen.kind == "NotImplementedError"
        if not (final and attempt.score) and (self.is_untouched or is_skeleton):
            return Finding("unattempted", say(language, "unattempted"))
        if isinstance(seen, Returned):
            details = _fault(self.cases[case], seen.value, language) or ()
            finding = Finding("wrong", _say(language, "fails"), details=details)
        elif isinstance(seen, Raised):
            seen = replace(seen, frames=tuple(_as_written(frame, expected) for frame in seen.frames))
            finding = explain_trouble(seen, language, causes)
            if seen.frames and seen.frames[-1].place == FILE:
                finding = replace(finding, line="")  # The line is the test's, not the student's.
            if seen.kind == "AssertionError":
                finding = replace(finding, outcome="wrong", headline=_say(language, "fails"))
        else:
            finding = explain_trouble(seen, language, causes)
        finding = replace(finding, case=case)
        return finding.noting(expected.hint) if expected.hint else finding

    def public_part(self) -> "TestedChecks":
        return replace(self, cases=self.cases[: self.groups[0].stop], groups=self.groups[:1])

    def record(self) -> dict[str, Any]:
        names = "cases", "groups", "seconds", "all_or_nothing", "second_run"
        return {name: getattr(self, name) for name in names}

    @classmethod
    def from_record(cls, record: Mapping[str, Any], judges: Judges) -> "TestedChecks":
        return cls.of(
            cases=tuple(map(case_from, record["cases"])),
            groups=tuple(CaseGroup(*group) for group in record["groups"]),
            **{name: record[name] for name in ("id", "points", "seconds", "all_or_nothing", "second_run")},
        )

    def _earned(self, attempt: Attempt, case: int) -> float:
        expected, given = Expected(*self.cases[case].expected), Seen(*attempt.returned[case].value).last
        if not (expected.gives_points and type(given) is float and math.isfinite(given)):
            return expected.points
        # Ten times 0.1 adds up to a little less than 1.
        is_full = given >= expected.points or math.isclose(given, expected.points, rel_tol=1e-6)
        return expected.points if is_full else max(given, 0)


def _fault(case: Case, value: Any, language: str) -> tuple[Detail, ...] | None:
    """Gives None if the test passes. `value` is a worker's, so it may have any form."""
    expected = Expected(*case.expected)
    if type(value) is not tuple or len(value) != len(Seen._fields):
        return ()
    notes, shown, _ = value
    if type(notes) is not list or type(shown) is not str or len(notes) != len(expected.notes):
        return ()
    for note, (number, wanted) in zip(notes, expected.notes):
        if type(note) is not tuple or len(note) != 3 or type(note[1]) is not list:
            return ()
        text, formula = expected.comparisons[number]
        if not holds(formula, note[1], wanted):
            # The limit in an inequality must not be shown as the expected value.
            is_right_value = len(note[1]) == 1 and (
                "-" in formula or not re.search("[<>]|!=|not | in ", formula)
            )
            details = [Detail(_say(language, "test"), text[:_MAX_SHOWN])]
            if is_right_value and wanted:
                details.append(Detail(say(language, "expected"), value_text(wanted[0])))
            return (*details, Detail(say(language, "yours"), ", ".join(map(value_text, note[1][:3]))))
    if expected.shows is not None and not same_output(shown, expected.shows):
        return (
            Detail(_say(language, "test"), case.arguments[0][-_MAX_SHOWN:]),
            Detail(say(language, "expected"), expected.shows[:_MAX_SHOWN]),
            Detail(say(language, "yours"), "\n".join(map(printable, shown[:_MAX_SHOWN].split("\n")))),
        )
    return None


def _as_written(frame: CodeLine, expected: Expected) -> CodeLine:
    noted = re.match(rf"{NOTE}\((\d{{1,6}}),", frame.code) if frame.place == FILE else None
    text = expected.comparisons.get(int(noted[1]), ("",))[0] if noted else ""
    return frame._replace(code=text.split("\n")[0]) if text else frame

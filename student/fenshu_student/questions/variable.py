"""A variable of any value, or an object that the author's `use` puts to work.

It has one right value, so its public case tests only its form, and the handout holds nothing more.
For practice, an author may make the public case test the value itself.
"""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.case import PUBLIC, Case, CaseGroup, case_from
from fenshu_student.cases.checks import Attempt, Causes, Judges
from fenshu_student.cases.finding import Detail, Finding
from fenshu_student.cases.matchers import Close, Judged, Matcher, Objection
from fenshu_student.cases.observation import Returned
from fenshu_student.cases.task import Task
from fenshu_student.cases.traces import digest
from fenshu_student.feedback.explain import explain
from fenshu_student.feedback.phrases import say
from fenshu_student.feedback.trouble import explain_trouble
from fenshu_student.questions.variable_form import Form, form_of
from fenshu_student.values.code import Code
from fenshu_student.values.show import value_text
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.walk import count_numbers, laid_out

MAX_NUMBERS = 4_000_000
_FORM, _VALUE = 0, 1
_GROUPS = CaseGroup(PUBLIC, "", 0, 0, 1), CaseGroup("answer", "", 1, 1, 2)
_STORED_AS_THEY_ARE = ("seconds", "is_object", "is_ordered", "judge")


@dataclass(frozen=True)
class _FormThenValue:
    value: Matcher

    @property
    def has_one_right_value(self) -> bool:
        return self.value.has_one_right_value

    def objection(self, case: Case, value: Any) -> Objection | None:
        if not case.is_form:
            return self.value.objection(case, value)
        return None if Form(*case.expected).fits(value) else "form"


@dataclass(frozen=True, kw_only=True)
class VariableChecks(CallChecks):
    KIND = "variable"

    is_object: bool
    is_ordered: bool
    judge: Code | None
    """The judge stays in the bundle, so it may know secrets."""

    @classmethod
    def of(cls, cases: tuple[Case, ...], tolerance: Tolerance, **fields: Any) -> "VariableChecks":
        judge = fields["judge"]
        value = Judged(laid_out([judge])[0]) if judge else Close(tolerance, fields["is_ordered"])
        groups, matcher = _GROUPS[: len(cases)], _FormThenValue(value)
        return cls(
            cases=cases, groups=groups, matcher=matcher, tolerance=tolerance, parameters=("",), **fields
        )

    @property
    def is_practice(self) -> bool:
        """Says whether the public case holds the right value."""
        return not self.cases[_FORM].is_form

    @property
    def has_few_values(self) -> bool:
        return any(isinstance(case.expected, bool | np.bool_) for case in self.cases[_VALUE:])

    @property
    def right_value(self) -> Any:
        return None if self.is_object or self.judge or self.picture_task else self.cases[_VALUE].expected

    @property
    def is_set_by_its_cell(self) -> bool:
        return True

    @property
    def task(self) -> Task:
        return Task(self.id, "object" if self.is_object else "variable", MAX_NUMBERS)

    @property
    def picture_task(self) -> Task | None:
        expected = self.cases[_FORM].expected
        form = form_of(expected) if self.is_practice else Form(*expected)
        is_figure = form.key == "a_figure" and not self.is_object
        return self.task._replace(wants_picture=True) if is_figure else None

    @cached_property
    def expected_sizes(self) -> list[int]:
        size = count_numbers(self.cases[_VALUE].expected) if self.cases[_VALUE:] else MAX_NUMBERS
        return [size] * len(self.cases)

    def call_text(self, case: int) -> str:
        return super().call_text(case) if self.is_object else self.id

    def finding(self, attempt: Attempt, language: str, causes: Causes, final: bool) -> Finding:
        seen = attempt.observations[_FORM]
        if (final and attempt.share) or (self.is_practice and not attempt.wrong):
            return Finding("passed", say(language, "right"))
        if not isinstance(seen, Returned):
            return explain_trouble(seen, language, causes)
        if self.is_practice and not final:
            return self._practice_finding(attempt, language, causes)
        if not self.is_practice and (_FORM in attempt.wrong or not final):
            verdict = Form(*self.cases[_FORM].expected).verdict(self.id, seen.value, self.is_object, language)
            if _FORM not in attempt.wrong:
                return Finding("passed", verdict)
            call = (Detail(say(language, "call"), self.call_text(_FORM)),) if self.is_object else ()
            return Finding("wrong", verdict, details=call)
        return self._explained(attempt, _VALUE, language, causes)

    def state(self, finding: Finding) -> str:
        if self.is_practice and finding.outcome in ("passed", "wrong"):
            return "passed" if finding.outcome == "passed" else "failed"
        return super().state(finding)

    def _practice_finding(self, attempt: Attempt, language: str, causes: Causes) -> Finding:
        """Says what is wrong, but does not show the right value, which the student is still to find."""
        value, expected = attempt.returned[_FORM].value, self.cases[_FORM].expected
        form = form_of(expected)._replace(shape=getattr(expected, "shape", ()))
        if not form.fits(value):
            return Finding("wrong", form.verdict(self.id, value, self.is_object, language))
        finding = self._explained(attempt, _FORM, language, causes)
        return replace(finding, details=(Detail(say(language, "yours"), value_text(value)),), notes=())

    def _explained(self, attempt: Attempt, case: int, language: str, causes: Causes) -> Finding:
        alone = replace(attempt, observations={case: attempt.observations[case]}, wrong=(case,))
        finding = explain(self, alone, language, causes)
        if finding.outcome == "wrong" and not finding.mistake:
            finding = replace(finding, headline=say(language, "not_right"))
        return finding if self.is_object else replace(finding, details=finding.details[1:])

    def reading(self, attempt: Attempt) -> str:
        seen = attempt.observations.get(_FORM)
        is_short = isinstance(seen, Returned) and not self.is_object and count_numbers(seen.value) <= 12
        return value_text(seen.value) if is_short and not attempt.wrong else ""  # type: ignore[union-attr]

    def behaviour(self, attempt: Attempt) -> str:
        return digest(
            self.trace(_VALUE, seen) for case, seen in attempt.observations.items() if case == _VALUE
        )

    def public_part(self) -> "VariableChecks":
        public = replace(self, cases=self.cases[:1], groups=self.groups[:1], judge=None, packed_mistakes=b"")
        return public.with_mistakes(self.mistakes) if self.is_practice else public

    def record(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("cases", *_STORED_AS_THEY_ARE)} | {
            "tolerance": astuple(self.tolerance),
            "mistakes": np.frombuffer(self.packed_mistakes, np.uint8),
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any], judges: Judges) -> "VariableChecks":
        fields = {name: record[name] for name in ("id", "points", *_STORED_AS_THEY_ARE)}
        cases, tolerance = tuple(map(case_from, record["cases"])), Tolerance(*record["tolerance"])
        return cls.of(cases, tolerance, packed_mistakes=record["mistakes"].tobytes(), **fields)

"""A variable of any value, or an object that the author's `use` puts to work.

It has one right value, so its public case tests only its form, and the handout holds nothing more.
"""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.case import PUBLIC, Case, CaseGroup, case_from
from fenshu_student.cases.checks import Attempt, Causes, Judges
from fenshu_student.cases.finding import Finding
from fenshu_student.cases.matchers import Close, Judged, Matcher, Objection
from fenshu_student.cases.observation import Returned
from fenshu_student.cases.task import Task
from fenshu_student.cases.traces import digest
from fenshu_student.feedback.explain import described, explain
from fenshu_student.feedback.phrases import say
from fenshu_student.feedback.trouble import explain_trouble
from fenshu_student.values.code import Code
from fenshu_student.values.compare import comparable
from fenshu_student.values.numbers import stacked
from fenshu_student.values.show import value_text
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.types import type_of
from fenshu_student.values.walk import count_numbers, laid_out

MAX_NUMBERS = 4_000_000
ANYTHING = ("anything", 0)
_FORM, _VALUE = 0, 1
_GROUPS = CaseGroup(PUBLIC, "", 0, 0, 1), CaseGroup("answer", "", 1, 1, 2)
_SEQUENCES = ("a_list", "an_array_of")

Form = tuple[str, int]
"""The key of the phrase that names a value's type, and its number of axes."""


def form_of(value: Any) -> Form:
    """Gives a value's form without its length, which may be part of the answer."""
    key, fields = type_of(value).described(value)
    if key == "an_array":
        return ("an_array_of", len(fields["shape"])) if len(fields["shape"]) > 1 else ("a_list", 0)
    return {"a_sequence": "a_list", "a_dict": "any_dict", "as_is": "anything"}.get(key, key), 0


@dataclass(frozen=True)
class _FormThenValue:
    value: Matcher

    @property
    def has_one_right_value(self) -> bool:
        return self.value.has_one_right_value

    def objection(self, case: Case, value: Any) -> Objection | None:
        if not case.is_form:
            return self.value.objection(case, value)
        # Whatever could be right must pass, such as a nested list for an array.
        plain = type_of(value).plain(value)
        forms = {form_of(reading) for reading in (value, plain, stacked(comparable(plain)))}
        is_sequence = case.expected[0] == "a_list" and any(key in _SEQUENCES for key, _ in forms)
        return None if case.expected in (ANYTHING, *forms) or is_sequence else "form"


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
        is_figure = self.cases[_FORM].expected[0] == "a_figure" and not self.is_object
        return self.task._replace(wants_picture=True) if is_figure else None

    @cached_property
    def expected_sizes(self) -> list[int]:
        size = count_numbers(self.cases[_VALUE].expected) if self.cases[_VALUE:] else MAX_NUMBERS
        return [size] * len(self.cases)

    def call_text(self, case: int) -> str:
        return super().call_text(case) if self.is_object else self.id

    def finding(self, attempt: Attempt, language: str, causes: Causes, final: bool) -> Finding:
        seen, (key, axes) = attempt.observations[_FORM], self.cases[_FORM].expected
        if final and attempt.share:
            return Finding("passed", say(language, "right"))
        if not isinstance(seen, Returned):
            return explain_trouble(seen, language, causes)
        if _FORM in attempt.wrong:
            want, got = say(language, key, axes=axes), described(seen.value, language)
            return Finding("wrong", say(language, "other_form", want=want, got=got))
        if not final:
            if (key, axes) == ANYTHING:
                return Finding("passed", say(language, "is_there"))
            return Finding("passed", say(language, "has_form", form=say(language, key, axes=axes)))
        finding = explain(
            self, replace(attempt, observations={_VALUE: attempt.observations[_VALUE]}), language, causes
        )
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
        return replace(self, cases=self.cases[:1], groups=self.groups[:1], judge=None, packed_mistakes=b"")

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


_STORED_AS_THEY_ARE = ("seconds", "is_object", "is_ordered", "judge")

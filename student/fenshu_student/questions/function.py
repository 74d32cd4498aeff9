"""A function or a class to write. Each case calls it, or hands it to the author's `use`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.case import CaseGroup, case_from
from fenshu_student.cases.checks import Attempt, Awaited, BrokenRule, Causes, Judges
from fenshu_student.cases.finding import Finding
from fenshu_student.cases.matchers import Close, Judged, Matcher
from fenshu_student.cases.observation import Returned
from fenshu_student.cases.task import Task
from fenshu_student.cases.traces import Trace, digest
from fenshu_student.feedback.explain import explain
from fenshu_student.feedback.parts import part_attempts, parts_of
from fenshu_student.feedback.phrases import say
from fenshu_student.language import in_backticks
from fenshu_student.questions.fair_share import bounded
from fenshu_student.questions.rules import Rules
from fenshu_student.values import codec
from fenshu_student.values.compare import difference
from fenshu_student.values.tolerance import Tolerance

_Self = TypeVar("_Self", bound="FunctionChecks")


@dataclass(frozen=True, kw_only=True)
class FunctionChecks(CallChecks):
    KIND: ClassVar[str] = "function"
    is_slow: ClassVar[bool] = False
    """Whether one case takes as long as a hundred plain ones, as a figure or thousands of draws do."""

    forbidden: tuple[str, ...] = ()
    rules: Rules = Rules()
    in_place: tuple[int, ...] = ()
    is_ordered: bool = True
    parts: Mapping[str, float] = field(default_factory=dict)
    """The weight of each part of the result, which earns its share by itself."""

    @cached_property
    def task(self) -> Task:
        # The limit is a power of two, which tells a worker next to nothing about the expected values.
        max_numbers = 1 << max(16, (2 * max(self.expected_sizes, default=0)).bit_length())
        task = Task(self.id, self.KIND, max_numbers, self.forbidden, self.rules.must_call, self.in_place)
        return task._replace(is_ordered=self.is_ordered)

    @cached_property
    def awaited(self) -> list[Awaited]:
        return [
            Awaited(size, codec.dumps(case.expected), Returned(case.expected))
            for case, size in zip(self.cases, self.expected_sizes)
        ]

    @property
    def is_called(self) -> bool:
        return True

    @property
    def cases_for_line_search(self) -> Sequence[int]:
        return self.small_cases if self.parameters and not self.is_slow else ()

    def broken_rules(self, attempt: Attempt) -> list[BrokenRule]:
        return self.rules.broken_by(attempt, self.parameters)

    def share(self, attempt: Attempt) -> float:
        return self._earned(attempt) * math.prod(rule.kept for rule in attempt.broken_rules)

    def _earned(self, attempt: Attempt) -> float:
        """Gives what the results earn, before any rule is charged."""
        parts = [(weight, self._of_part(attempt, name)) for name, weight in self.parts.items()]
        parts = parts or [(1, attempt)]
        earned = math.fsum(weight * bounded(CallChecks.share(self, part), part) for weight, part in parts)
        return earned / sum(weight for weight, _ in parts)

    def finding(self, attempt: Attempt, language: str, causes: Causes, final: bool) -> Finding:
        if attempt.is_right:
            return Finding("passed", say(language, "passed" if final else "passed_public"))
        finding = explain(self, attempt, language, causes)
        notes = *self._right_parts(attempt, language), *self.notes_on_marks(attempt, language, final)
        return replace(finding, notes=(*finding.notes, *notes))

    def _right_parts(self, attempt: Attempt, language: str) -> list[str]:
        """Says which parts are right. Parts that earn marks are told in the notes on those."""
        attempts = part_attempts(attempt) if attempt.wrong and not self.parts else []
        wrong = {part.outermost for part, own in attempts if own.wrong}
        right = list(dict.fromkeys(part.outermost for part, _ in attempts if part.outermost not in wrong))
        if not wrong or not right or len(attempts) < len(parts_of(self)):
            return []
        return [say(language, "right_parts", names=in_backticks(right, language))]

    def notes_on_marks(self, attempt: Attempt, language: str, final: bool) -> list[str]:
        notes = []
        right_parts = [name for name in self.parts if not self._of_part(attempt, name).wrong]
        if attempt.wrong and right_parts:
            notes.append(say(language, "right_parts", names=in_backticks(right_parts, language)))
        earned, by_groups = self._earned(attempt), CallChecks.share(self, attempt)
        if final and not math.isclose(earned, by_groups):
            bound = "mostly_right" if earned > by_groups else "mostly_wrong"
            notes.append(say(language, "marked_by_parts" if self.parts else bound, share=f"{earned:.0%}"))
        for rule in attempt.broken_rules:
            names = in_backticks(rule.names, language)
            notes.append(say(language, f"{rule.id}_costs", share=f"{1 - rule.kept:.0%}", names=names))
        return notes

    def behaviour(self, attempt: Attempt) -> str:
        traces = [self.trace(case, attempt.observations[case]) for case in attempt.wrong]
        return digest([Trace(str(list(attempt.wrong)), []), *traces]) if traces else ""

    def public_part(self: _Self) -> _Self:
        public = self.groups[0]
        mistakes = [
            mistake._replace(wrong={i: trace for i, trace in mistake.wrong.items() if i < public.stop})
            for mistake in self.mistakes
        ]
        shown = [mistake for mistake in mistakes if mistake.wrong or mistake.rules]
        return replace(self, cases=self.cases[: public.stop], groups=(public,)).with_mistakes(shown)

    def record(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("cases", "groups", "rules", *_STORED_AS_THEY_ARE)} | {
            "tolerance": astuple(self.tolerance),
            "judge": self.matcher.judge.__name__ if isinstance(self.matcher, Judged) else "",
            "mistakes": np.frombuffer(self.packed_mistakes, np.uint8),
        }

    @classmethod
    def from_record(cls: type[_Self], record: Mapping[str, Any], judges: Judges) -> _Self:
        return cls(
            id=record["id"],
            points=record["points"],
            cases=tuple(map(case_from, record["cases"])),
            groups=tuple(CaseGroup(*group) for group in record["groups"]),
            matcher=cls.matcher_of(record, judges),
            tolerance=Tolerance(*record["tolerance"]),
            packed_mistakes=record["mistakes"].tobytes(),
            rules=Rules(*record["rules"]),
            **{name: record[name] for name in _STORED_AS_THEY_ARE},
        )

    @classmethod
    def matcher_of(cls, record: Mapping[str, Any], judges: Judges) -> Matcher:
        if record["judge"]:
            return Judged(judges(record["judge"]))
        return Close(Tolerance(*record["tolerance"]), record["is_ordered"])

    def _of_part(self, attempt: Attempt, name: str) -> Attempt:
        """Gives the attempt, as if only this part had been asked for."""
        returned = attempt.returned

        def is_right(case: int) -> bool:
            want, got = self.cases[case].expected, returned[case].value if case in returned else None
            key = name if isinstance(want, dict) else list(self.parts).index(name)
            is_alike = (
                isinstance(got, dict) and key in got if isinstance(want, dict) else _is_as_long(got, want)
            )
            return is_alike and difference(got[key], want[key], self.tolerance) is None  # type: ignore[index]

        return replace(attempt, wrong=tuple(case for case in attempt.wrong if not is_right(case)))


_STORED_AS_THEY_ARE = ("parameters", "seconds", "forbidden", "in_place", "is_ordered", "parts", "slips")


def _is_as_long(got: Any, want: Any) -> bool:
    has_length = isinstance(got, list | tuple) or (isinstance(got, np.ndarray) and got.ndim > 0)
    return has_length and want is not None and len(got) == len(want)

"""A function or a class to write. Each case calls it, or hands it to the author's `use`."""

import math
from collections.abc import Mapping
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
from fenshu_student.cases.stand_in import MethodKind, StandIn
from fenshu_student.cases.task import Task
from fenshu_student.cases.traces import Trace, digest
from fenshu_student.feedback.explain import explain
from fenshu_student.feedback.phrases import say
from fenshu_student.language import in_backticks
from fenshu_student.questions.fair_share import bounded
from fenshu_student.questions.rules import Rules
from fenshu_student.values import codec
from fenshu_student.values.compare import difference
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.walk import everything_in

_Self = TypeVar("_Self", bound="FunctionChecks")
# The methods of these depend on nothing else, as those of a table or of the author's code may.
_PLAIN = {np.ndarray, int, float, complex, bool, str, type(None), list, tuple, dict, set, frozenset}


@dataclass(frozen=True, kw_only=True)
class FunctionChecks(CallChecks):
    KIND: ClassVar[str] = "function"
    IS_SLOW: ClassVar[bool] = False
    """Whether one case takes as long as a hundred plain ones, as a figure or thousands of draws do."""

    forbidden: tuple[str, ...] = ()
    rules: Rules = Rules()
    in_place: tuple[int, ...] = ()
    is_ordered: bool = True
    parts: Mapping[str, float] = field(default_factory=dict)
    """The weight of each part of the result, which earns its share by itself."""
    stand_in_arity: int = 0
    """The number of the reference's parameters, or 0 if it is a class."""
    stand_in_methods: Mapping[str, MethodKind] = field(default_factory=dict)
    """The methods of a class. An older bundle lists none, and its reference never stands in."""
    is_bounded: bool = True
    """Whether marks are held to how much works. An older bundle keeps the plain sum of its groups."""

    @cached_property
    def task(self) -> Task:
        # A power of two, which tells a worker next to nothing about the expected values.
        max_numbers = 1 << max(16, (2 * max(self.expected_sizes, default=0)).bit_length())
        return Task(
            self.id,
            self.KIND,
            max_numbers,
            self.forbidden,
            self.rules.must_call,
            self.in_place,
            is_ordered=self.is_ordered,
        )

    @cached_property
    def awaited(self) -> list[Awaited]:
        return [
            Awaited(size, codec.dumps(case.expected), Returned(case.expected))
            for case, size in zip(self.cases, self.expected_sizes)
        ]

    @property
    def stand_in(self) -> StandIn | None:
        may_stand_in = self.stand_in_arity or self.stand_in_methods
        return StandIn(self.stand_in_arity, self.stand_in_methods) if may_stand_in else None

    @cached_property
    def runs_only_the_answer(self) -> bool:
        given = [part for case in self.cases for part in (case.use, *case.arguments)]
        return self.KIND == FunctionChecks.KIND and set(map(type, everything_in(given))) <= _PLAIN

    def broken_rules(self, attempt: Attempt) -> list[BrokenRule]:
        return self.rules.broken_by(attempt, self.parameters)

    def share(self, attempt: Attempt) -> float:
        return self._earned(attempt, self.is_bounded) * math.prod(rule.kept for rule in attempt.broken_rules)

    def _earned(self, attempt: Attempt, is_bounded: bool) -> float:
        weighted = [(weight, self._of_part(attempt, name)) for name, weight in self.parts.items()] or [
            (1, attempt)
        ]
        shares = ((weight, super(FunctionChecks, self).share(each), each) for weight, each in weighted)
        earned = math.fsum(
            weight * (bounded(share, each) if is_bounded else share) for weight, share, each in shares
        )
        return earned / sum(weight for weight, _ in weighted)

    def finding(self, attempt: Attempt, language: str, causes: Causes, final: bool) -> Finding:
        if attempt.is_right:
            return Finding("passed", say(language, "passed" if final else "passed_public"))
        finding = explain(self, attempt, language, causes)
        if attempt.wrong and (
            right := [name for name in self.parts if not self._of_part(attempt, name).wrong]
        ):
            finding = finding.noting(say(language, "right_parts", names=in_backticks(right, language)))
        earned, by_groups = self._earned(attempt, self.is_bounded), self._earned(attempt, False)
        if final and earned != by_groups and not self.parts:
            finding = finding.noting(
                say(language, "mostly_right" if earned > by_groups else "mostly_wrong", share=f"{earned:.0%}")
            )
        for rule in attempt.broken_rules:
            finding = finding.noting(
                say(
                    language,
                    f"{rule.id}_costs",
                    share=f"{1 - rule.kept:.0%}",
                    names=in_backticks(rule.names, language),
                )
            )
        return finding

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
            "stand_in_methods": dict(self.stand_in_methods),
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
            stand_in_methods=record.get("stand_in_methods", {}),
            **{name: record[name] for name in _STORED_AS_THEY_ARE},
        )

    @classmethod
    def matcher_of(cls, record: Mapping[str, Any], judges: Judges) -> Matcher:
        return (
            Judged(judges(record["judge"]))
            if record["judge"]
            else Close(Tolerance(*record["tolerance"]), record["is_ordered"])
        )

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


_STORED_AS_THEY_ARE = (
    "parameters",
    "seconds",
    "forbidden",
    "in_place",
    "is_ordered",
    "parts",
    "stand_in_arity",
    "is_bounded",
    "slips",
)


def _is_as_long(got: Any, want: Any) -> bool:
    has_length = isinstance(got, list | tuple) or (isinstance(got, np.ndarray) and got.ndim > 0)
    return has_length and want is not None and len(got) == len(want)

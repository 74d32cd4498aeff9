"""A function to write. Each case calls it."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.case import Case, Fact, Group
from fenshu_student.cases.checks import Attempt, Causes, Judges
from fenshu_student.cases.finding import Finding
from fenshu_student.cases.matchers import Close, Judged
from fenshu_student.cases.task import Task
from fenshu_student.cases.traces import Trace, digest
from fenshu_student.feedback.explain import explain
from fenshu_student.feedback.phrases import say
from fenshu_student.values.tolerance import Tolerance

KEPT_IF_ARGUMENT_CHANGED = 0.8


@dataclass(frozen=True, kw_only=True)
class FunctionChecks(CallChecks):
    KIND = "function"

    forbidden: tuple[str, ...] = ()

    @cached_property
    def task(self) -> Task:
        # A power of two, which tells a worker next to nothing about the expected values.
        most_numbers = 1 << max(16, (2 * max(self.expected_sizes, default=0)).bit_length())
        return Task(self.id, "function", most_numbers, self.forbidden)

    @property
    def arity(self) -> int:
        return len(self.parameters)

    def share(self, attempt: Attempt) -> float:
        return super().share(attempt) * (KEPT_IF_ARGUMENT_CHANGED if attempt.changed else 1)

    def finding(self, attempt: Attempt, language: str, causes: Causes, final: bool) -> Finding:
        if attempt.is_right:
            return Finding("passed", say(language, "passed" if final else "passed_public"))
        finding = explain(self, attempt, language, causes)
        if attempt.changed:
            return finding.noting(say(language, "changed_costs", share=f"{1 - KEPT_IF_ARGUMENT_CHANGED:.0%}"))
        return finding

    def behaviour(self, attempt: Attempt) -> str:
        traces = [self.trace(case, attempt.observations[case]) for case in attempt.wrong]
        return digest([Trace(str(list(attempt.wrong)), []), *traces]) if traces else ""

    def public_part(self) -> "FunctionChecks":
        public = self.groups[0]
        mistakes = [
            mistake._replace(wrong={i: trace for i, trace in mistake.wrong.items() if i < public.stop})
            for mistake in self.mistakes
        ]
        shown = [mistake for mistake in mistakes if mistake.wrong or mistake.changed]
        return replace(self, cases=self.cases[: public.stop], groups=(public,)).with_mistakes(shown)

    def record(self) -> dict[str, Any]:
        return {
            name: getattr(self, name) for name in ("parameters", "cases", "groups", "seconds", "forbidden")
        } | {
            "tolerance": astuple(self.tolerance),
            "judge": self.matcher.judge.__name__ if isinstance(self.matcher, Judged) else "",
            "mistakes": np.frombuffer(self.packed_mistakes, np.uint8),
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any], judges: Judges) -> "FunctionChecks":
        tolerance = Tolerance(*record["tolerance"])
        return cls(
            id=record["id"],
            points=record["points"],
            cases=tuple(
                Case(arguments, expected, layout, fact and Fact(*fact))
                for arguments, expected, layout, fact in record["cases"]
            ),
            groups=tuple(Group(*group) for group in record["groups"]),
            seconds=record["seconds"],
            matcher=Judged(judges(record["judge"])) if record["judge"] else Close(tolerance),
            parameters=record["parameters"],
            tolerance=tolerance,
            packed_mistakes=record["mistakes"].tobytes(),
            forbidden=record["forbidden"],
        )

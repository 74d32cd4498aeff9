"""The checks of an answer that is called: what the diagnoses work from."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, TypeVar

from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.corners import Corner, corners_of
from fenshu_student.cases.observation import Observation
from fenshu_student.cases.traces import Trace, digest, disguised, trace_of
from fenshu_student.language import Phrasebook, Text, in_a_row
from fenshu_student.values import codec
from fenshu_student.values.compare import rounded, side_by_side
from fenshu_student.values.mismatches import Mismatch, first_mismatch
from fenshu_student.values.show import call_text, value_text
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.value_type import Difference
from fenshu_student.values.walk import count_numbers

MAX_NUMBERS_IF_SMALL = 300
_Self = TypeVar("_Self", bound="CallChecks")
_say = Phrasebook(
    expected_after="Expected {names} after the call:", yours_after="Your {names} after the call:"
)


class KnownMistake(NamedTuple):
    id: str
    hint: Text
    wrong: Mapping[int, Trace]
    """What it did on each case that it fails."""
    rules: tuple[Any, ...] = ()
    """The rules that it breaks: see `rules_broken_by`."""


@dataclass(frozen=True, kw_only=True)
class CallChecks(Checks):
    parameters: tuple[str, ...]
    tolerance: Tolerance
    packed_mistakes: bytes = b""
    """Unpacked only when an answer is wrong."""
    slips: Mapping[str, str] = field(default_factory=dict)
    """The kinds of the usual slips in the reference, by their `signature`."""

    @cached_property
    def corners(self) -> list[set[Corner]]:
        return [corners_of(case, self.parameters) for case in self.cases]

    @cached_property
    def small_cases(self) -> list[int]:
        return [
            at for at, case in enumerate(self.cases) if count_numbers(case.arguments) <= MAX_NUMBERS_IF_SMALL
        ]

    def signature(self, attempt: Attempt) -> str:
        """Digests an answer's results on the small public cases, unless they are too few to tell it by."""
        public = [case for case in self.small_cases if case < self.groups[0].stop]
        wrong = {at: case for at, case in enumerate(public) if case in attempt.wrong}
        traces = [self.trace(case, attempt.observations[case]) for case in wrong.values()]
        is_telling = (
            sum(not (trace.raised or trace.overflowed) and any(trace.numbers) for trace in traces) >= 2
        )
        blanked = (Trace("", []) if trace.raised else trace for trace in traces)
        return digest([Trace(str([*wrong]), []), *blanked]) if is_telling else ""

    @cached_property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        return tuple(
            KnownMistake(name, hint, {case: Trace(*trace) for case, trace in wrong.items()}, rules)
            for name, hint, wrong, rules in (unpack(self.packed_mistakes) if self.packed_mistakes else ())
        )

    def with_mistakes(self: _Self, mistakes: Sequence[KnownMistake]) -> _Self:
        return replace(self, packed_mistakes=pack(mistakes))

    def call_text(self, case: int) -> str:
        shown = self.cases[case]
        # The `use` of a method takes its class.
        return call_text(self.id.partition(".")[0], shown.arguments, shown.layout, shown.use)

    def details(self, case: int, value: Any) -> list[tuple[str, str]]:
        """Lists what feedback shows of a wrong value: the key of each label, and its text."""
        yours = value_text(value)
        if not self.matcher.has_one_right_value:
            return [("yours", yours)]
        expected = value_text(self.cases[case].expected)
        if mismatch := self._large_mismatch(case, value):
            expected += f"\n{mismatch.excerpt(mismatch.want)}"
            yours += f"\n{mismatch.excerpt(mismatch.got)}"
        return [("expected", expected), ("yours", yours)]

    def label_in_place(self, key: str, language: str) -> str:
        """Labels a detail that shows an argument after the call. It is empty for what a call returns."""
        names = [self.parameters[position] for position in self.task.in_place]
        if not names or key not in ("expected", "yours"):
            return ""
        return _say(language, f"{key}_after", names=in_a_row(names, language))

    def notes_on_large(self, case: int, value: Any, language: str) -> tuple[str, ...]:
        """Says which rows or columns of a large array differ, and how."""
        mismatch = self._large_mismatch(case, value)
        return (mismatch.description(language),) if mismatch else ()

    def _large_mismatch(self, case: int, value: Any) -> Mismatch | None:
        if not self.matcher.has_one_right_value:
            return None
        found = self.matcher.objection(self.cases[case], value)
        # Where any order will do, the objection is of another kind, and positions mean nothing.
        if isinstance(found, Difference) and found.kind == "value":
            return first_mismatch(value, self.cases[case].expected, self.tolerance)
        return None

    def objection_text(self, case: int, value: Any, language: str) -> str:
        """A kind of question that words its own objections does so here."""
        return ""

    def as_floats(self, case: int, value: Any) -> tuple[Any, Any]:
        """Gives a result and the expected one, arranged alike."""
        got, want = side_by_side(value, self.cases[case].expected)
        return rounded(got), rounded(want)

    def trace(self, case: int, observation: Observation) -> Trace:
        trace = trace_of(observation, self.cases[case].expected)
        # With no arguments, a wrong value is nearly the right one, and the handout must not hold it.
        return trace if self.parameters or trace.raised else disguised(trace)


def rules_broken_by(attempt: Attempt) -> tuple[Any, ...]:
    """Gives the positions of the arguments that it may not change and does, and the ids of the other rules."""
    rules = attempt.broken_rules
    changing = (
        attempt.returned[case] for rule in rules if rule.id == "changed_argument" for case in rule.cases
    )
    positions = sorted({position for seen in changing for position in seen.changed})
    return (*positions, *(rule.id for rule in rules if rule.id != "changed_argument"))


def pack(value: Any) -> bytes:
    return zlib.compress(codec.dumps(value), 1)


def unpack(data: bytes) -> Any:
    return codec.loads(zlib.decompress(data), max_header_bytes=inf)

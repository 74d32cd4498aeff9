"""The checks of an answer that is called: what the diagnoses work from."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, TypeVar

from fenshu_student.cases.checks import Checks
from fenshu_student.cases.observation import Observation
from fenshu_student.cases.traces import Trace, disguised, trace_of
from fenshu_student.language import Text
from fenshu_student.values import codec
from fenshu_student.values.compare import rounded, side_by_side
from fenshu_student.values.show import call_text
from fenshu_student.values.tolerance import Tolerance

_Self = TypeVar("_Self", bound="CallChecks")


class KnownMistake(NamedTuple):
    id: str
    hint: Text
    wrong: Mapping[int, Trace]
    """What it did on each case that it fails."""
    changed: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class CallChecks(Checks):
    parameters: tuple[str, ...]
    tolerance: Tolerance
    packed_mistakes: bytes = b""
    """Unpacked only when an answer is wrong."""

    @cached_property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        return tuple(
            KnownMistake(name, hint, {case: Trace(*trace) for case, trace in wrong.items()}, changed)
            for name, hint, wrong, changed in (unpack(self.packed_mistakes) if self.packed_mistakes else ())
        )

    def with_mistakes(self: _Self, mistakes: Sequence[KnownMistake]) -> _Self:
        return replace(self, packed_mistakes=pack(mistakes))

    def call_text(self, case: int) -> str:
        return call_text(self.id, self.cases[case].arguments, self.cases[case].layout)

    def as_floats(self, case: int, value: Any) -> tuple[Any, Any]:
        """A result and the expected one, arranged alike."""
        got, want = side_by_side(value, self.cases[case].expected)
        return rounded(got), rounded(want)

    def trace(self, case: int, observation: Observation) -> Trace:
        trace = trace_of(observation, self.cases[case].expected)
        # With no arguments, a wrong value is nearly the right one, and the handout must not hold it.
        return trace if self.parameters or trace.raised else disguised(trace)


def pack(value: Any) -> bytes:
    return zlib.compress(codec.dumps(value), 1)


def unpack(data: bytes) -> Any:
    return codec.loads(zlib.decompress(data), most_header_bytes=inf)

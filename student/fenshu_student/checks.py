"""A question's checks as stored: all groups in the bundle, only the public one in the handout."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cache, cached_property
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fenshu_student import codec
from fenshu_student.calling import Answer, Raised
from fenshu_student.compare import Difference, Tolerance, arranged_like, difference, flattened, plain
from fenshu_student.language import Text
from fenshu_student.short_answers import Form
from fenshu_student.traces import Trace, disguised, trace_of_error, trace_of_value

FORMAT = 1
PUBLIC = "public"

Judge = Callable[..., Text | None]
"""Takes an answer and the case's arguments, and says what is wrong with the answer, if anything."""


class Fact(NamedTuple):
    """What a case shows. `says` may hold `{got}`; `value` is right to `decimals` places."""

    says: Text
    value: Any = None
    decimals: int = 0


class Case(NamedTuple):
    arguments: tuple[Any, ...]
    expected: Any
    """Under a judge, only its shape: zeros stand in for the numbers."""
    layout: str = "C"
    """See `calling.laid_out`."""
    fact: Fact | None = None


class Group(NamedTuple):
    id: str
    title: Text
    weight: float
    start: int
    stop: int

    @property
    def cases(self) -> range:
        return range(self.start, self.stop)


class KnownMistake(NamedTuple):
    id: str
    hint: Text
    wrong: Mapping[int, Trace]
    """What it did on each case that it fails."""
    changed: tuple[int, ...] = ()


@dataclass(frozen=True)
class ShortAnswerChecks:
    id: str
    points: float
    form: Form
    right: Any = None
    """None in the handout."""


@dataclass(frozen=True)
class FunctionChecks:
    id: str
    points: float
    parameters: tuple[str, ...]
    cases: tuple[Case, ...]
    groups: tuple[Group, ...]
    """The public group comes first."""
    tolerance: Tolerance
    seconds: float
    forbidden: tuple[str, ...] = ()
    judge: Judge | None = None
    packed_mistakes: bytes = b""
    """Unpacked only when an answer is wrong."""

    @cached_property
    def mistakes(self) -> tuple[KnownMistake, ...]:
        rows = _unpack(self.packed_mistakes) if self.packed_mistakes else []
        return tuple(
            KnownMistake(name, hint, {case: Trace(*trace) for case, trace in wrong.items()}, changed)
            for name, hint, wrong, changed in rows
        )

    def knowing(self, mistakes: Sequence[KnownMistake]) -> "FunctionChecks":
        return replace(self, packed_mistakes=_pack(mistakes))

    def public_part(self) -> "FunctionChecks":
        public = self.groups[0]
        mistakes = [
            mistake._replace(wrong={i: trace for i, trace in mistake.wrong.items() if i < public.stop})
            for mistake in self.mistakes
        ]
        shown = [mistake for mistake in mistakes if mistake.wrong or mistake.changed]
        return replace(self, cases=self.cases[: public.stop], groups=(public,)).knowing(shown)

    def values(self, case: int, answer: Any) -> tuple[Any, Any]:
        """The answer and the expected value in comparable form."""
        want = self._expected[case]
        return arranged_like(plain(answer), want), want

    def objection(self, case: int, answer: Any) -> Difference | Text | None:
        """What is wrong with a returned value, or None if it is right."""
        got, want = self.values(case, answer)
        if self.judge is None:
            return difference(got, want, self.tolerance)
        with np.errstate(all="ignore"):
            return difference(got, want, None) or self.judge(got, *self.cases[case].arguments)

    def wrong_cases(self, answers: Mapping[int, Answer]) -> list[int]:
        """The cases without a right value. A changed argument does not count here."""
        in_bulk = None if self.judge else self._wrong_in_bulk(answers)
        if in_bulk is not None:
            return in_bulk
        return [
            case
            for case, answer in answers.items()
            if answer.error or answer.stopped or self.objection(case, answer.value) is not None
        ]

    def trace(self, case: int, answer: Answer) -> Trace:
        if answer.error or answer.stopped:
            return trace_of_error(answer.error or Raised(answer.stopped, ""))
        trace = trace_of_value(self.values(case, answer.value)[0])
        # With no arguments, a wrong value is nearly the right one, and the handout must not hold it.
        return trace if self.parameters else disguised(trace)

    @cached_property
    def _expected(self) -> tuple[Any, ...]:
        return tuple(plain(case.expected) for case in self.cases)

    @cached_property
    def _phases(self) -> dict[tuple[int, ...], tuple[list[Any], np.ndarray, np.ndarray]]:
        """For the public and the hidden cases: the expected outline and numbers, and each number's case."""
        phases = {}
        for cases in (self.groups[0].cases, range(self.groups[0].stop, len(self.cases))):
            expected = [self.cases[case].expected for case in cases]
            owners = np.repeat(
                np.array(cases, np.int32), [flattened([each])[1].size for each in expected] or 0
            )
            phases[tuple(cases)] = (*flattened(expected), owners)
        return phases

    def _wrong_in_bulk(self, answers: Mapping[int, Answer]) -> list[int] | None:
        """None unless these are the answers to a whole phase, each of the expected outline."""
        phase = self._phases.get(tuple(answers))
        if phase is None or any(answer.error or answer.stopped for answer in answers.values()):
            return None
        outline, want, owners = phase
        got_outline, got = flattened([answer.value for answer in answers.values()])
        if got_outline != outline:
            return None
        return list(dict.fromkeys(owners[~self.tolerance.close(got, want)].tolist()))


Checks = FunctionChecks | ShortAnswerChecks


def dump_checks(checks: Checks) -> bytes:
    record: dict[str, Any] = {"format": FORMAT, "id": checks.id, "points": checks.points}
    if isinstance(checks, ShortAnswerChecks):
        return _pack(record | {"form": checks.form, "right": checks.right})
    return _pack(
        record
        | {name: getattr(checks, name) for name in ("parameters", "cases", "groups", "seconds", "forbidden")}
        | {
            "tolerance": astuple(checks.tolerance),
            "judge": checks.judge.__name__ if checks.judge else "",
            "mistakes": np.frombuffer(checks.packed_mistakes, np.uint8),
        }
    )


def load_checks(data: bytes, judges: Callable[[str], Judge]) -> Checks:
    record = _unpack(data)
    if record["format"] != FORMAT:
        raise ValueError(f"These checks have format {record['format']}; this fenshu reads format {FORMAT}.")
    if "form" in record:
        return ShortAnswerChecks(record["id"], record["points"], Form(*record["form"]), record["right"])
    return FunctionChecks(
        record["id"],
        record["points"],
        record["parameters"],
        tuple(Case(*case[:3], case[3] and Fact(*case[3])) for case in record["cases"]),  # type: ignore[call-arg]
        tuple(Group(*group) for group in record["groups"]),
        Tolerance(*record["tolerance"]),
        record["seconds"],
        record["forbidden"],
        judges(record["judge"]) if record["judge"] else None,
        record["mistakes"].tobytes(),
    )


def _pack(value: Any) -> bytes:
    return zlib.compress(codec.dumps(value), 1)


def _unpack(data: bytes) -> Any:
    return codec.loads(zlib.decompress(data), most_header_bytes=inf)


def judges_in(path: Path) -> Callable[[str], Judge]:
    """Looks judges up in the assignment's `judges.py`, which is run only if one is wanted."""

    @cache
    def namespace() -> dict[str, Any]:
        found = {"__name__": "judges"}
        exec(compile(path.read_text(encoding="utf-8"), str(path), "exec"), found)
        return found

    return lambda name: namespace()[name]

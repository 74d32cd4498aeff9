"""Splits a result of several things, such as weights and their loss, so that each can be judged by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.checks import Attempt, Checks
from fenshu_student.cases.matchers import Close
from fenshu_student.cases.observation import Observation, Returned
from fenshu_student.values.compare import difference

# A longer sequence is data, and no list of separate results.
_MAX_PARTS = 8
ONLY_ONE_PART = "only_one_part"


class Part(NamedTuple):
    keys: tuple[Any, ...]
    """They lead from the whole result to this part."""
    name: str
    outermost: str
    """The name of the part that holds it, or its own."""
    checks: CallChecks
    """They ask for this part alone, on the same cases."""
    whole: CallChecks

    def of(self, case: int, seen: Observation) -> Observation | None:
        """Gives this part of what a case returned, unless that has another form than the right result."""
        if not isinstance(seen, Returned) or not _gives_result(self.whole, case):
            return None
        got, want = seen.value, self.whole.cases[case].expected
        for key in self.keys:
            if _keys(got) != _keys(want):
                return None
            got, want = got[key], want[key]
        return Returned(got)

    def is_right(self, case: int, seen: Observation) -> bool:
        own = self.of(case, seen)
        if not isinstance(own, Returned):
            return self.whole.is_right(case, seen)
        return difference(own.value, self.checks.cases[case].expected, self.checks.tolerance) is None

    def attempt(self, whole: Attempt) -> Attempt | None:
        """Gives the attempt at this part, if every call that should give it does."""
        seen = {
            case: self.of(case, observation)
            for case, observation in whole.observations.items()
            if _gives_result(self.whole, case)
        }
        found = {case: own for case, own in seen.items() if own}
        wrong = (case for case in whole.wrong if not self.is_right(case, whole.observations[case]))
        if len(found) < len(seen):
            return None
        return Attempt(self.checks, found, tuple(case for case in wrong if case in found))


def parts_of(checks: Checks) -> list[Part]:
    """Lists the parts that the right result has on every case. A result of one thing has none."""
    if not isinstance(checks, CallChecks) or not checks.parameters:
        return []
    if not isinstance(checks.matcher, Close) or not checks.matcher.is_ordered:
        return []
    results = {at: case.expected for at, case in enumerate(checks.cases) if _gives_result(checks, at)}
    names, parts = list(getattr(checks, "parts", ())), []
    for keys in _paths(list(results.values())):
        if not keys:
            return []
        if _is_placeholder([_at(result, keys) for result in results.values()]):
            continue
        cases = tuple(
            case._replace(expected=_at(case.expected, keys)) if at in results else case
            for at, case in enumerate(checks.cases)
        )
        parts.append(
            Part(keys, _name(keys, names), _name(keys[:1], names), replace(checks, cases=cases), checks)
        )
    return parts


def part_attempts(attempt: Attempt) -> list[tuple[Part, Attempt]]:
    attempts = ((part, part.attempt(attempt)) for part in parts_of(attempt.checks))
    return [(part, own) for part, own in attempts if own]


def signature_of(part: Part, attempt: Attempt) -> str:
    """Gives the key of an attempt at a part among the `slips`, which the whole result's keys share."""
    signature = part.checks.signature(attempt)
    return f"{signature} {part.keys!a}" if signature else ""


def _is_placeholder(values: list[Any]) -> bool:
    """Says whether one text stands here on every case, as for a forward pass's cache, which is not judged."""
    return all(isinstance(value, str) for value in values) and len(set(values)) == 1


def _gives_result(checks: Checks, case: int) -> bool:
    return not checks.cases[case].raises and not checks.cases[case].is_of_gradient


def _keys(value: Any) -> set[Any] | None:
    if isinstance(value, dict):
        return set(value)
    return set(range(len(value))) if isinstance(value, list | tuple) else None


def _paths(values: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    keys = _keys(values[0]) if values else None
    if not keys or not 2 <= len(keys) <= _MAX_PARTS or any(_keys(value) != keys for value in values):
        yield ()
        return
    for key in values[0] if isinstance(values[0], dict) else sorted(keys):
        yield from ((key, *rest) for rest in _paths([value[key] for value in values]))


def _at(value: Any, keys: tuple[Any, ...]) -> Any:
    return _at(value[keys[0]], keys[1:]) if keys else value


def _name(keys: tuple[Any, ...], names: list[str]) -> str:
    first, *rest = keys
    if first in names:
        start = first
    elif type(first) is int and 0 <= first < len(names):
        start = names[first]
    else:
        start = f"result[{first!r}]"
    return start + "".join(f"[{key!r}]" for key in rest)

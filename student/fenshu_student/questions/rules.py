"""What a question asks of how an answer works, besides its results. A broken rule costs a share of the marks."""

import builtins
from collections.abc import Callable, Iterator, Sequence
from pkgutil import resolve_name
from typing import Any, NamedTuple

from fenshu_student.cases.checks import Attempt, BrokenRule
from fenshu_student.questions.result_types import other_dtypes, tensors_for_numbers, type_name

KEPT_IF_ARGUMENT_CHANGED = 0.8
KEPT_IF_TENSOR_FOR_NUMBER = 0.8
KEPT_IF_RULE_BROKEN = 0.5
# Larger data may take a few more steps through a branch, but a loop takes dozens.
_MAX_EXTRA_STEPS = 10


class Rules(NamedTuple):
    may_change: tuple[int, ...] = ()
    """Positions of arguments."""
    must_call: tuple[str, ...] = ()
    exact_dtype: bool = False
    plain_numbers: bool = False
    """Whether a tensor may not stand where the right result has a Python number."""

    def broken_by(self, attempt: Attempt, parameters: Sequence[str]) -> list[BrokenRule]:
        returned, broken = attempt.returned, []
        changing = {
            case: set(seen.changed) - set(self.may_change) for case, seen in returned.items() if seen.changed
        }
        if positions := set().union(*changing.values()):
            names = [name for at, name in enumerate(parameters) if at in positions]
            cases = [case for case, changed in changing.items() if changed]
            broken.append(BrokenRule("changed_argument", KEPT_IF_ARGUMENT_CHANGED, cases, names))
        traced = attempt.checks.traced_cases
        if traced and all(case in returned for case in traced):
            steps = [returned[case].steps for case in traced]
            if max(steps) > steps[0] + _MAX_EXTRA_STEPS:
                broken.append(BrokenRule("uses_loop", KEPT_IF_RULE_BROKEN, traced[:1]))
        # A corner may need no helper, but most cases do.
        idle = {
            name: [case for case, seen in returned.items() if name not in seen.called]
            for name in self.must_call
        }
        if unused := [name for name, cases in idle.items() if 2 * len(cases) > len(returned)]:
            broken.append(BrokenRule("helper_not_called", KEPT_IF_RULE_BROKEN, idle[unused[0]], unused))
        if self.exact_dtype:
            broken += _other_types(attempt, "other_dtype", KEPT_IF_RULE_BROKEN, other_dtypes)
        if self.plain_numbers:
            broken += _other_types(
                attempt, "tensor_for_number", KEPT_IF_TENSOR_FOR_NUMBER, tensors_for_numbers
            )
        return broken


def _other_types(
    attempt: Attempt, rule: str, kept: float, mismatches: Callable[[Any, Any], Iterator[tuple[Any, Any]]]
) -> list[BrokenRule]:
    """Looks among the right results for a part of another type."""
    cases: dict[tuple[str, str], list[int]] = {}
    for case, seen in attempt.returned.items():
        pair = next(mismatches(seen.value, attempt.checks.cases[case].expected), None)
        if pair and case not in attempt.wrong:
            cases.setdefault((type_name(pair[0]), type_name(pair[1])), []).append(case)
    if not cases:
        return []
    (given, wanted), shown = next(iter(cases.items()))
    return [BrokenRule(rule, kept, shown, [wanted], given)]


def resolved(name: str) -> tuple[Any, Any]:
    """Gives what holds a name from a rule, and what it names. `sorted` and `list.sort` are built in."""
    full = f"builtins.{name}" if hasattr(builtins, name.partition(".")[0]) else name
    owner = full.rpartition(".")[0]
    return resolve_name(owner) if owner else None, resolve_name(full)

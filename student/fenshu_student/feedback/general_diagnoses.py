"""Diagnoses that serve every question. Each must explain every failing case."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.cases.calls import CallChecks
from fenshu_student.cases.observation import Observation, Raised, Returned
from fenshu_student.feedback.judging import would_be_right
from fenshu_student.values.compare import numbers_side_by_side
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.walk import is_finite

IDS = (
    "no_return",
    "not_finite",
    "squeezed",
    "extra_axis",
    "transposed",
    "flattened",
    "not_reduced",
    "wrong_order",
    "wrong_sign",
    "off_by_factor",
    "off_by_constant",
    "off_by_function",
    "truncated",
    "lost_precision",
    "changed_argument",
    "forbidden",
    "uses_loop",
    "helper_not_called",
    "missing_package",
)

# A rule about numbers can hold for one or two cases by chance.
MIN_CASES = 3
_MAX_PERMUTED = 5

_FORMULAS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "r ** 2": np.square,
    "sqrt(r)": np.sqrt,
    "log(r)": np.log,
    "exp(r)": np.exp,
    "abs(r)": np.abs,
    "max(r, 0)": lambda right: np.maximum(right, 0),
    "1 - r": lambda right: 1 - right,
    "1 / r": lambda right: 1 / right,
}

Named = tuple[str, dict[str, Any]]


class _Seen(NamedTuple):
    case: int
    got: Any
    want: Any


def general_diagnosis(
    checks: CallChecks, answers: Mapping[int, Observation], wrong: list[int]
) -> Named | None:
    """Gives the diagnosis's id, and the fields of its phrase."""
    if any(checks.cases[case].raises for case in wrong):
        return None
    answers = {case: answer for case, answer in answers.items() if not checks.cases[case].raises}
    if all(_overflowed(answers[case]) for case in wrong):
        return "not_finite", {}
    values = {case: answer.value for case, answer in answers.items() if isinstance(answer, Returned)}
    if len(values) < len(answers):
        return None
    if all(values[case] is None for case in wrong) and not checks.task.in_place:
        return "no_return", {}
    if checks.task.draws:
        return None
    failing = [_Seen(case, *checks.as_floats(case, values[case])) for case in wrong]
    with np.errstate(all="ignore"):
        return _rearranged(checks, failing) or _miscalculated(checks, values, failing)


def _overflowed(seen: Observation) -> bool:
    if isinstance(seen, Returned):
        return not is_finite(seen.value)
    return isinstance(seen, Raised) and seen.kind == "OverflowError"


def _rearranged(checks: CallChecks, failing: list[_Seen]) -> Named | None:
    """Looks for the right numbers in the wrong arrangement."""

    def fixed_by(repair: Callable[[Any, Any], Any]) -> bool:
        return all(would_be_right(checks, case, Returned(repair(got, want))) for case, got, want in failing)

    if all(isinstance(seen.got, tuple) and isinstance(seen.want, tuple) for seen in failing):
        count = len(failing[0].got)
        is_few = count <= _MAX_PERMUTED and all(len(seen.got) == count for seen in failing)
        orders = permutations(range(count)) if is_few else ()
        is_reordered = fixed_by(lambda got, _: got[::-1]) or any(
            fixed_by(partial(_reordered, order)) for order in orders
        )
        return ("wrong_order", {}) if is_reordered else None
    if not all(isinstance(value, np.ndarray) for seen in failing for value in seen[1:]):
        return None
    if all(got.squeeze().shape == want.squeeze().shape for _, got, want in failing):
        axes_gained = {int(np.sign(got.ndim - want.ndim)) for _, got, want in failing}
        if axes_gained in ({-1}, {1}) and fixed_by(lambda got, want: got.reshape(want.shape)):
            return ("squeezed" if axes_gained == {-1} else "extra_axis"), {}
    if fixed_by(lambda got, _: got.T):
        return "transposed", {}
    if all(got.shape == (want.size,) for _, got, want in failing) and fixed_by(
        lambda got, want: got.reshape(want.shape)
    ):
        return "flattened", {}
    if all(got.size and got.ndim > want.ndim == 0 for _, got, want in failing) and any(
        fixed_by(repair) for repair in (lambda got, _: got.sum(), lambda got, _: got.mean())
    ):
        return "not_reduced", {}
    if not checks.matcher.has_one_right_value and fixed_by(lambda got, _: -got):
        return "wrong_sign", {}
    return None


def _reordered(order: tuple[int, ...], got: tuple[Any, ...], _: Any) -> tuple[Any, ...]:
    return tuple(got[at] for at in order)


def _miscalculated(checks: CallChecks, values: Mapping[int, Any], failing: list[_Seen]) -> Named | None:
    """Looks for the right shape, with numbers that follow from the right ones by a simple rule."""
    if not checks.matcher.has_one_right_value or len(failing) < MIN_CASES:
        return None
    every: list[_Seen] = []
    for case, value in values.items():
        both = numbers_side_by_side(value, checks.cases[case].expected)
        if both is None:
            return None
        every.append(_Seen(case, *both))
    got, want = _joined(every)
    if not want.size:
        return None

    def explained_by(predicted: np.ndarray) -> bool:
        return bool(checks.tolerance.close(got, predicted).all())

    if explained_by(-want):
        return "wrong_sign", {}
    for name, factors in _dimensions(checks, every):
        for operator, predicted in (("×", want * factors), ("÷", want / factors)):
            if explained_by(predicted):
                return "off_by_factor", {"factor": f"{operator} {name}"}
    largest, smallest = np.argmax(np.abs(want)), np.argmin(np.abs(want))
    factor, offset = got[largest] / want[largest], got[smallest] - want[smallest]
    varied = len(np.unique(want)) >= MIN_CASES
    if varied and abs(factor - 1) > 1e-3 and factor != 0 and explained_by(want * factor):
        return "off_by_factor", {"factor": f"× {factor:.4g}"}
    if varied and abs(offset) > 1e-3 and explained_by(want + offset):
        return "off_by_constant", {"offset": f"{offset:+.4g}"}
    if varied:
        for formula, function in _FORMULAS.items():
            if explained_by(function(want)):
                return "off_by_function", {"formula": formula}
    wrong = {seen.case for seen in failing}
    if _is_truncated(*_joined([seen for seen in every if seen.case in wrong])):
        return "truncated", {}
    rounded = any(explained_by(want.round(places)) for places in (1, 2, 3, 4, 5))
    if rounded or all(_nearly(seen) for seen in every):
        return "lost_precision", {}
    return None


def _joined(results: list[_Seen]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate([seen.got for seen in results]), np.concatenate([seen.want for seen in results])


def _is_truncated(got: np.ndarray, want: np.ndarray) -> bool:
    """Says whether fractions were cut off. The answers must vary, since a constant 0 would fit any share."""
    has_fractions = bool((np.abs(want - want.round()) > 1e-6).any())
    return (
        has_fractions
        and len(np.unique(got)) > 1
        and any(
            ((got == cut(want - 1e-9)) | (got == cut(want + 1e-9))).all()
            for cut in (np.trunc, np.floor, np.round)
        )
    )


def _nearly(seen: _Seen) -> bool:
    scale = np.abs(seen.want).max(initial=0)
    # Beside large numbers, a count that is off by one would seem close too.
    is_miscount = (
        (seen.got != seen.want) & (seen.got % 1 == 0) & (seen.want % 1 == 0) & (np.abs(seen.want) < 1e3)
    )
    return bool((Tolerance(1e-5 + 2e-3 * scale, 0).close(seen.got, seen.want) & ~is_miscount).all())


def _dimensions(checks: CallChecks, every: list[_Seen]) -> Iterator[tuple[str, np.ndarray]]:
    """Yields each size of an argument, repeated for every number of its case."""
    sizes: dict[str, Callable[[np.ndarray], int]] = {
        "len({})": lambda array: array.shape[0],
        "{}.shape[-1]": lambda array: array.shape[-1],
        "{}.size": lambda array: array.size,
    }
    counts = [seen.want.size for seen in every]
    for position, parameter in enumerate(checks.parameters):
        arrays = [next(iter(checks.cases[seen.case].arguments[position:]), None) for seen in every]
        if all(isinstance(array, np.ndarray) and array.ndim for array in arrays):
            for name, size in sizes.items():
                yield f"`{name.format(parameter)}`", np.repeat([*map(size, arrays)], counts)  # type: ignore[arg-type]

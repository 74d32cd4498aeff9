"""A trace summarises a wrong answer to one case, so that it is small to store and quick to match."""

import re
from collections.abc import Iterable
from hashlib import sha256
from math import inf
from typing import Any, Literal, NamedTuple

import numpy as np

from fenshu_student.cases.observation import Observation, Raised, Returned
from fenshu_student.values.compare import side_by_side
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.walk import flattened

MAX_NUMBERS = 64

Likeness = Literal["same_value", "same_error", "other_error", ""]


class Trace(NamedTuple):
    outline: str
    """The outline holds shapes and strings, or the exception without its numbers."""
    numbers: list[float]
    """Infinity stands for whatever is not finite. A long result keeps a sample, and its total size."""
    raised: bool = False
    overflowed: bool = False


def trace_of(observation: Observation, expected: Any) -> Trace:
    if isinstance(observation, Returned):
        return _trace_of_value(side_by_side(observation.value, expected)[0])
    return _trace_of_error(observation if isinstance(observation, Raised) else Raised(observation.reason, ""))


def _trace_of_error(error: Raised) -> Trace:
    # Plain Python raises where NumPy would give NaN or infinity.
    overflowed = error.kind in ("OverflowError", "ZeroDivisionError") or "domain" in error.message
    message = re.sub(r"-?\b\d+\b[, ]*", "", error.message)
    return Trace(f"{error.kind}: {message}", [], True, overflowed)


def _trace_of_value(value: Any) -> Trace:
    parts, array = flattened(value)
    if array.size > MAX_NUMBERS:
        sample = array[np.linspace(0, array.size - 1, MAX_NUMBERS - 1).astype(int)]
        with np.errstate(all="ignore"):
            array = np.append(sample, np.abs(array).sum())
    numbers = [number if -inf < number < inf else inf for number in array.tolist()]
    return Trace(ascii(parts), numbers, False, inf in numbers)


def disguised(trace: Trace) -> Trace:
    """Gives one trace for every positive multiple, with no way back to the numbers."""
    scale = max((abs(number) for number in trace.numbers if number != inf), default=0) or 1
    return trace._replace(
        outline=digest([trace._replace(numbers=[n / scale for n in trace.numbers])]), numbers=[]
    )


def digest(traces: Iterable[Trace]) -> str:
    """Gives one digest for traces that agree to about five digits."""
    # The factor moves round numbers off the points where rounding is a toss-up.
    text = ascii(
        [(trace.outline, [f"{round(n * 1.0471, 8) + 0.0:.4e}" for n in trace.numbers]) for trace in traces]
    )
    return sha256(text.encode()).hexdigest()[:16]


def likeness(ours: Trace, theirs: Trace, tolerance: Tolerance) -> Likeness:
    if ours.outline == theirs.outline:
        absolute, relative = tolerance.absolute, tolerance.relative
        for got, want in zip(ours.numbers, theirs.numbers):
            if got != want and (want == inf or not abs(got - want) <= absolute + relative * abs(want)):
                break
        else:
            return "same_error" if theirs.raised or theirs.overflowed else "same_value"
    if (ours.raised and theirs.raised) or (ours.overflowed and theirs.overflowed):
        return "other_error"
    return ""

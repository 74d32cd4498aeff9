"""Makes the comparisons that were taken out of an imported test. It never runs beside the answer."""

import math
import re
import warnings
from collections.abc import Sequence
from functools import cache
from types import CodeType
from typing import Any

import numpy as np

from fenshu_student.values.walk import count_numbers

# Two values of a worker's choosing could otherwise be broadcast into any size.
_MAX_BROADCAST = 20_000_000
_NUMPY_SCALAR = re.compile(r"np\.(?:(True|False)_|(?:float|int|uint|str_)\d*\(([^()]*)\))")


def holds(formula: str, values: Sequence[Any], expected: Sequence[Any]) -> bool:
    """`formula` was written at release, and reads `got[...]` and `want[...]`. The values are only data."""
    import unittest  # These two are slow to import, and only imported tests need them.

    import numpy.testing

    names = {"got": values, "want": expected, "numpy": numpy, "math": math, "case": unittest.TestCase()}
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            if _is_too_large([*values, *expected]):
                return False
            exec(_compiled(formula), names)
    except Exception:  # The test would have raised it too.
        return False
    return True


def same_output(shown: str, expected: str) -> bool:
    """Compares as a doctest does, except that NumPy 1 and NumPy 2 write a number alike."""

    def lines(text: str) -> list[str]:
        return [line.rstrip() for line in _NUMPY_SCALAR.sub(r"\1\2", text).strip().split("\n")]

    return lines(shown) == lines(expected)


@cache
def _compiled(formula: str) -> CodeType:
    return compile(formula, "comparison", "exec", optimize=0)


def _is_too_large(values: Sequence[Any]) -> bool:
    if math.prod(max(1, count_numbers(value)) for value in values) <= _MAX_BROADCAST:
        return False
    try:
        return math.prod(np.broadcast_shapes(*map(np.shape, values))) > _MAX_BROADCAST
    except ValueError:  # They do not all meet, but some of them may.
        return max(map(count_numbers, values)) ** 2 > 100 * _MAX_BROADCAST

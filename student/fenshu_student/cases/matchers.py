"""A matcher says what is wrong with the value that an answer gave. It never runs beside the answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from fenshu_student.cases.case import Case
from fenshu_student.language import Text
from fenshu_student.values.compare import difference, difference_in_any_order, rounded, side_by_side
from fenshu_student.values.sets import listed
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.value_type import Difference
from fenshu_student.values.walk import as_arrays, fingerprint, laid_out, usable, with_leaves

Judge = Callable[..., Text | None]
"""A judge is an author's function that takes an answer and the case's arguments, and says what is wrong."""

Objection = Difference | Text


class Matcher(Protocol):
    @property
    def has_one_right_value(self) -> bool:
        """Says whether a case's `expected` is the right value, and may be shown as that."""

    def objection(self, case: Case, value: Any) -> Objection | None: ...


@dataclass(frozen=True)
class Close:
    tolerance: Tolerance
    is_ordered: bool = True
    has_one_right_value = True

    def objection(self, case: Case, value: Any) -> Objection | None:
        # Most right answers agree to the last bit, which is much quicker to see.
        want = case.expected
        if value is want or (type(value) is type(want) and fingerprint(value) == fingerprint(want)):
            return None
        compare = difference if self.is_ordered else difference_in_any_order
        return compare(value, want, self.tolerance)


@dataclass(frozen=True)
class Judged:
    judge: Judge
    has_one_right_value = False

    def objection(self, case: Case, value: Any) -> Objection | None:
        value = with_leaves(value, listed)
        with np.errstate(all="ignore"):
            return difference(value, case.expected, None) or self.judge(
                usable(rounded(side_by_side(value, case.expected)[0])), *laid_out(as_arrays(case.arguments))
            )

"""Says where and how arrays differ that are too large to show."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.language import Phrasebook, in_a_row
from fenshu_student.values.compare import side_by_side
from fenshu_student.values.numbers import floats, is_close
from fenshu_student.values.show import value_text
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.types import type_of
from fenshu_student.values.value_type import MAX_SHOWN

_EXCERPT_ROWS, _EXCERPT_COLUMNS, _MAX_RUNS = 3, 4, 6
# A rule can fit fewer different numbers by chance.
_MIN_FOR_A_RULE = 3

_say = Phrasebook(
    values_differ="Values that differ: {count} of {size}.",
    values_differ_in_part="Values that differ in part {place}: {count} of {size}.",
    only_in_rows="Rows that hold them, counting from 0: {indices}.",
    only_in_columns="Columns that hold them, counting from 0: {indices}.",
    only_along_axis="Their indices along axis {axis}: {indices}.",
    all_not_finite="Each of those is NaN or infinite.",
    all_one_value="Each of those is {value} in yours.",
    all_times="Each of those is the right value × {factor}.",
    all_shifted="Each of those is off by {offset}.",
    largest_gap="The largest gap is {gap}.",
)


class Mismatch(NamedTuple):
    """Holds two large arrays of one shape."""

    place: str
    got: np.ndarray
    want: np.ndarray
    is_wrong: np.ndarray
    tolerance: Tolerance

    def excerpt(self, array: np.ndarray) -> str:
        """Writes the block of `got` or `want` that starts at the first wrong value."""
        first = np.unravel_index(self.is_wrong.argmax(), array.shape)
        lengths = [*[1] * array.ndim, _EXCERPT_ROWS, _EXCERPT_COLUMNS][-array.ndim :]
        block = [slice(at, min(at + length, end)) for at, length, end in zip(first, lengths, array.shape)]
        index = ", ".join(f"{part.start}:{part.stop}" for part in block)
        return f"{self.place}[{index}] = {value_text(array[tuple(block)])}"

    def description(self, language: str) -> str:
        key = "values_differ_in_part" if self.place else "values_differ"
        count = _say(language, key, place=self.place, count=self.is_wrong.sum(), size=self.want.size)
        with np.errstate(all="ignore"):
            return " ".join([count, *self._where(language), *self._how(language)])

    def _where(self, language: str) -> Iterator[str]:
        axes = range(self.want.ndim)
        for axis in axes:
            is_touched = self.is_wrong.any(axis=tuple(other for other in axes if other != axis))
            runs = _runs(np.flatnonzero(is_touched))
            if len(runs) <= _MAX_RUNS and not is_touched.all():
                key = ("only_in_rows", "only_in_columns")[axis] if len(axes) == 2 else "only_along_axis"
                yield _say(language, key, axis=axis, indices=in_a_row(runs, language))

    def _how(self, language: str) -> Iterator[str]:
        got, want = floats(self.got[self.is_wrong]), floats(self.want[self.is_wrong])
        if not np.isfinite(got).any():
            yield _say(language, "all_not_finite")
        elif np.isfinite(got).all() and np.isfinite(want).all():
            yield self._rule(got, want, language) or _say(
                language, "largest_gap", gap=value_text(np.abs(got - want).max(), 3)
            )

    def _rule(self, got: np.ndarray, want: np.ndarray, language: str) -> str:
        if len(np.unique(want)) < _MIN_FOR_A_RULE:
            return ""
        if (got == got[0]).all():
            return _say(language, "all_one_value", value=value_text(got[0]))
        largest, smallest = np.abs(want).argmax(), np.abs(want).argmin()
        factor, offset = got[largest] / want[largest], got[smallest] - want[smallest]
        if abs(factor - 1) > 1e-3 and self.tolerance.close(got, want * factor).all():
            return _say(language, "all_times", factor=value_text(factor, 5))
        if abs(offset) > 1e-3 and self.tolerance.close(got, want + offset).all():
            return _say(language, "all_shifted", offset=f"{offset:+.5g}")
        return ""


def first_mismatch(got: Any, want: Any, tolerance: Tolerance, place: str = "") -> Mismatch | None:
    """Finds the first large array in `want` for which `got` has the same shape and other values."""
    if getattr(want, "shape", ()):
        got, want = side_by_side(got, want)
        if type(got) is not np.ndarray or got.shape != want.shape or want.size <= MAX_SHOWN:
            return None
        is_wrong = ~is_close(got, want, tolerance)
        return Mismatch(place, got, want, is_wrong, tolerance) if is_wrong.any() else None
    parts = type_of(got).parts(got)
    for key, wanted in type_of(want).parts(want).items():
        if key in parts and (found := first_mismatch(parts[key], wanted, tolerance, f"{place}[{key!r}]")):
            return found
    return None


def _runs(indices: np.ndarray) -> list[str]:
    runs = np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)
    return [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]

"""The marks in a figure: its points, bars and segments of line, whichever calls drew them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fenshu_student.values.numbers import is_close
from fenshu_student.values.tolerance import Tolerance

KINDS = ("line", "points", "dot", "bars", "image")
"""A dot is a line of one point with a marker. It may be meant as a line or as a point."""


class Series(NamedTuple):
    kind: str
    label: str
    """The label is the text that the legend shows."""
    data: np.ndarray
    """The data is an image, or rows of x and y. A bar's row holds its position and its length."""
    names: tuple[str, ...] = ()
    """Bars that stand for categories have these names."""
    bases: tuple[float, ...] = ()
    """Each bar starts at its base."""
    is_horizontal: bool = False

    @property
    def description(self) -> str:
        return f"horizontal {self.kind}" if self.is_horizontal else self.kind


Marks = dict[tuple[str, object], np.ndarray]
"""Holds a row of numbers for each mark, by its kind and by what else must agree, such as a bar's name."""


def marks_of(all_series: Iterable[Series], by_name: bool, tolerance: Tolerance) -> Marks:
    """Leaves out what does not show, such as an empty bin. With `by_name`, a bar's position does not count."""
    found: dict[tuple[str, object], list[np.ndarray]] = {}
    for series in all_series:
        for key, rows in _rows(series, by_name, tolerance):
            if len(rows):
                found.setdefault((series.description, key), []).append(rows)
    return {key: np.concatenate(parts) for key, parts in found.items()}


def is_among(some: Marks, others: Marks, tolerance: Tolerance) -> bool:
    """Says whether each mark has a like one of its own among the others."""
    return all(
        key in others and _is_among(rows, others[key], key[0] == "line", tolerance)
        for key, rows in some.items()
    )


def count_of(marks: Marks) -> int:
    return sum(map(len, marks.values()))


def _rows(series: Series, by_name: bool, tolerance: Tolerance) -> list[tuple[object, np.ndarray]]:
    data = series.data
    if series.kind == "image":
        # Colours may be given from 0 to 255 or from 0 to 1.
        is_in_bytes = data.ndim == 3 and (data > 1).any()
        return [(data.shape, (data / 255 if is_in_bytes else data).reshape(1, -1))]
    is_finite = np.isfinite(data).all(axis=1)
    if series.kind == "points":
        return [("", data[is_finite])]
    if series.kind == "line":
        segments = np.hstack([data, data] if len(data) == 1 else [data[:-1], data[1:]])
        segments = segments[np.isfinite(segments).all(axis=1)]
        is_backward = segments[:, :1] > segments[:, 2:3]
        return [("", np.where(is_backward, np.roll(segments, 2, axis=1), segments))]
    rows = np.column_stack([data, series.bases or np.zeros(len(data))])
    shows = is_finite & ~is_close(data[:, 1], np.zeros(len(data)), tolerance)
    if by_name and series.names:
        return [(series.names[at], rows[at : at + 1, 1:]) for at in np.flatnonzero(shows)]
    return [("", rows[shows])]


def _is_among(rows: np.ndarray, others: np.ndarray, is_reversible: bool, tolerance: Tolerance) -> bool:
    def alike(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        one, other = np.broadcast_arrays(one, other)
        is_same = is_close(one, other, tolerance) | (one == other) | (np.isnan(one) & np.isnan(other))
        return np.asarray(is_same.all(axis=1))

    if len(rows) == len(others):
        # Sorting pairs nearly all of them, so few are left to search for.
        rows, others = _sorted(rows), _sorted(others)
        is_left = ~alike(rows, others)
        rows, others = rows[is_left], others[is_left]
    is_free = np.ones(len(others), bool)
    for row in rows:
        fits = alike(row, others)
        if is_reversible:
            fits |= alike(np.roll(row, 2), others)
        if not (fits := fits & is_free).any():
            return False
        is_free[np.where(fits, np.abs(np.nan_to_num(others - row)).sum(axis=1), np.inf).argmin()] = False
    return True


def _sorted(rows: np.ndarray) -> np.ndarray:
    return rows[np.lexsort(np.round(rows[:, :4], 9).T[::-1])] if rows.size else rows

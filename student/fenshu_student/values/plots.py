"""What a matplotlib figure shows: its data, labels and legend, however it was drawn."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.values.marks import KINDS, Marks, Series, count_of, is_among, marks_of
from fenshu_student.values.others import Opaque
from fenshu_student.values.reading_figures import panels_of
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.value_type import Difference, Reader, ValueType, Walk, Writer, expect

PARTS = ("title", "xlabel", "ylabel", "legend")


class Panel(NamedTuple):
    series: tuple[Series, ...]
    title: str
    xlabel: str
    ylabel: str
    scales: tuple[str, str]
    unread: tuple[str, ...]
    """These are the class names of the artists that could not be read."""

    @property
    def legend(self) -> str:
        return ", ".join(self.labels)

    @property
    def labels(self) -> list[str]:
        return [*dict.fromkeys(series.label for series in self.series if series.label)]

    def with_dots_as(self, kind: str) -> "Panel":
        return self._replace(
            series=tuple(
                series._replace(kind=kind) if series.kind == "dot" else series for series in self.series
            )
        )


@dataclass(frozen=True, eq=False)
class Plot:
    panels: tuple[Panel, ...]
    needs: tuple[str, ...] = PARTS
    """An answer needs each of these parts that the reference has, in any words."""
    exact_words: bool = False


class Plots(ValueType):
    classes = (Plot,)
    tags = ("plot",)

    def takes(self, value: Any) -> bool:
        bases = (base for base in type(value).__mro__ if base.__module__.startswith("matplotlib"))
        return any(base.__name__ in ("Figure", "Axes") for base in bases)

    def encode(self, value: Any, writer: Writer) -> Any:
        plot = value if type(value) is Plot else _plot_of(value)
        return {"plot": writer.node([plot.panels, plot.needs, plot.exact_words])}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        panels, needs, exact_words = reader.value(expect(list, content))
        return Plot(
            tuple(_panel(*fields) for fields in expect(tuple, panels)), _texts(needs), bool(exact_words)
        )

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        return id(value)

    def contents(self, value: Any) -> list[Any]:
        if not value.panels:
            return [Opaque("empty figure")]
        return [Opaque(name) for panel in value.panels for name in panel.unread]

    def difference(self, got: Any, want: Any, tolerance: Tolerance | None) -> Difference | None:
        if len(got.panels) != len(want.panels):
            kind = "other_panels" if got.panels else "nothing_drawn"
            return Difference(kind, len(got.panels), len(want.panels))
        if tolerance:
            for panel, wanted in zip(got.panels, want.panels):
                found = [
                    _panel_difference(panel.with_dots_as(kind), wanted.with_dots_as(kind), want, tolerance)
                    for kind in _meanings_of_dots(panel, wanted)
                ]
                if all(found):
                    return found[0]
        return None

    def outline(self, value: Any) -> Any:
        return [
            [
                *((series.kind, series.data.shape) for series in _sorted(panel)),
                *(bool(getattr(panel, part)) for part in PARTS),
                panel.scales,
            ]
            for panel in value.panels
        ]

    def numbers(self, value: Any) -> np.ndarray:
        data = (np.nan_to_num(series.data).ravel() for panel in value.panels for series in _sorted(panel))
        return np.concatenate([np.empty(0), *data])

    def blank(self, value: Any) -> Any:
        return Plot(tuple(Panel((), "", "", "", ("", ""), ()) for _ in value.panels))

    def size(self, value: Any) -> int:
        return sum(100 + series.data.size for panel in value.panels for series in panel.series)

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        def line(series: Series) -> str:
            label = f" {series.label!r}" if series.label else ""
            if series.kind == "image":
                return f"image{label}: {walk(series.data)}"
            x: Any = list(series.names) or series.data[:, 0]
            y: Any = series.data[:, 1]
            if series.is_horizontal:
                x, y = y, x
            return f"{series.description}{label}: x = {walk(x)}, y = {walk(y)}"

        return "\n".join(line(series) for panel in value.panels[:6] for series in panel.series[:6]) or "–"

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return "a_figure", {}


def _plot_of(figure: Any) -> Plot:
    return Plot(tuple(Panel(*fields) for fields in panels_of(figure)))


def _texts(items: Any) -> tuple[str, ...]:
    return tuple(expect(str, item) for item in expect(tuple, items))


def _series(series: Series) -> Series:
    kind, label, data, names, bases, is_horizontal = series
    is_table = expect(np.ndarray, data).ndim == 2 and data.shape[1] == 2
    if kind not in KINDS or data.dtype != float or not (is_table or kind == "image"):
        raise ValueError("not a series")
    bases = tuple(expect(float, base) for base in expect(tuple, bases))
    if any(part and len(part) != len(data) for part in (_texts(names), bases)):
        raise ValueError("a ragged series")
    return Series(kind, expect(str, label), data, names, bases, expect(bool, is_horizontal))


def _panel(series: Any, title: Any, xlabel: Any, ylabel: Any, scales: Any, unread: Any) -> Panel:
    checked = [_series(Series(*expect(tuple, fields))) for fields in expect(tuple, series)]
    x_scale, y_scale = _texts(scales)
    title, xlabel, ylabel = _texts((title, xlabel, ylabel))
    return Panel(tuple(checked), title, xlabel, ylabel, (x_scale, y_scale), _texts(unread))


def _sorted(panel: Panel) -> list[Series]:
    return sorted(
        panel.series, key=lambda series: (series.kind, series.data.shape, float(np.nansum(series.data)))
    )


def _meanings_of_dots(*panels: Panel) -> list[str]:
    has_dots = any(series.kind == "dot" for panel in panels for series in panel.series)
    return ["points", "line"] if has_dots else ["points"]


def _panel_difference(got: Panel, want: Panel, plot: Plot, tolerance: Tolerance) -> Difference | None:
    by_name = any(series.names for series in want.series)

    def marks(panel: Panel, label: str | None = None) -> Marks:
        return marks_of(
            (series for series in panel.series if label in (None, series.label)), by_name, tolerance
        )

    drawn, wanted = marks(got), marks(want)
    if count_of(drawn) != count_of(wanted) or not is_among(drawn, wanted, tolerance):
        got_kinds, want_kinds = (
            sorted({series.description for series in panel.series}) for panel in (got, want)
        )
        if got_kinds != want_kinds:
            return Difference("other_series", got_kinds, want_kinds)
        for series in want.series:
            if not is_among(marks_of([series], by_name, tolerance), drawn, tolerance):
                return Difference("other_data", None, series.label or series.description)
        return Difference("other_series", _counts(drawn), _counts(wanted))
    if got.scales != want.scales:
        return Difference("other_scales", got.scales, want.scales)
    for part in plot.needs:
        text, wanted_text = getattr(got, part), getattr(want, part)
        if not wanted_text:
            continue
        if not text:
            return Difference(f"lacks_{part}", None, None)
        if plot.exact_words and part != "legend" and _words(text) != _words(wanted_text):
            return Difference("other_words", text, wanted_text)
    x_reads_as_y = _likeness(got.xlabel, want.ylabel) > _likeness(got.xlabel, want.xlabel)
    y_reads_as_x = _likeness(got.ylabel, want.xlabel) > _likeness(got.ylabel, want.ylabel)
    if x_reads_as_y and y_reads_as_x:
        return Difference("other_words", got.xlabel, want.xlabel)
    if "legend" not in plot.needs:
        return None
    entries, wanted_entries = (
        {label: marks(panel, label) for label in panel.labels} for panel in (got, want)
    )
    return _legend_difference(entries, wanted_entries, plot.exact_words, tolerance)


def _counts(marks: Marks) -> dict[str, int]:
    return {kind: sum(len(rows) for key, rows in marks.items() if key[0] == kind) for kind, _ in marks}


def _legend_difference(
    got: dict[str, Marks], want: dict[str, Marks], exact_words: bool, tolerance: Tolerance
) -> Difference | None:
    """Each wanted entry needs one of its own. That may stand for only some of its marks, as the first of a loop does."""
    spare = {label: marks for label, marks in got.items() if marks}
    for wanted, marks in want.items():
        if not marks:
            continue
        fitting = [label for label in spare if is_among(spare[label], marks, tolerance)]
        if not fitting:
            if mixed := [label for label in got if is_among(marks, got[label], tolerance)]:
                return Difference("other_words", mixed[0], wanted)
            return Difference("lacks_legend", None, None)
        # Of two entries with the same data, the one with the fitting words is meant.
        label = max(fitting, key=lambda label: (count_of(spare[label]), _likeness(label, wanted)))
        del spare[label]
        is_swapped = any(_likeness(label, other) > _likeness(label, wanted) for other in want)
        if is_swapped or (exact_words and _words(label) != _words(wanted)):
            return Difference("other_words", label, wanted)
    return None


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\w", text.casefold())


def _likeness(one: str, other: str) -> int:
    """Counts the words that two texts share, where `val` counts as `validation`."""
    return len({word[:3] for word in _words(one)} & {word[:3] for word in _words(other)})

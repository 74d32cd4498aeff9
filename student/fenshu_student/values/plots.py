"""What a matplotlib figure shows: its data, labels and legend, however it was drawn."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.values.numbers import is_close
from fenshu_student.values.others import Opaque
from fenshu_student.values.reading_figures import panels_of
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.value_type import Difference, Reader, ValueType, Walk, Writer, expect

PARTS = ("title", "xlabel", "ylabel", "legend")
_KINDS = ("line", "points", "bars", "image")


class Series(NamedTuple):
    kind: str
    label: str
    """The label is the text that the legend shows."""
    data: np.ndarray
    """The data is an image, or rows of x and y."""
    names: tuple[str, ...] = ()
    """Bars that stand for categories have these names."""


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
        return ", ".join(series.label for series in self.series if series.label)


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
                if found := _panel_difference(panel, wanted, want, tolerance):
                    return found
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
            x, y = list(series.names) or series.data[:, 0], series.data[:, 1]
            return f"{series.kind}{label}: x = {walk(x)}, y = {walk(y)}"

        return "\n".join(line(series) for panel in value.panels[:6] for series in panel.series[:6]) or "–"

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return "a_figure", {}


def _plot_of(figure: Any) -> Plot:
    panels = (Panel(tuple(map(Series._make, series)), *rest) for series, *rest in panels_of(figure))
    return Plot(tuple(panels))


def _texts(items: Any) -> tuple[str, ...]:
    return tuple(expect(str, item) for item in expect(tuple, items))


def _panel(series: Any, title: Any, xlabel: Any, ylabel: Any, scales: Any, unread: Any) -> Panel:
    checked = []
    for kind, label, data, names in expect(tuple, series):
        is_table = expect(np.ndarray, data).ndim == 2 and data.shape[1] == 2
        if kind not in _KINDS or data.dtype != float or not (is_table or kind == "image"):
            raise ValueError("not a series")
        checked.append(Series(kind, expect(str, label), data, _texts(names)))
    x_scale, y_scale = _texts(scales)
    return Panel(tuple(checked), *_texts((title, xlabel, ylabel)), (x_scale, y_scale), _texts(unread))  # type: ignore[call-arg,arg-type]


def _sorted(panel: Panel) -> list[Series]:
    return sorted(
        panel.series, key=lambda series: (series.kind, series.data.shape, float(np.nansum(series.data)))
    )


def _panel_difference(got: Panel, want: Panel, plot: Plot, tolerance: Tolerance) -> Difference | None:
    got_kinds, want_kinds = (sorted(series.kind for series in panel.series) for panel in (got, want))
    if got_kinds != want_kinds:
        return Difference("other_series", got_kinds, want_kinds)
    spare, pairs = list(got.series), []
    for wanted in want.series:
        alike = [at for at, series in enumerate(spare) if _is_same(series, wanted, tolerance)]
        if not alike:
            return Difference("other_data", None, wanted.label or wanted.kind)
        # Of two series with the same data, the one with the fitting label is meant.
        pairs.append((spare.pop(max(alike, key=lambda at: _likeness(spare[at].label, wanted.label))), wanted))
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
    return _legend_difference([(series, wanted) for series, wanted in pairs if wanted.label], plot)


def _legend_difference(pairs: list[tuple[Series, Series]], plot: Plot) -> Difference | None:
    for got, want in pairs:
        if not got.label:
            return Difference("lacks_legend", None, None)
        own = _likeness(got.label, want.label)
        is_swapped = any(_likeness(got.label, other.label) > own for _, other in pairs)
        is_repeated = any(
            _words(drawn.label) == _words(got.label) and other.label != want.label for drawn, other in pairs
        )
        if is_swapped or is_repeated or (plot.exact_words and _words(got.label) != _words(want.label)):
            return Difference("other_words", got.label, want.label)
    return None


def _is_same(got: Series, want: Series, tolerance: Tolerance) -> bool:
    if (got.kind, got.data.shape) != (want.kind, want.data.shape) or (want.names and got.names != want.names):
        return False
    # The positions of named bars do not count, and a line may be drawn from either end.
    part = slice(1, None) if want.names else slice(None)
    readings = [got.data, got.data[::-1]] if got.kind == "line" else [got.data]
    wanted = want.data[..., part]
    return any(
        (is_close(data[..., part], wanted, tolerance) | (np.isnan(data[..., part]) & np.isnan(wanted))).all()
        for data in readings
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\w", text.casefold())


def _likeness(one: str, other: str) -> int:
    """Counts the words that two texts share, where `val` counts as `validation`."""
    return len({word[:3] for word in _words(one)} & {word[:3] for word in _words(other)})

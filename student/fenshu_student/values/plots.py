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
    """As the legend shows it."""
    data: np.ndarray
    """Rows of x and y, or an image."""
    names: tuple[str, ...] = ()
    """Bars that stand for categories have these names."""


class Panel(NamedTuple):
    series: tuple[Series, ...]
    title: str
    xlabel: str
    ylabel: str
    scales: tuple[str, str]
    unread: tuple[str, ...]
    """The classes of the other things that are drawn in it."""

    @property
    def legend(self) -> str:
        return ", ".join(each.label for each in self.series if each.label)


@dataclass(frozen=True, eq=False)
class Plot:
    panels: tuple[Panel, ...]
    needs: tuple[str, ...] = PARTS
    """An answer must have those of these that the reference has, in any words."""
    exact_words: bool = False


class Plots(ValueType):
    classes = (Plot,)
    tags = ("plot",)

    def takes(self, value: Any) -> bool:
        bases = (each for each in type(value).__mro__ if each.__module__.startswith("matplotlib"))
        return any(each.__name__ in ("Figure", "Axes") for each in bases)

    def encode(self, value: Any, writer: Writer) -> Any:
        plot = (
            value
            if type(value) is Plot
            else Plot(
                tuple(
                    Panel(tuple(Series(*each) for each in series), *rest)
                    for series, *rest in panels_of(value)
                )
            )
        )
        return {"plot": writer.node([plot.panels, plot.needs, plot.exact_words])}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        panels, needs, exact_words = reader.value(expect(list, content))
        return Plot(tuple(_panel(*each) for each in expect(tuple, panels)), _texts(needs), bool(exact_words))

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        return id(value)

    def contents(self, value: Any) -> list[Any]:
        return (
            [Opaque(name) for panel in value.panels for name in panel.unread]
            if value.panels
            else [Opaque("empty figure")]
        )

    def difference(self, got: Any, want: Any, tolerance: Tolerance | None) -> Difference | None:
        if len(got.panels) != len(want.panels):
            return Difference(
                "other_panels" if got.panels else "nothing_drawn", len(got.panels), len(want.panels)
            )
        pairs = zip(got.panels, want.panels) if tolerance else ()
        return next(filter(None, (_panel_difference(*pair, want, tolerance) for pair in pairs)), None)  # type: ignore[arg-type]

    def outline(self, value: Any) -> Any:
        return [
            [
                *((each.kind, each.data.shape) for each in _sorted(panel)),
                *(bool(getattr(panel, part)) for part in PARTS),
                panel.scales,
            ]
            for panel in value.panels
        ]

    def numbers(self, value: Any) -> np.ndarray:
        data = (np.nan_to_num(each.data).ravel() for panel in value.panels for each in _sorted(panel))
        return np.concatenate([np.empty(0), *data])

    def blank(self, value: Any) -> Any:
        return Plot(tuple(Panel((), "", "", "", ("", ""), ()) for _ in value.panels))

    def size(self, value: Any) -> int:
        return sum(100 + each.data.size for panel in value.panels for each in panel.series)

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        def line(series: Series) -> str:
            label = f" {series.label!r}" * bool(series.label)
            if series.kind == "image":
                return f"image{label}: {walk(series.data)}"
            return f"{series.kind}{label}: x = {walk([*series.names] or series.data[:, 0])}, y = {walk(series.data[:, 1])}"

        return "\n".join(line(each) for panel in value.panels[:6] for each in panel.series[:6]) or "–"

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return "a_figure", {}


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
    return sorted(panel.series, key=lambda each: (each.kind, each.data.shape, float(np.nansum(each.data))))


def _panel_difference(got: Panel, want: Panel, plot: Plot, tolerance: Tolerance) -> Difference | None:
    kinds = [sorted(each.kind for each in panel.series) for panel in (got, want)]
    if kinds[0] != kinds[1]:
        return Difference("other_series", kinds[0], kinds[1])
    spare, pairs = list(got.series), []
    for wanted in want.series:
        alike = [at for at, each in enumerate(spare) if _is_same(each, wanted, tolerance)]
        if not alike:
            return Difference("other_data", None, wanted.label or wanted.kind)
        # Of two series with the same data, the one with the fitting label is meant.
        pairs.append((spare.pop(max(alike, key=lambda at: _likeness(spare[at].label, wanted.label))), wanted))
    if got.scales != want.scales:
        return Difference("other_scales", got.scales, want.scales)
    for part in (each for each in plot.needs if getattr(want, each)):
        if not getattr(got, part):
            return Difference(f"lacks_{part}", None, None)
        if (
            plot.exact_words
            and part != "legend"
            and _words(getattr(got, part)) != _words(getattr(want, part))
        ):
            return Difference("other_words", getattr(got, part), getattr(want, part))
    if _likeness(got.xlabel, want.ylabel) > _likeness(got.xlabel, want.xlabel) and _likeness(
        got.ylabel, want.xlabel
    ) > _likeness(got.ylabel, want.ylabel):
        return Difference("other_words", got.xlabel, want.xlabel)
    return (
        _legend_difference([pair for pair in pairs if pair[1].label], plot)
        if "legend" in plot.needs
        else None
    )


def _legend_difference(pairs: list[tuple[Series, Series]], plot: Plot) -> Difference | None:
    for got, want in pairs:
        if not got.label:
            return Difference("lacks_legend", None, None)
        own = _likeness(got.label, want.label)
        is_swapped = any(_likeness(got.label, other.label) > own for _, other in pairs)
        is_repeated = any(
            _words(each.label) == _words(got.label) and other.label != want.label for each, other in pairs
        )
        if is_swapped or is_repeated or (plot.exact_words and _words(got.label) != _words(want.label)):
            return Difference("other_words", got.label, want.label)
    return None


def _is_same(got: Series, want: Series, tolerance: Tolerance) -> bool:
    if (got.kind, got.data.shape) != (want.kind, want.data.shape) or (want.names and got.names != want.names):
        return False
    # Where a bar for a category stands, and from which end a line is drawn, does not show.
    part = slice(bool(want.names), None)
    readings = [got.data, got.data[::-1]] if got.kind == "line" else [got.data]
    wanted = want.data[..., part]
    return any(
        (is_close(data[..., part], wanted, tolerance) | (np.isnan(data[..., part]) & np.isnan(wanted))).all()
        for data in readings
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\w", text.casefold())


def _likeness(one: str, other: str) -> int:
    """Counts the words that they share, where `val` counts as `validation`."""
    return len({word[:3] for word in _words(one)} & {word[:3] for word in _words(other)})

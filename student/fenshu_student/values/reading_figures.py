"""Reads the data and the words out of a live matplotlib figure."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.values.marks import Series

MAX_PICTURE_BYTES = 300_000
_PICTURE_PIXELS = 560
_NONE = ("None", "none", "", " ")

Colour = tuple[float, ...]


class _Drawn(NamedTuple):
    series: Series
    """Its label is the artist's own, which the legend may not show."""
    colours: list[Colour]
    """There is one colour for all its marks, or one for each."""


def panels_of(drawing: Any) -> list[tuple[Any, ...]]:
    """Lists the fields of a `Panel` for each subplot with data, from the top left. Twin axes count as one."""
    places: dict[tuple[float, ...], list[Any]] = {}
    for axes in drawing.axes if isinstance(drawing.axes, list) else [drawing]:
        if axes.has_data() and axes.get_label() != "<colorbar>":
            box = axes.get_position(original=True)
            places.setdefault((-round(box.y1, 2), round(box.x0, 2)), []).append(axes)
    return [_panel(twins) for _, twins in sorted(places.items())]


def picture_of(drawing: Any) -> bytes:
    """Gives a small PNG, or nothing if it cannot be drawn."""
    figure = drawing if isinstance(drawing.axes, list) else drawing.figure
    data = io.BytesIO()
    try:
        figure.savefig(
            data, format="png", dpi=_PICTURE_PIXELS / max(figure.get_size_inches()), bbox_inches="tight"
        )
    except Exception:
        return b""
    return data.getvalue() if data.tell() <= MAX_PICTURE_BYTES else b""


def _panel(twins: list[Any]) -> tuple[Any, ...]:
    first, figure = twins[0], twins[0].figure
    legends = [*filter(None, (axes.get_legend() for axes in twins)), *figure.legends]
    entries = [
        (text.get_text(), _colours(handle)[:1])
        for legend in legends
        for text, handle in zip(legend.get_texts(), legend.legend_handles)
    ]
    found = [item for axes in twins for item in _drawn(axes)]
    series = tuple(_labelled([item for item in found if isinstance(item, _Drawn)], entries))
    title = " ".join(filter(None, map(first.get_title, ("left", "center", "right")))) or figure.get_suptitle()
    words = title, first.get_xlabel() or figure.get_supxlabel(), first.get_ylabel() or figure.get_supylabel()
    unread = tuple(item for item in found if isinstance(item, str))
    return series, *(text.strip() for text in words), (first.get_xscale(), first.get_yscale()), unread


def _labelled(drawn: list[_Drawn], entries: list[tuple[str, list[Colour]]]) -> Iterator[Series]:
    """Gives each series the text that the legend shows for it."""
    texts = [text for text, _ in entries]
    by_colour = {colours[0]: text for text, colours in entries if colours}
    if not texts or any(series.label in texts for series, _ in drawn):
        yield from (series if series.label in texts else series._replace(label="") for series, _ in drawn)
    elif len(by_colour) == len(texts) and by_colour.keys() <= {
        colour for item in drawn for colour in item.colours
    }:
        # The texts were given to the legend itself, so a reader goes by the colours.
        for series, colours in drawn:
            labels = [by_colour.get(colour, "") for colour in colours]
            if len(labels) == len(series.data):
                yield from _split(series, labels)
            else:
                yield series._replace(label=labels[0] if labels else "")
    else:
        yield from (
            series._replace(label=text) for (series, _), text in zip(drawn, texts + [""] * len(drawn))
        )


def _split(series: Series, labels: list[str]) -> Iterator[Series]:
    for label in dict.fromkeys(labels):
        rows = [at for at, own in enumerate(labels) if own == label]
        names = tuple(series.names[at] for at in rows) if series.names else ()
        bases = tuple(series.bases[at] for at in rows) if series.bases else ()
        yield series._replace(label=label, data=series.data[rows], names=names, bases=bases)


def _colours(artist: Any) -> list[Colour]:
    from matplotlib.colors import to_rgba_array

    if hasattr(artist, "update_scalarmappable"):
        artist.update_scalarmappable()  # Until it is shown, a collection has not applied its colour map.
    read = getattr(artist, "get_facecolor", None) or getattr(artist, "get_color", None)
    return [*map(tuple, to_rgba_array(read())[:, :3].round(3).tolist())] if read else []


def _floats(values: Any) -> np.ndarray:
    return np.asarray(np.ma.filled(np.ma.asarray(values).astype(float), np.nan))


def _drawn(axes: Any) -> Iterator[_Drawn | str]:
    """Yields what each artist shows, or the name of its class if it cannot be read."""

    def read(artist: Any, kind: str, data: Any) -> _Drawn:
        colours = [] if kind == "image" else _colours(artist)
        return _Drawn(Series(kind, str(artist.get_label()), _floats(data)), colours)

    for line in axes.lines:
        # A guide such as `axhline` is placed by the frame, and is no data.
        if line.get_visible() and line.get_transform() == axes.transData and len(points := line.get_xydata()):
            has_marker = str(line.get_marker()) not in _NONE
            if line.get_linestyle() not in _NONE:
                yield read(line, "dot" if has_marker and len(points) == 1 else "line", points)
            elif has_marker:
                yield read(line, "points", _in_order(points))
    for collection in axes.collections:
        if type(collection).__name__ != "PathCollection":
            yield type(collection).__name__
        elif collection.get_visible():
            series, colours = read(collection, "points", collection.get_offsets())
            order = _order(series.data)
            colours = [colours[at] for at in order] if len(colours) == len(order) else colours
            yield _Drawn(series._replace(data=series.data[order]), colours)
    containers = [container for container in axes.containers if type(container).__name__ == "BarContainer"]
    for container in containers:
        yield from _bars(axes, container)
    in_bars = {id(patch) for container in containers for patch in container}
    yield from (_outline(axes, patch) for patch in axes.patches if id(patch) not in in_bars)
    yield from (read(image, "image", image.get_array()) for image in axes.images if image.get_visible())


def _order(points: np.ndarray) -> np.ndarray:
    return np.lexsort(np.round(points, 9).T[::-1])


def _in_order(points: np.ndarray) -> np.ndarray:
    return np.asarray(points[_order(points)])


def _bars(axes: Any, container: Any) -> Iterator[_Drawn]:
    bars = [bar for bar in container if bar.axes and bar.get_visible()]
    is_horizontal = container.orientation == "horizontal"
    if is_horizontal:
        rows = [(bar.get_y() + bar.get_height() / 2, bar.get_width(), bar.get_x()) for bar in bars]
    else:
        rows = [(bar.get_x() + bar.get_width() / 2, bar.get_height(), bar.get_y()) for bar in bars]
    table = _floats(rows).reshape(-1, 3)
    order = _order(table)
    bars, series = [bars[at] for at in order], _as_bars(axes, table[order], is_horizontal)
    # `bar` labels the container or else each bar, and `hist` labels its first bar.
    own = [str(part.get_label()) for part in (container, *bars)]
    labels = [label for label in own if label and not label.startswith("_")]
    if len(set(labels)) > 1:
        yield from (_Drawn(part, []) for part in _split(series, own[1:]))
    else:
        colours = [colour for bar in bars for colour in _colours(bar)]
        yield _Drawn(series._replace(label=labels[0] if labels else ""), colours)


def _outline(axes: Any, patch: Any) -> _Drawn | str:
    """Reads the outline of a histogram, which `stairs` and `hist(histtype="step")` draw, as its bars."""
    if type(patch).__name__ in ("StepPatch", "Polygon"):
        corners = _floats(patch.get_path().vertices)
        for is_horizontal, (along, up) in ((False, corners.T), (True, corners.T[::-1])):
            # It rises at each edge and runs level to the next. If it is filled, it then returns along its base.
            end = int(np.argmax(along)) + 2 if len(along) else 0
            edges, tops = along[:end:2], up[1 : end - 1 : 2]
            is_stepped = np.array_equal(edges, along[1:end:2]) and np.array_equal(tops, up[2:end:2])
            if end >= 4 and is_stepped and (np.diff(edges) > 0).all() and (up[end - 1 :] == up[0]).all():
                table = np.column_stack(
                    [(edges[:-1] + edges[1:]) / 2, tops - up[0], np.full(len(tops), up[0])]
                )
                series = _as_bars(axes, table, is_horizontal)
                return _Drawn(series._replace(label=str(patch.get_label())), _colours(patch))
    return type(patch).__name__


def _as_bars(axes: Any, table: np.ndarray, is_horizontal: bool) -> Series:
    """Takes each bar's position, length and base. A label on the axis says what the bars beside it stand for."""
    series = Series("bars", "", table[:, :2].copy(), (), tuple(table[:, 2].tolist()), is_horizontal)
    axis = axes.yaxis if is_horizontal else axes.xaxis
    if type(axis.get_major_locator()).__name__ not in ("FixedLocator", "StrCategoryLocator"):
        return series
    formatter, ticks = axis.get_major_formatter(), _floats(axis.get_majorticklocs())
    texts = [str(text) for text in formatter.format_ticks(axis.get_majorticklocs())]
    if not any(texts) or type(formatter).__name__ in ("ScalarFormatter", "LogFormatterSciNotation"):
        return series
    nearest = [int(np.abs(ticks - place).argmin()) for place in table[:, 0]]
    try:
        numbers = np.array([float(text) for text in texts])
    except ValueError:
        return series._replace(names=tuple(texts[at] for at in nearest))
    # pandas puts its bars at 0, 1, 2 and so on, and writes their numbers below. Other labels only round their ticks.
    is_counted = np.array_equal(ticks, np.arange(len(ticks)))
    slack = 0 if is_counted else np.abs(np.diff(ticks)).min(initial=1) / 2
    if (np.abs(numbers - ticks) > slack).any():
        series.data[:, 0] = numbers[nearest]
    return series

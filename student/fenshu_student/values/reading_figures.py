"""Reads the data and the words out of a live matplotlib figure."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np

MAX_PICTURE_BYTES = 300_000
_PICTURE_PIXELS = 560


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
    entries = [text.get_text() for legend in legends for text in legend.get_texts()]
    drawn = [item for axes in twins for item in _drawn(axes)]
    own = [str(artist.get_label()) for artist, *_ in drawn]
    labels = [label if label in entries else "" for label in own]
    if not set(own) & set(entries):
        # Labels that were given to the legend itself go to the series in the order of drawing.
        labels = entries + [""] * len(own)
    series = [
        (kind, label, np.asarray(data, float), names)
        for (_, kind, data, names), label in zip(drawn, labels)
        if kind
    ]
    title = " ".join(filter(None, map(first.get_title, ("left", "center", "right")))) or figure.get_suptitle()
    words = title, first.get_xlabel() or figure.get_supxlabel(), first.get_ylabel() or figure.get_supylabel()
    unread = tuple(type(artist).__name__ for artist, kind, *_ in drawn if not kind)
    return series, *(text.strip() for text in words), (first.get_xscale(), first.get_yscale()), unread


def _drawn(axes: Any) -> Iterator[tuple[Any, str, Any, tuple[str, ...]]]:
    """Yields each artist, with its kind, data and category names. The kind is empty for one that cannot be read."""
    for line in axes.lines:
        # A guide such as `axhline` is placed by the frame, and is no data.
        if line.get_visible() and line.get_transform() == axes.transData and len(points := line.get_xydata()):
            is_joined = line.get_linestyle() not in ("None", "none", "", " ")
            yield line, "line" if is_joined else "points", points if is_joined else _in_order(points), ()
    for collection in axes.collections:
        kind = "points" if type(collection).__name__ == "PathCollection" else ""
        yield collection, kind, _in_order(np.ma.filled(collection.get_offsets(), np.nan)), ()
    bars = [container for container in axes.containers if type(container).__name__ == "BarContainer"]
    for container in bars:
        # `bar` labels the container, and `hist` labels its first bar.
        labelled = (part for part in (container, *container) if not str(part.get_label()).startswith("_"))
        yield next(labelled, container), "bars", *_bars(axes, container)
    in_bars = {id(patch) for container in bars for patch in container}
    yield from ((patch, "", (), ()) for patch in axes.patches if id(patch) not in in_bars)
    for image in axes.images:
        yield image, "image", np.ma.filled(image.get_array().astype(float), np.nan), ()


def _in_order(points: np.ndarray) -> np.ndarray:
    return points[np.lexsort(np.round(points, 9).T[::-1])]


def _bars(axes: Any, container: Any) -> tuple[np.ndarray, tuple[str, ...]]:
    """Gives each bar's position and length, and the bars' names if they stand for categories."""
    if container.orientation == "horizontal":
        axis, bars = axes.yaxis, [(bar.get_center()[1], bar.get_width()) for bar in container]
    else:
        axis, bars = axes.xaxis, [(bar.get_center()[0], bar.get_height()) for bar in container]
    rows = np.array(bars, float).reshape(-1, 2)
    is_numeric = type(axis.get_major_formatter()).__name__ in ("ScalarFormatter", "LogFormatterSciNotation")
    if not bars or is_numeric:
        return _in_order(rows), ()
    ticks, texts = np.asarray(axis.get_ticklocs()), [label.get_text() for label in axis.get_ticklabels()]
    names = [texts[np.abs(ticks - place).argmin()] for place in rows[:, 0]] if texts else []
    order = np.argsort(names, kind="stable")
    return (rows[order], tuple(names[at] for at in order)) if names else (_in_order(rows), ())

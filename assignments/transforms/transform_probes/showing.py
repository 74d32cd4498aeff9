"""Puts a figure and its caption in the notebook, still or under sliders."""

import io
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, Image, display
from matplotlib.figure import Figure

from .calling import describe, quietly
from .words import say

Picture = tuple[Figure, str]

_PIXELS_PER_INCH = 96
_SHARPNESS = 1.5
# A slider may redraw in one thread while a cell runs in another, and Matplotlib is not thread-safe.
_RENDERING = threading.Lock()


def still(figure: Figure, caption: str) -> None:
    display(Image(_png(figure), width=_width(figure)), HTML(_paragraph(caption)))


def live(
    draw: Callable[..., Picture],
    controls: Sequence[Any],
    language: str,
    presets: Mapping[str, Sequence[float]] | None = None,
) -> None:
    """Shows `draw(*values of the controls)`. One image is updated in place, so nothing flickers."""
    image, caption = widgets.Image(format="png"), widgets.HTML()

    def redraw(_: Any = None) -> None:
        try:
            figure, text = draw(*(control.value for control in controls))
        except Exception as error:  # JupyterLab would hide a slider's traceback in its log.
            caption.value = _paragraph(say("probe_failed", language, error=describe(error)))
            return
        image.layout.width = f"{_width(figure)}px"
        image.value, caption.value = _png(figure), _paragraph(text)

    def jump_to(values: Sequence[float], _: widgets.Button) -> None:
        for control, value in zip(controls, values):
            control.unobserve(redraw, "value")  # Draw once, not once for each slider.
            control.value = value
            control.observe(redraw, "value")
        redraw()

    buttons = []
    for label, values in (presets or {}).items():
        buttons.append(widgets.Button(description=label, layout={"width": "135px"}))
        buttons[-1].on_click(partial(jump_to, values))
    for control in controls:
        control.observe(redraw, "value")
    with quietly():
        redraw()
    display(widgets.VBox([_row(buttons), _row(controls), image, caption]))


def slider(kind: Any, label: str, **settings: Any) -> Any:
    return kind(
        description=label,
        style={"description_width": "initial"},
        layout={"width": "250px", "margin": "2px 20px 2px 2px"},
        **settings,
    )


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    with _RENDERING:
        figure.savefig(buffer, format="png", dpi=_PIXELS_PER_INCH * _SHARPNESS)
    return buffer.getvalue()


def _width(figure: Figure) -> int:
    return round(figure.get_figwidth() * _PIXELS_PER_INCH)


def _paragraph(html: str) -> str:
    return f'<p style="max-width: 52em; margin: 0.4em 0; line-height: 1.6; font-size: 14px">{html}</p>'


def _row(children: Sequence[Any]) -> widgets.Box:
    return widgets.Box(list(children), layout={"flex_flow": "row wrap", "align_items": "center"})

"""Puts panels, tables and probes on the page, in the colours of the notebook's theme."""

import base64
from collections.abc import Callable, Iterable, Sequence
from html import escape

import ipywidgets as widgets
from IPython.display import HTML, display

from .drawing import Panel
from .words import Say

View = tuple[Sequence[Panel], str]
"""A probe's panels, and its verdict as HTML."""


def paragraph(text: str, strong: bool = False) -> str:
    weight = "bold" if strong else "normal"
    return f'<p style="margin:6px 0;line-height:1.5;font-weight:{weight}">{escape(text)}</p>'


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        style = "padding:3px 12px;text-align:right;border-bottom:1px solid #8886;line-height:1.5"
        inside = "".join(f'<{tag} style="{style}">{escape(str(cell))}</{tag}>' for cell in cells)
        return f"<tr>{inside}</tr>"

    body = line("th", header) + "".join(line("td", row) for row in rows)
    return f'<table style="border-collapse:collapse;margin:6px 0;font-size:inherit">{body}</table>'


def _caption(panel: Panel) -> str:
    style = f"max-width:{panel.width}px;line-height:1.4;text-align:center"
    return f'<div style="{style}">{escape(panel.caption)}</div>'


def show(panels: Sequence[Panel] = (), html: str = "") -> None:
    figures = "".join(
        f'<div><img src="data:image/png;base64,{base64.b64encode(panel.png).decode()}" '
        f'width="{panel.width}" alt="{escape(panel.caption)}" style="margin:0">{_caption(panel)}</div>'
        for panel in panels
    )
    display(HTML(f'<div style="display:flex;flex-wrap:wrap;gap:12px">{figures}</div>{html}'))


def slider(label: str, value: float, low: float, high: float, step: float) -> widgets.FloatSlider:
    return widgets.FloatSlider(
        value,
        min=low,
        max=high,
        step=step,
        description=label,
        readout_format=".0f" if step >= 1 else ".2f",
        style={"description_width": "80px"},
    )


def choice(label: str, options: Sequence[str]) -> widgets.ToggleButtons:
    return widgets.ToggleButtons(
        options=options, description=label, style={"description_width": "80px", "button_width": "auto"}
    )


def row(*children: widgets.Widget) -> widgets.Box:
    return widgets.Box(children, layout={"flex_flow": "row wrap", "grid_gap": "0 12px"})


def probe(
    controls: widgets.Widget, inputs: Iterable[widgets.Widget], view: Callable[[], View], say: Say
) -> None:
    """Show the controls above `view()`, and redraw it in place whenever an input changes."""
    gallery, verdict = row(), widgets.HTML()

    def redraw(_change: object = None) -> None:
        try:
            panels, verdict.value = view()
        except Exception as error:  # In a widget's callback, a traceback would go unseen.
            apology = say("Your function failed at this setting: ", "你的函式在這組設定下出錯了：")
            verdict.value = paragraph(f"{apology}{type(error).__name__}: {error}", strong=True)
            return
        while len(gallery.children) < len(panels):
            gallery.children += (widgets.VBox([widgets.Image(format="png"), widgets.HTML()]),)
        for index, frame in enumerate(gallery.children):
            frame.layout.display = None if index < len(panels) else "none"
        for frame, panel in zip(gallery.children, panels):
            image, caption = frame.children
            image.value, image.width, caption.value = panel.png, panel.width, _caption(panel)

    for widget in inputs:
        widget.observe(redraw, "value")
    redraw()
    display(widgets.VBox([controls, gallery, verdict]))

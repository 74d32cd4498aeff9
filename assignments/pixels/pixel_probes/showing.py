"""Text, tables and controls, in the colours of the notebook's theme."""

from collections.abc import Iterable, Sequence
from html import escape

import ipywidgets as widgets
from IPython.display import HTML, display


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


def show(panels: Sequence[str] = (), html: str = "") -> None:
    display(HTML(page(panels, html)))


def page(panels: Sequence[str], html: str) -> str:
    return f"<div>{''.join(panels)}</div>{html}"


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

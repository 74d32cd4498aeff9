"""Puts text and probes on the page, in the student's language."""

from collections.abc import Callable, Sequence
from html import escape

import ipywidgets as widgets
from IPython.display import HTML, display

Say = Callable[[str, str], str]


def speaker(language: str) -> Say:
    """A function that takes the English and the Traditional Chinese, and returns one of them."""
    return lambda english, chinese: chinese if language == "zh-TW" else english


def paragraph(text: str) -> str:
    return f'<p style="margin:6px 0;line-height:1.5;font-weight:bold">{escape(text)}</p>'


def show(*blocks: str) -> None:
    display(HTML("".join(f"<div>{block}</div>" for block in blocks)))


def choice(label: str, options: Sequence[float], value: float) -> widgets.ToggleButtons:
    style = {"description_width": "70px", "button_width": "60px"}
    return widgets.ToggleButtons(options=options, value=value, description=label, style=style)


def probe(
    controls: Sequence[widgets.Widget], inputs: Sequence[widgets.Widget], view: Callable[[], str], say: Say
) -> None:
    """Shows the controls above `view()`, and redraws it in place whenever an input changes."""
    page = widgets.HTML()

    def redraw(_change: object = None) -> None:
        try:
            page.value = view()
        except Exception as error:  # In a widget's callback, a traceback would go unseen.
            apology = say("Your function failed at this setting: ", "你的函式在這組設定下出錯了：")
            page.value = paragraph(f"{apology}{type(error).__name__}: {error}")

    for widget in inputs:
        widget.observe(redraw, "value")
    redraw()
    display(widgets.VBox([*controls, page]))

"""Puts text and controls on the page, in the student's language."""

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

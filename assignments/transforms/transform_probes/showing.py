"""A figure with its caption, and the controls above it."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, display
from matplotlib.figure import Figure

from fenshu_student import picture


def captioned(figure: Figure, caption: str) -> str:
    style = "max-width: 52em; margin: 0.4em 0; line-height: 1.6; font-size: 14px"
    return f'{picture(figure)}<div style="{style}">{caption}</div>'


def still(figure: Figure, caption: str) -> None:
    display(HTML(captioned(figure, caption)))


def slider(kind: Any, label: str, **settings: Any) -> Any:
    return kind(
        description=label,
        style={"description_width": "initial"},
        layout={"width": "250px", "margin": "2px 20px 2px 2px"},
        **settings,
    )


def preset_buttons(presets: Mapping[str, Sequence[float]], sliders: Sequence[Any]) -> widgets.Box:
    def jump_to(values: Sequence[float], _: widgets.Button) -> None:
        with ExitStack() as held:  # All move before any is heard, so the picture is drawn once.
            for control, value in zip(sliders, values):
                held.enter_context(control.hold_trait_notifications())
                control.value = value

    buttons = [widgets.Button(description=label, layout={"width": "135px"}) for label in presets]
    for button, values in zip(buttons, presets.values()):
        button.on_click(partial(jump_to, values))
    return row(buttons)


def row(children: Sequence[Any]) -> widgets.Box:
    return widgets.Box(list(children), layout={"flex_flow": "row wrap", "align_items": "center"})

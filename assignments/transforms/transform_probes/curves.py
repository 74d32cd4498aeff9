"""Draws the boundary of six weights over the curve that they should give."""

from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from fenshu_student import demonstration, live

from .drawing import Plane, outline, panels, unit_circle
from .showing import captioned, row, slider, still
from .weights import Function, as_weights, ask_for_weights, in_batches
from .words import say

_WIDE_PLANE = Plane("x", 4)


@demonstration
def any_quadratic(phi2: Function, weights: Any, language: str) -> None:
    w = as_weights(weights, 6)
    figure, (axes,) = panels(1)
    _WIDE_PLANE.draw(axes)
    if w is not None:
        _WIDE_PLANE.shade(axes, in_batches(phi2, _WIDE_PLANE.grid()) @ w)
    still(figure, say("six_numbers" if w is None else "any_quadratic", language))


@demonstration
def your_circle(phi2: Function, circle_weights: Function, language: str) -> None:
    across, up, radius = (
        slider(widgets.FloatSlider, say(label, language), value=value, min=lowest, max=3, step=0.25)
        for label, value, lowest in [("center_across", 1, -3), ("center_up", -0.5, -3), ("radius", 2, 0.5)]
    )

    def view() -> str:
        center = np.array([across.value, up.value])
        target = center + radius.value * unit_circle()
        return captioned(*_picture(phi2, _WIDE_PLANE, target, language, circle_weights, center, radius.value))

    live(view, row([across, up, radius]))


@demonstration
def tilted_ellipse(phi2: Function, tilted_ellipse_weights: Function, language: str) -> None:
    cosine, sine = unit_circle().T
    total, difference = 3 + cosine / np.sqrt(2), 4 + sine
    target = np.column_stack([total + difference, total - difference]) / 2
    still(*_picture(phi2, Plane("x", 1.5, (3.5, -0.5)), target, language, tilted_ellipse_weights))


@demonstration
def parabola(phi2: Function, parabola_weights: Function, language: str) -> None:
    across = np.linspace(-2, 2, 200)
    target = np.column_stack([across, 1 - 2 * across**2])
    still(*_picture(phi2, Plane("x", 2), target, language, parabola_weights))


@demonstration
def lifted_line(phi2: Function, lift_line: Function, language: str) -> None:
    target = np.array([[-5, -2], [5, 3]])
    still(*_picture(phi2, _WIDE_PLANE, target, language, lift_line, np.array([1.0, 1.0, -2.0])))


def _picture(
    phi2: Function, plane: Plane, target: np.ndarray, language: str, answer: Function, *arguments: Any
) -> tuple[Figure, str]:
    weights, trouble = ask_for_weights(answer, *arguments, count=6, language=language)
    figure, (axes,) = panels(1)
    plane.draw(axes)
    outline(axes, target)
    if weights is None:
        return figure, say("target_only", language) + trouble
    plane.shade(axes, in_batches(phi2, plane.grid()) @ weights)
    return figure, say("your_boundary", language, name=answer.__name__)

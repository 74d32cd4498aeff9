"""Draws the boundary of six weights over the curve that they should give."""

from typing import Any

import ipywidgets as widgets
import numpy as np

from .calling import Attempt, Function, as_weights, ask_for_weights, in_batches, quietly
from .drawing import Plane, outline, panels, unit_circle
from .showing import Picture, live, slider, still
from .words import say, what_happened

_WIDE_PLANE = Plane("x", 4)


@quietly()
def any_quadratic(phi2: Function, weights: Any, language: str) -> None:
    w = as_weights(weights, 6).weights
    figure, (axes,) = panels(1)
    _WIDE_PLANE.draw(axes)
    if w is not None:
        _WIDE_PLANE.shade(axes, in_batches(phi2, _WIDE_PLANE.grid()) @ w)
    still(figure, say("six_numbers" if w is None else "any_quadratic", language))


def your_circle(phi2: Function, circle_weights: Function, language: str) -> None:
    def draw(across: float, up: float, radius: float) -> Picture:
        center = np.array([across, up])
        attempt = as_weights(circle_weights(center, radius), 6)
        return _picture(
            phi2, attempt, _WIDE_PLANE, center + radius * unit_circle(), "circle_weights", language
        )

    ranges = [("center[0]", 1, -3), ("center[1]", -0.5, -3), ("radius", 2, 0.5)]
    sliders = [
        slider(widgets.FloatSlider, label, value=value, min=lowest, max=3, step=0.25)
        for label, value, lowest in ranges
    ]
    live(draw, sliders, language)


@quietly()
def tilted_ellipse(phi2: Function, tilted_ellipse_weights: Function, language: str) -> None:
    cosine, sine = unit_circle().T
    total, difference = 3 + cosine / np.sqrt(2), 4 + sine
    target = np.column_stack([total + difference, total - difference]) / 2
    attempt = ask_for_weights(tilted_ellipse_weights, count=6)
    still(*_picture(phi2, attempt, Plane("x", 1.5, (3.5, -0.5)), target, "tilted_ellipse_weights", language))


@quietly()
def parabola(phi2: Function, parabola_weights: Function, language: str) -> None:
    across = np.linspace(-2, 2, 200)
    target = np.column_stack([across, 1 - 2 * across**2])
    attempt = ask_for_weights(parabola_weights, count=6)
    still(*_picture(phi2, attempt, Plane("x", 2), target, "parabola_weights", language))


@quietly()
def lifted_line(phi2: Function, lift_line: Function, language: str) -> None:
    attempt = ask_for_weights(lift_line, np.array([1.0, 1.0, -2.0]), count=6)
    still(*_picture(phi2, attempt, _WIDE_PLANE, np.array([[-5, -2], [5, 3]]), "lift_line", language))


def _picture(
    phi2: Function, attempt: Attempt, plane: Plane, target: np.ndarray, name: str, language: str
) -> Picture:
    figure, (axes,) = panels(1)
    plane.draw(axes)
    outline(axes, target)
    if attempt.weights is None:
        return figure, say("target_only", language) + what_happened(attempt, name, language)
    plane.shade(axes, in_batches(phi2, plane.grid()) @ attempt.weights)
    return figure, say("your_boundary", language, name=name)

"""The circle transform: the same points and the same weights, seen in X and in Z."""

from functools import partial

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from fenshu_student import demonstration, live

from .datasets import RADIUS, island, polynomial_features
from .drawing import INK, X_PLANE, X_TITLE, Z_PLANE, Z_TITLE, Plane, outline, panels, scatter, unit_circle
from .showing import captioned, preset_buttons, row, slider, still
from .weights import Function, in_batches
from .words import WORDS, say

PRESETS = [(0.6, -1, -1), (-0.6, 1, 1), (0.6, -1, -2), (0.6, -1, 2), (0.6, 1, 2)]
# Zero is left out, as it is in the contract of boundary_kind.
_WEIGHT_STEPS = [(f"{tenths / 10:+.1f}", tenths / 10) for tenths in range(-20, 21) if tenths]


def the_problem(language: str) -> None:
    figure, (left, right) = panels(2)
    for axes in (left, right):
        X_PLANE.draw(axes)
        scatter(axes, *island())
    for height, slope in [(0.1, 0.9), (-0.7, -0.5), (0.72, -0.2)]:
        left.axline((0, height), slope=slope, color=INK, linewidth=1.2)
    right.plot(*(RADIUS * unit_circle()).T, color=INK)
    still(figure, say("the_problem", language))


@demonstration
def journey(phi_circle: Function, language: str) -> None:
    """Slides every point, and the circle between the classes, from X to Z."""
    points, labels = island()
    ring = RADIUS * unit_circle()

    def on_the_way(start: np.ndarray, share: float) -> np.ndarray:
        return (1 - share) * start + share * np.asarray(phi_circle(start))[:, 1:]

    progress = slider(widgets.IntSlider, say("progress", language), value=100, step=5)

    def view() -> str:
        percent, share = progress.value, progress.value / 100
        figure, (left, right) = panels(2)
        X_PLANE.draw(left, X_TITLE)
        scatter(left, points, labels)
        outline(left, ring)
        letter, title = {0: ("x", X_TITLE), 100: ("z", Z_TITLE)}.get(percent, ("", f"{percent}%"))
        Plane(letter, 1.1 - share / 2, (share / 2, share / 2)).draw(right, title)
        scatter(right, on_the_way(points, share), labels)
        outline(right, on_the_way(ring, share)[: 51 if percent == 100 else None])  # The quarters coincide.
        return captioned(figure, say("journey_done" if percent == 100 else "journey", language))

    live(view, progress)


@demonstration
def best_line(phi_circle: Function, predict_in_z: Function, error_rate: Function, language: str) -> None:
    """Compares the best of many lines in X with one line in Z."""
    points, labels = island()
    plain = polynomial_features(points, 1)
    lines = [
        np.array([offset, np.cos(angle), np.sin(angle)])
        for angle in np.linspace(0, 2 * np.pi, 40, endpoint=False)
        for offset in np.linspace(-1.2, 1.2, 25)
    ]
    line = min(lines, key=lambda w: error_rate(np.asarray(predict_in_z(plain, w)), labels))
    circle = np.array(PRESETS[0])
    figure, (left, right) = panels(2)
    errors = []
    for axes, transform, w in [
        (left, partial(polynomial_features, degree=1), line),
        (right, phi_circle, circle),
    ]:
        predicted = np.asarray(predict_in_z(np.asarray(transform(points)), w))
        errors.append(float(error_rate(predicted, labels)))
        X_PLANE.draw(axes, rf"$E_\mathrm{{in}} = {errors[-1]:.2f}$")
        X_PLANE.shade(axes, in_batches(transform, X_PLANE.grid()) @ w)
        scatter(axes, points, labels, predicted)
    still(figure, say("best_line", language, count=len(lines), line=errors[0], circle=errors[1]))


def both_spaces(phi_circle: Function, w: np.ndarray, predicted: np.ndarray) -> Figure:
    points, labels = island()
    figure, (left, right) = panels(2)
    X_PLANE.draw(left, X_TITLE)
    X_PLANE.shade(left, in_batches(phi_circle, X_PLANE.grid()) @ w)
    scatter(left, points, labels, predicted)
    Z_PLANE.draw(right, Z_TITLE)
    Z_PLANE.shade(right, polynomial_features(Z_PLANE.grid(), 1) @ w)
    scatter(right, np.asarray(phi_circle(points))[:, 1:], labels, predicted)
    unreachable = {"facecolor": "#777777", "alpha": 0.35, "linewidth": 0}
    right.fill([-1, -1, 2, 2, 0, 0], [2, -1, -1, 0, 0, 2], **unreachable)
    return figure


@demonstration
def side_by_side(
    phi_circle: Function, predict_in_z: Function, error_rate: Function, boundary_kind: Function, language: str
) -> None:
    """Three weights on sliders: always a line in Z, and a curve in X that the student's function names."""
    points, labels = island()
    sliders = [
        slider(widgets.SelectionSlider, label, options=_WEIGHT_STEPS, value=weight)
        for label, weight in zip(["w₀", "w₁", "w₂"], PRESETS[0])
    ]

    def view() -> str:
        w = np.array([slider.value for slider in sliders])
        predicted = np.asarray(predict_in_z(np.asarray(phi_circle(points)), w))
        kind = str(boundary_kind(w))
        verdict = say("verdict", language, kind=kind, error=float(error_rate(predicted, labels)))
        meaning = say(f"kind_{kind}", language) if f"kind_{kind}" in WORDS else ""
        return captioned(both_spaces(phi_circle, w, predicted), f"{verdict}<br>{meaning}")

    presets = {f"({a:g}, {b:g}, {c:g})": (a, b, c) for a, b, c in PRESETS}
    live(view, preset_buttons(presets, sliders), row(sliders))

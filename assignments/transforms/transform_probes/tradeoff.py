"""E_in against E_out as the degree of the transform, and with it the VC dimension, grows."""

from functools import cache
from typing import NamedTuple

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from fenshu_student import demonstration, live

from .datasets import NOISE, noisy_oval, polynomial_features
from .drawing import INK, X_PLANE, panels, scatter
from .showing import captioned, row, slider
from .weights import Function
from .words import say

DEGREES = range(1, 9)
TRAINING_SIZES = (80, 160, 480)
_TRIALS = 12
_FRESH_POINTS = 500


class Fit(NamedTuple):
    """The weights for the first training set, and the errors averaged over all of them."""

    weights: np.ndarray
    e_in: float
    e_out: float


def fit(least_squares: Function, predict_in_z: Function, error_rate: Function, size: int, degree: int) -> Fit:
    def error(w: np.ndarray, points: np.ndarray, labels: np.ndarray) -> float:
        return float(error_rate(np.asarray(predict_in_z(polynomial_features(points, degree), w)), labels))

    weights, errors = [], []
    for trial in range(_TRIALS):
        points, labels = noisy_oval(size, seed=trial)
        features = polynomial_features(points, degree)
        # High degrees exceed the condition number that least_squares is promised; this basis does not.
        basis = np.linalg.inv(np.linalg.qr(features, mode="r"))
        w = basis @ np.asarray(least_squares(features @ basis, labels.astype(float)))
        weights.append(w)
        errors.append((error(w, points, labels), error(w, *noisy_oval(_FRESH_POINTS, seed=_TRIALS + trial))))
    return Fit(weights[0], *np.mean(errors, axis=0))


@demonstration
def price_of_degree(
    least_squares: Function, predict_in_z: Function, error_rate: Function, language: str
) -> None:
    @cache
    def fits(size: int) -> dict[int, Fit]:
        return {degree: fit(least_squares, predict_in_z, error_rate, size, degree) for degree in DEGREES}

    def view() -> str:
        degree, size = (slider.value for slider in sliders)
        chosen = fits(size)[degree]
        figure, (left, right) = panels(2)
        X_PLANE.draw(left, f"$Q = {degree}$")
        X_PLANE.shade(left, polynomial_features(X_PLANE.grid(), degree) @ chosen.weights)
        scatter(left, *noisy_oval(size, seed=0))
        _draw_errors(right, list(fits(size).values()), chosen)
        right.set_title(f"$N = {size}$")
        best = min(DEGREES, key=lambda order: fits(size)[order].e_out)
        figures = {"count": len(chosen.weights), "e_in": chosen.e_in, "e_out": chosen.e_out}
        return captioned(
            figure, say("tradeoff", language, degree=degree, best=best, trials=_TRIALS, **figures)
        )

    sliders = [
        slider(widgets.IntSlider, say("degree", language), value=6, min=DEGREES[0], max=DEGREES[-1]),
        slider(widgets.SelectionSlider, say("training_size", language), options=TRAINING_SIZES),
    ]
    live(view, row(sliders))


def _draw_errors(axes: Axes, fits: list[Fit], chosen: Fit) -> None:
    counts = [len(fitted.weights) for fitted in fits]
    axes.plot(counts, [fitted.e_out for fitted in fits], "s-", color="#8e24aa", label=r"$E_\mathrm{out}$")
    axes.plot(counts, [fitted.e_in for fitted in fits], "o-", color="#00897b", label=r"$E_\mathrm{in}$")
    axes.axhline(NOISE, color=INK, linestyle=":", linewidth=1)
    axes.axvline(len(chosen.weights), color="#ffd54f", linewidth=9, alpha=0.6, zorder=0)
    axes.set(xticks=counts, ylim=(0, 0.55), xlabel=r"$d_\mathrm{VC} = \tilde{d} + 1$")
    axes.legend(loc="upper right", ncols=2)

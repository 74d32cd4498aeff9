"""The student's two learning algorithms, before and after a transform."""

from functools import partial

import numpy as np

from fenshu_student import demonstration

from .datasets import island, noisy_oval, polynomial_features
from .drawing import X_PLANE, panels, scatter
from .showing import still
from .two_spaces import both_spaces
from .weights import Function, ask_for_weights, in_batches
from .words import say

# A line separates the first two of these beginnings of the data, but not the whole.
POINT_COUNTS = (4, 8, 60)
_PATIENCE_SECONDS = 1


@demonstration
def pla_in_x(pla: Function, predict_in_z: Function, error_rate: Function, language: str) -> None:
    """Gives pla more and more points. A right pla may never end on the last set, so it is stopped."""
    all_points, all_labels = island()
    figure, row = panels(len(POINT_COUNTS))
    reports = []
    for axes, count in zip(row, POINT_COUNTS):
        points, labels = all_points[:count], all_labels[:count]
        plain = polynomial_features(points, 1)
        w, report = ask_for_weights(pla, plain, labels, count=3, language=language, seconds=_PATIENCE_SECONDS)
        X_PLANE.draw(axes, f"$N = {count}$")
        if w is None:
            scatter(axes, points, labels)
        else:
            predicted = np.asarray(predict_in_z(plain, w))
            X_PLANE.shade(axes, polynomial_features(X_PLANE.grid(), 1) @ w)
            scatter(axes, points, labels, predicted)
            report = _pla_report(float(error_rate(predicted, labels)), language)
        reports.append(say("with_points", language, count=count) + report)
    still(figure, "<br>".join([*reports, say("no_line_exists", language)]))


@demonstration
def pla_in_z(
    pla: Function, phi_circle: Function, predict_in_z: Function, error_rate: Function, language: str
) -> None:
    points, labels = island()
    transformed = np.asarray(phi_circle(points), dtype=float)
    w, report = ask_for_weights(pla, transformed, labels, count=3, language=language)
    if w is None:
        figure, (axes,) = panels(1)
        X_PLANE.draw(axes)
        scatter(axes, points, labels)
    else:
        predicted = np.asarray(predict_in_z(transformed, w))
        figure = both_spaces(phi_circle, w, predicted)
        report = _pla_report(float(error_rate(predicted, labels)), language)
    still(figure, say("with_points", language, count=len(points)) + report)


@demonstration
def least_squares_in_z(
    least_squares: Function, phi2: Function, predict_in_z: Function, error_rate: Function, language: str
) -> None:
    points, labels = noisy_oval(120, seed=0)
    figure, row = panels(2)
    errors = []
    for axes, transform, title in zip(
        row, [partial(polynomial_features, degree=1), phi2], [r"\Phi_1", r"\Phi_2"]
    ):
        transformed = np.asarray(transform(points), dtype=float)
        w = np.asarray(least_squares(transformed, labels.astype(float)))
        predicted = np.asarray(predict_in_z(transformed, w))
        errors.append(float(error_rate(predicted, labels)))
        X_PLANE.draw(axes, rf"${title}:\ E_\mathrm{{in}} = {errors[-1]:.2f}$")
        X_PLANE.shade(axes, in_batches(transform, X_PLANE.grid()) @ w)
        scatter(axes, points, labels, predicted)
    still(figure, say("least_squares", language, line=errors[0], quadratic=errors[1]))


def _pla_report(error: float, language: str) -> str:
    return say("pla_gave_up" if error else "pla_separated", language, error=error)

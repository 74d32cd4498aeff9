"""What an activation buys: bent boundaries, and curves as close as one likes."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from fenshu_student import demonstration

from .drawing import GREY, ORANGE, chart, grid, panel, shade
from .showing import show
from .words import speaker


@demonstration
def bent_or_straight(collapse_linear: Callable, mlp_forward: Callable, language: str) -> None:
    say = speaker(language)
    random = np.random.default_rng(8)
    layers = [
        (random.normal(size=(out, fed)), random.normal(size=out)) for fed, out in pairwise((2, 8, 8, 1))
    ]
    W, b = collapse_linear(layers)
    points = grid(-3, 3, side=81)
    panels = []
    for network, caption in [
        ([(np.asarray(W), np.asarray(b))], say("Three layers, no activation", "三層，沒有激勵函數")),
        (layers, say("The same weights, with ReLU", "同一組權重，加上 ReLU")),
    ]:
        axes = chart("$x_1$", "$x_2$")
        shade(axes, points, np.asarray(mlp_forward(points, network)))
        panels.append(panel(axes, caption))
    show(panels)


@demonstration
def wider_and_wider(mlp_forward: Callable, language: str) -> None:
    say = speaker(language)
    x = np.linspace(0, 2 * np.pi, 241)
    panels = []
    for units in (3, 6, 24):
        # Each unit wakes up at one knot, and changes the slope to that of the next chord.
        knots = np.linspace(0, 2 * np.pi, units + 1)
        slopes = np.diff(np.sin(knots)) / np.diff(knots)
        layers = [(np.ones((units, 1)), -knots[:-1]), (np.diff(slopes, prepend=0)[None], np.zeros(1))]
        axes = chart("$x$", width=2.5)
        axes.plot(x, np.sin(x), "--", color=GREY)
        axes.plot(x, mlp_forward(x[:, None], layers), color=ORANGE)
        panels.append(panel(axes, say(f"{units} hidden units", f"{units} 個隱藏單元")))
    show(panels)

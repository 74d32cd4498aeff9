"""A linear classifier seen as templates and as geometry, and probe B."""

from collections.abc import Callable

import ipywidgets as widgets
import numpy as np
from pictures import flip

from .digits import WHITE, load_digits
from .drawing import SIGNED, chart, grid, panel, picture
from .measuring import accuracy
from .showing import View, paragraph, probe, row, show, slider, table
from .words import class_names, speaker

_START_IMAGE = (0.9, 0.7, 0.2, 0.1)
_START_WEIGHTS = ((1, 1, -1, -1), (1, -1, 1, -1), (-1, -1, 1, 1))
_HORSE = """
    ..#.............
    .###............
    #####...........
    ##.###..........
    ....########....
    ....#########...
    ....########.#..
    ....#.#..#.#.#..
    ....#.#..#.#....
    ....#.#..#.#....
"""


def four_pixels(linear_scores: Callable, language: str) -> None:
    say = speaker(language)
    names = class_names(say)
    pixels = [slider(f"x{index}", value, 0, 1, 0.05) for index, value in zip("₁₂₃₄", _START_IMAGE)]
    weights = [
        [slider(f"w{index}", value, -2, 2, 0.1) for index, value in zip("₁₂₃₄", start)]
        for start in _START_WEIGHTS
    ]
    biases = [slider("b", 0, -2, 2, 0.1) for _ in names]
    pages = [pixels] + [[*template, bias] for template, bias in zip(weights, biases)]
    template_names = [say(f"Template: {name}", f"模板：{name}") for name in names]

    def view() -> View:
        X = np.array([[pixel.value for pixel in pixels]])
        W = np.array([[weight.value for weight in template] for template in weights])
        b = np.array([bias.value for bias in biases])
        # Rounded, so that a tie on paper is a tie here; adding 0.0 turns -0.0 into 0.0.
        scores = np.round(np.asarray(linear_scores(X.copy(), W.copy(), b))[0], 9) + 0.0
        panels = [picture(X.reshape(2, 2), say("Image", "影像"), 1.4, white=1, numbers=True)] + [
            picture(template.reshape(2, 2), name, 1.4, white=2, signed=True, numbers=True)
            for template, name in zip(W, template_names)
        ]
        leaders = " = ".join(name for name, score in zip(names, scores) if score == scores.max())
        results = table(["", *names], [[say("Your score", "你算的分數"), *(f"{s:.2f}" for s in scores)]])
        return panels, results + paragraph(say("Highest score: ", "最高分：") + leaders, strong=True)

    tabs = widgets.Tab(
        [widgets.VBox([row(*page[:2]), row(*page[2:4]), *page[4:]]) for page in pages],
        titles=[say("Image", "影像"), *template_names],
    )
    probe(tabs, [control for page in pages for control in page], view, say)


def digit_templates(linear_scores: Callable, language: str) -> None:
    say = speaker(language)
    train, test = load_digits()
    means = np.array([train.images[train.labels == digit].mean(axis=0) for digit in range(10)])
    W = means.reshape(10, -1)
    # Without this handicap, the template with the most ink would win too often.
    b = np.array([-template @ template / 2 for template in W])
    X = test.images.reshape(len(test.images), -1).astype(float)
    score = accuracy(np.argmax(linear_scores(X, W.copy(), b), axis=1), test.labels)
    verdict = say(
        f"With these ten templates in place of 1,297 images, your linear_scores gets {score:.1%} right.",
        f"只留這十張模板、不留那 1,297 張影像，你的 linear_scores 準確率是 {score:.1%}。",
    )
    panels = [picture(mean, str(digit), width=0.65, white=WHITE) for digit, mean in enumerate(means)]
    show(panels, paragraph(verdict, strong=True))


def two_headed_horse(language: str) -> None:
    say = speaker(language)
    horse = np.pad([[255.0 * (mark == "#") for mark in line] for line in _HORSE.split()], 1)
    show(
        [
            picture(horse, say("Some horses face left", "有的馬朝左"), width=2.2),
            picture(flip(horse), say("Others face right", "有的馬朝右"), width=2.2),
            picture((horse + flip(horse)) / 2, say("One template for both", "兼顧兩邊的那張模板"), width=2.2),
        ]
    )


def score_geometry(linear_scores: Callable, language: str) -> None:
    say = speaker(language)
    points = grid(-3, 3, side=7)
    captions = [
        say("‖w‖ = 1: the score is the signed distance", "‖w‖ = 1：分數就是帶正負號的距離"),
        say("w and b doubled: same line, twice the score", "w 和 b 加倍：同一條線，兩倍的分數"),
    ]
    panels = []
    for factor, caption in enumerate(captions, start=1):
        W, b = factor * np.array([[0.8, 0.6]]), factor * np.array([0.5])
        scores = np.reshape(linear_scores(points.copy(), W.copy(), b), (7, 7))
        axes = chart("$x_1$", "$x_2$")
        x, y = points.T.reshape(2, 7, 7)
        axes.pcolormesh(x, y, scores, cmap=SIGNED, vmin=-8, vmax=8, shading="gouraud")
        lines = axes.contour(
            x, y, scores, [-4, -2, 0, 2, 4], colors="black", linewidths=[0.5, 0.5, 2, 0.5, 0.5]
        )
        # Each label goes where its line crosses x2 = -1.
        spots = [((level - b[0] + W[0, 1]) / W[0, 0], -1) for level in lines.levels]
        axes.clabel(lines, fontsize=9, manual=[spot for spot in spots if abs(spot[0]) < 2.8])
        foot = np.array([-1.3, 0.9])  # A point on the line.
        axes.arrow(*foot, *W[0], width=0.05, color="black", length_includes_head=True)
        axes.text(*(foot + W[0] / 2 + (-0.4, 0.3)), "$w$")
        panels.append(panel(axes, caption))
    show(panels)

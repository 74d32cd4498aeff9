"""A linear classifier seen as templates and as geometry, and probe B."""

from collections.abc import Callable

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from pictures import flip

from fenshu_student import demonstration, live

from .digits import WHITE, load_digits
from .drawing import BLUE, GREY, ORANGE, SIGNED, chart, grid, panel, tile
from .measuring import accuracy
from .showing import page, paragraph, row, show, slider, table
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


@demonstration
def four_pixels(linear_scores: Callable, language: str) -> None:
    say = speaker(language)
    names = class_names(say)
    pixels = [slider(f"x{index}", value, 0, 1, 0.05) for index, value in zip("₁₂₃₄", _START_IMAGE)]
    weights = [
        [slider(f"w{index}", value, -2, 2, 0.1) for index, value in zip("₁₂₃₄", start)]
        for start in _START_WEIGHTS
    ]
    # Any one bias can win the first image, and can still be beaten by repainting it.
    biases = [slider(say("Bias b", "偏差項 b"), 0, -1.5, 1.5, 0.1) for _ in names]
    groups = [pixels] + [[*template, bias] for template, bias in zip(weights, biases)]
    template_names = [say(f"Template: {name}", f"模板：{name}") for name in names]

    def view() -> str:
        X = np.array([[pixel.value for pixel in pixels]])
        W = np.array([[weight.value for weight in template] for template in weights])
        b = np.array([bias.value for bias in biases])
        # Rounded, so that a tie on paper is a tie here; adding 0.0 turns -0.0 into 0.0.
        scores = np.round(np.asarray(linear_scores(X, W, b))[0], 9) + 0.0
        panels = [tile(X.reshape(2, 2), say("Image", "影像"), 1.4, white=1, numbers=True)] + [
            _template(template, bias, name) for template, bias, name in zip(W, b, template_names)
        ]
        leaders = " = ".join(name for name, score in zip(names, scores) if score == scores.max())
        parts = {
            say("Match with the template", "和模板的內積"): np.round(scores - b, 9) + 0.0,
            say("+ bias", "+ 偏差項"): b,
            say("= your score", "= 你算的分數"): scores,
        }
        results = table(
            ["", *names], [[part, *(f"{x:.2f}" for x in values)] for part, values in parts.items()]
        )
        return page(panels, results + paragraph(say("Highest score: ", "最高分：") + leaders, strong=True))

    tabs = widgets.Tab(
        [widgets.VBox([row(*group[:2]), row(*group[2:4]), *group[4:]]) for group in groups],
        titles=[say("Image", "影像"), *names],
    )
    live(view, tabs)


def _template(weights: np.ndarray, bias: float, caption: str) -> str:
    """Four weights, and under them a bar for the bias, which is orange to the right and blue to the left."""
    axes = Figure(figsize=(1.4, 1.9)).add_axes((0, 0, 1, 1))
    axes.imshow(weights.reshape(2, 2), cmap=SIGNED, vmin=-2, vmax=2, extent=(-2, 2, 0, 4), aspect="auto")
    for (x, y), weight in zip([(-1, 3), (1, 3), (-1, 1), (1, 1)], weights):
        axes.text(x, y, f"{round(weight, 2):g}", ha="center", va="center", size=9)
    axes.axhline(0, color=GREY, linewidth=1)
    axes.barh(-0.45, bias, height=0.5, color=ORANGE if bias > 0 else BLUE)
    axes.plot([0, 0], [-0.8, -0.1], color="black", linewidth=1)
    axes.text(0, -1.1, f"b = {round(bias, 2) + 0.0:g}", ha="center", va="center", size=9)
    axes.set(xlim=(-2, 2), ylim=(-1.43, 4), xticks=[], yticks=[])
    axes.spines[:].set(color=GREY, linewidth=2)
    return panel(axes, caption)


@demonstration
def digit_templates(linear_scores: Callable, language: str) -> None:
    say = speaker(language)
    train, test = load_digits()
    means = np.array([train.images[train.labels == digit].mean(axis=0) for digit in range(10)])
    W = means.reshape(10, -1)
    # Without this handicap, the template with the most ink would win too often.
    b = np.array([-template @ template / 2 for template in W])
    X = test.images.reshape(len(test.images), -1).astype(float)
    score = accuracy(np.argmax(linear_scores(X, W, b), axis=1), test.labels)
    verdict = say(
        f"With these ten templates in place of 1,000 images, your linear_scores gets {score:.1%} right.",
        f"只留這十張模板、不留那 1,000 張影像，你的 linear_scores 準確率是 {score:.1%}。",
    )
    panels = [tile(mean, str(digit), width=0.65, white=WHITE) for digit, mean in enumerate(means)]
    show(panels, paragraph(verdict, strong=True))


def two_headed_horse(language: str) -> None:
    say = speaker(language)
    horse = np.pad([[255.0 * (mark == "#") for mark in line] for line in _HORSE.split()], 1)
    show(
        [
            tile(horse, say("Some horses face left", "有的馬朝左"), width=2.2),
            tile(flip(horse), say("Others face right", "有的馬朝右"), width=2.2),
            tile((horse + flip(horse)) / 2, say("One template for both", "兼顧兩邊的那張模板"), width=2.2),
        ]
    )


@demonstration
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
        scores = np.reshape(linear_scores(points, W, b), (7, 7))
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

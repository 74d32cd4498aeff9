"""Probe D: one line, before and after a hidden layer."""

from collections.abc import Callable
from dataclasses import dataclass

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from fenshu_student import demonstration, live

from .drawing import BLUE, GREY, ORANGE, chart, grid, panel, shade
from .showing import choice, page, paragraph, row, show, slider, table
from .words import speaker

Layers = list[tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Puzzle:
    points: np.ndarray
    positive: np.ndarray
    hidden: Layers
    input_range: tuple[float, float]
    hidden_range: tuple[float, float]


def _ring(radius: float, count: int) -> np.ndarray:
    angles = (np.arange(count) + 0.3) * 2 * np.pi / count
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


XOR = Puzzle(
    points=np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]),
    positive=np.array([False, True, True, False]),
    hidden=[(np.ones((2, 2)), np.array([-0.5, -1.5]))],
    input_range=(-0.5, 1.5),
    hidden_range=(-0.4, 1.8),
)
RINGS = Puzzle(
    points=np.vstack([_ring(0.5, 10), _ring(1.3, 18)]),
    positive=np.arange(28) < 10,
    # Four units, added in pairs, give |x1| and |x2|. Two alone cannot enclose a region.
    hidden=[
        (np.array([[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]]), np.zeros(4)),
        (np.array([[1.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0]]), np.zeros(2)),
    ],
    input_range=(-1.6, 1.6),
    hidden_range=(-0.2, 1.6),
)


def _run(mlp_forward: Callable, points: np.ndarray, layers: Layers) -> np.ndarray:
    return np.asarray(mlp_forward(points, [(np.array(W, float), np.array(b, float)) for W, b in layers]))


def _plane(mlp_forward: Callable, layers: Layers, letter: str, span: tuple[float, float]) -> Axes:
    axes = chart(f"${letter}_1$", f"${letter}_2$")
    points = grid(*span, side=61)
    shade(axes, points, _run(mlp_forward, points, layers))
    return axes


def _with_points(axes: Axes, points: np.ndarray, positive: np.ndarray, caption: str) -> str:
    axes.scatter(*points[positive].T, color=ORANGE, edgecolors="white", s=70, zorder=3)
    axes.scatter(*points[~positive].T, color=BLUE, edgecolors="white", marker="s", s=60, zorder=3)
    return panel(axes, caption)


def relu_picture(language: str) -> None:
    say = speaker(language)
    corners = chart("$x_1$", "$x_2$")
    corners.set(xlim=XOR.input_range, ylim=XOR.input_range)
    bend = chart("$x$", r"$\mathrm{ReLU}(x)$")
    bend.axhline(0, color=GREY, linewidth=0.5)
    bend.axvline(0, color=GREY, linewidth=0.5)
    bend.plot([-2, 0, 2], [0, 0, 2], color=ORANGE, linewidth=2.5)
    xor_caption = say("XOR: circles are positive, squares negative", "XOR：圓形是正類，方形是負類")
    show(
        [
            _with_points(corners, XOR.points, XOR.positive, xor_caption),
            panel(bend, say("ReLU: a line with one crease", "ReLU：折了一次的直線")),
        ]
    )


@demonstration
def one_line(mlp_forward: Callable, language: str) -> None:
    say = speaker(language)
    data = choice(say("Data", "資料"), ["XOR", say("Rings", "同心圓")])
    deep = widgets.Checkbox(description=say("Add the hidden layer", "加上隱藏層"), indent=False)
    w1, w2, b = (slider(name, start, -4, 4, 0.05) for name, start in [("w₁", 1), ("w₂", 1), ("b", -0.4)])

    def view() -> str:
        puzzle = (XOR, RINGS)[data.index]
        line = [(np.array([[w1.value, w2.value]]), np.array([b.value]))]
        layers = puzzle.hidden + line if deep.value else line
        inputs = _plane(mlp_forward, layers, "x", puzzle.input_range)
        panels = [_with_points(inputs, puzzle.points, puzzle.positive, say("Input space", "輸入空間"))]
        if deep.value:
            moved = _run(mlp_forward, puzzle.points, [*puzzle.hidden, (np.eye(2), np.zeros(2))])
            hidden = _plane(mlp_forward, line, "h", puzzle.hidden_range)
            caption = say("Hidden space: your line lives here", "隱藏空間：你的直線畫在這裡")
            panels.append(_with_points(hidden, moved, puzzle.positive, caption))
        # A point on the line is on neither side, whatever rounding says.
        scores = np.round(_run(mlp_forward, puzzle.points, layers)[:, 0], 9)
        right, total = int(np.where(puzzle.positive, scores > 0, scores < 0).sum()), len(scores)
        verdict = say(f"{right} of {total} points are right. ", f"{total} 個點分對了 {right} 個。")
        if right == total:
            verdict += say("Separated!", "分開了！")
        else:
            verdict += say(
                "Circles belong on orange, squares on blue.", "圓形要落在橘色區，方形要落在藍色區。"
            )
        return page(panels, paragraph(verdict, strong=True))

    live(view, row(widgets.VBox([w1, w2, b]), widgets.VBox([data, deep])))


@demonstration
def your_xor(xor_network: Callable, mlp_forward: Callable, language: str) -> None:
    say = speaker(language)
    layers = xor_network()
    axes = _plane(mlp_forward, layers, "x", XOR.input_range)
    outputs = _run(mlp_forward, XOR.points, layers)[:, 0]
    results = table(
        [say("Input", "輸入"), *(f"({x1:g}, {x2:g})" for x1, x2 in XOR.points)],
        [[say("Output", "輸出"), *(f"{output:+.3g}" for output in outputs)]],
    )
    show([_with_points(axes, XOR.points, XOR.positive, say("Your network", "你的網路"))], results)

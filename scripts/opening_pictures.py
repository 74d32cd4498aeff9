"""Draw `opening.png` of each starter assignment, which its notebook shows before any cell has run."""

import runpy
import sys
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
ASSIGNMENTS = ROOT / "assignments"
sys.path[:0] = [str(ASSIGNMENTS / name) for name in ("pixels", "transforms", "training")]

from pixel_probes.drawing import BLUE, GREY, ORANGE, SIGNED, grid, shade  # noqa: E402
from training_probes.descent import Learner  # noqa: E402
from training_probes.digits import split_digits  # noqa: E402
from transform_probes.datasets import RADIUS, island  # noqa: E402
from transform_probes.drawing import scatter, unit_circle  # noqa: E402


def pixels(neighbours: Axes, templates: Axes, layers: Axes) -> None:
    neighbours.scatter([0.5, -1.5, 1.6, -0.3], [0.4, 1.3, -1.3, -1.8], color=ORANGE, s=70)
    neighbours.scatter([-0.8, 0.2, -0.6, 1.0, 1.7], [0.4, -1.0, -0.9, 0.7, 1.4], 60, BLUE, marker="s")
    neighbours.text(0, 0, "?", ha="center", va="center", size=16, weight="bold")
    neighbours.add_patch(Circle((0, 0), 1.45, fill=False, color=GREY, linestyle="--"))
    neighbours.set(xlim=(-2.2, 2.2), ylim=(-2.2, 2.2))

    digits, _ = split_digits()
    means = [digits.pixels[digits.labels == digit].mean(axis=0).reshape(8, 8) for digit in range(4)]
    framed = [np.pad(mean, 1) for mean in means]
    templates.imshow(np.block([framed[:2], framed[2:]]), cmap="gray")

    random, points = np.random.default_rng(8), grid(-3, 3)
    network = [
        (random.normal(size=(out, fed)), random.normal(size=out)) for fed, out in pairwise((2, 8, 8, 1))
    ]
    shade(layers, points, _reference("pixels")["mlp_forward"](points, network))


def transforms(*row: Axes) -> None:
    points, labels = island()
    # Squaring folds the plane, and then stretches it.
    for axes, move in zip(row, (np.positive, np.abs, np.square)):
        ring, moved = move(RADIUS * unit_circle()), move(points)
        scatter(axes, moved, labels)
        axes.plot(*ring.T, color="black", linewidth=1.3)


def training(*row: Axes) -> None:
    digits, _ = split_digits()
    answers = _reference("training", train_x=digits.pixels, train_y=digits.labels)
    learner = Learner(*(answers[name] for name in Learner._fields))
    steps = list(islice(learner.weights(digits, rate=0.5, strength=0.01), 401))
    for axes, step in zip(row, (0, 50, 150, 400)):
        reach = np.abs(steps[step][0]).max()
        axes.imshow(steps[step][0].reshape(8, 8), cmap=SIGNED, vmin=-reach, vmax=reach)


def _reference(assignment: str, **given: np.ndarray) -> dict:
    return runpy.run_path(str(ROOT / "solutions" / assignment / "reference.py"), given)


def main() -> None:
    for draw, count in [(pixels, 3), (transforms, 3), (training, 4)]:
        figure = Figure(figsize=(6.6, 6.6 / count), dpi=100, layout="constrained")
        row = figure.subplots(1, count, subplot_kw={"xticks": [], "yticks": [], "box_aspect": 1})
        draw(*row)
        path = ASSIGNMENTS / draw.__name__ / "opening.png"
        figure.savefig(path, facecolor="white")
        Image.open(path).convert("RGB").quantize(128).save(path, optimize=True)


if __name__ == "__main__":
    main()

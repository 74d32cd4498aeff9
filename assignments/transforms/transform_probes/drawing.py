"""Planes, points and regions. Figures hold only symbols, so they need no CJK font."""

from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

BLUE, ORANGE, INK = "#0072b2", "#d55e00", "#222222"
_PALE_BLUE, _PALE_ORANGE = "#d9e9fb", "#fdeadb"
_GRID_STEPS = 90


class Plane(NamedTuple):
    """A square view of X-space or Z-space."""

    letter: str
    half_width: float
    center: tuple[float, float] = (0, 0)

    def grid(self) -> np.ndarray:
        """Points that cover the view, one per row."""
        steps = np.linspace(-self.half_width, self.half_width, _GRID_STEPS)
        return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) + self.center

    def draw(self, axes: Axes, title: str = "") -> None:
        across, up = self.center
        axes.set(
            xlim=(across - self.half_width, across + self.half_width),
            ylim=(up - self.half_width, up + self.half_width),
            xlabel=f"${self.letter}_1$" if self.letter else "",
            ylabel=f"${self.letter}_2$" if self.letter else "",
            title=title,
            aspect="equal",
        )
        axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
        axes.axhline(0, color="#aaaaaa", linewidth=0.6, zorder=1)
        axes.axvline(0, color="#aaaaaa", linewidth=0.6, zorder=1)

    def shade(self, axes: Axes, scores: np.ndarray) -> None:
        """Colours the view orange where a grid point's score is positive and blue elsewhere, and draws the boundary."""
        across, up = self.grid().T.reshape(2, _GRID_STEPS, _GRID_STEPS)
        heights = scores.reshape(across.shape) / (np.abs(scores).max() or 1)
        axes.contourf(across, up, heights, [-2, 0, 2], colors=[_PALE_BLUE, _PALE_ORANGE], zorder=0)
        if heights.min() < 0 < heights.max():
            axes.contour(across, up, heights, [0], colors=INK, linewidths=1.5)


X_PLANE = Plane("x", 1.1)
Z_PLANE = Plane("z", 0.9, (0.3, 0.3))
X_TITLE, Z_TITLE = r"$\mathcal{X}$", r"$\mathcal{Z}$"


def panels(count: int) -> tuple[Figure, list[Axes]]:
    """A row of square panels, kept away from pyplot so that no figure is shown twice."""
    width = 3.7 * count
    figure = Figure(figsize=(width, 3.6), facecolor="white")
    figure.subplots_adjust(left=0.7 / width, right=1 - 0.15 / width, bottom=0.14, top=0.91, wspace=0.3)
    return figure, list(figure.subplots(1, count, squeeze=False)[0])


def scatter(axes: Axes, points: np.ndarray, labels: np.ndarray, predicted: np.ndarray | None = None) -> None:
    """Circles for +1, crosses for -1, and a box around each point that is predicted wrongly."""
    size = 26 if len(points) <= 150 else 11
    axes.scatter(*points[labels == 1].T, size, facecolors="none", edgecolors=ORANGE, zorder=3)
    axes.scatter(*points[labels == -1].T, size, marker="x", color=BLUE, zorder=3)
    if predicted is not None:
        wrong = points[np.asarray(predicted) != labels]
        axes.scatter(*wrong.T, 3 * size, marker="s", facecolors="none", edgecolors=INK, linewidths=0.6)


def outline(axes: Axes, points: np.ndarray) -> None:
    """A dashed curve to aim for, wide enough to show from under a boundary that matches it."""
    axes.plot(*points.T, color="#35b558", linewidth=4.5, dashes=(1.6, 1.2), zorder=1.5)


def unit_circle() -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 200)
    return np.column_stack([np.cos(angles), np.sin(angles)])

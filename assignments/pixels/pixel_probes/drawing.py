"""Small figures. They hold no words, which would need a CJK font: those go in the captions."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from fenshu_student import picture

ORANGE, BLUE, GREEN, GREY = "#d55e00", "#0072b2", "#009e73", "#777777"
CLASS_COLOURS = (ORANGE, BLUE, GREEN)
SIGNED = LinearSegmentedColormap.from_list("signed", ["#56a8dc", "white", "#f0964b"])


def panel(axes: Axes, caption: str) -> str:
    return picture(axes.figure, caption)


def chart(x_label: str = "", y_label: str = "", width: float = 3.0) -> Axes:
    """Axes outside pyplot, so that the notebook shows no second copy."""
    axes = Figure(figsize=(width, 3.0)).add_axes((0.6 / width, 0.17, 1 - 0.72 / width, 0.76))
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.tick_params(labelsize=8)
    axes.locator_params(nbins=5)
    return axes


def tile(
    image: np.ndarray,
    caption: str,
    width: float = 1.8,
    white: float = 255,
    signed: bool = False,
    numbers: bool = False,
) -> str:
    """An image, with `white` as its largest value. If `signed`, orange is positive and blue negative."""
    axes = Figure(figsize=(width, width * image.shape[0] / image.shape[1])).add_axes((0, 0, 1, 1))
    axes.imshow(image, cmap=SIGNED if signed else "gray", vmin=-white if signed else 0, vmax=white)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(color=GREY, linewidth=2)  # Black would melt into a dark theme.
    if numbers:
        for (row, column), value in np.ndenumerate(image):
            ink = "black" if signed or value > white / 2 else "white"
            axes.text(column, row, f"{round(value, 2):g}", ha="center", va="center", color=ink, size=9)
    return panel(axes, caption)


def grid(low: float, high: float, side: int = 121) -> np.ndarray:
    """(side * side, 2) points that cover a square."""
    ticks = np.linspace(low, high, side)
    return np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)


def shade(axes: Axes, points: np.ndarray, scores: np.ndarray) -> None:
    """Colour a grid orange where its scores are positive and blue where they are negative."""
    side = round(len(points) ** 0.5)
    x, y, z = (np.reshape(values, (side, side)) for values in (*points.T, scores))
    reach = max(z.max(), -z.min()) + 1
    axes.contourf(x, y, z, levels=[-reach, 0, reach], colors=[BLUE, ORANGE], alpha=0.18)
    if z.min() < 0 < z.max():
        axes.contour(x, y, z, levels=[0], colors="black", linewidths=1.2)

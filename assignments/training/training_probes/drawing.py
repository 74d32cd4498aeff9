"""Small figures as HTML. They hold no words, which would need a CJK font: those go in the captions."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from fenshu_student import picture

ORANGE, BLUE, GREY = "#d55e00", "#0072b2", "#777777"
_SIGNED = LinearSegmentedColormap.from_list("signed", [BLUE, "white", ORANGE])


def tiles(images: np.ndarray, caption: str, signed: bool = False, numbered: bool = True) -> str:
    """Rows of 64 numbers as images, on one scale. If `signed`, orange is positive and blue negative."""
    count, reach = len(images), np.abs(images).max() or 1
    gapped = np.pad(
        np.reshape(images, (count, 8, 8)).astype(float), [(0, 0), (0, 0), (0, 1)], constant_values=np.nan
    )
    width, below = 0.7 * count if count > 2 else 1.7 * count, 0.22 * numbered
    height = width * 8 / (9 * count - 1) + below
    axes = Figure(figsize=(width, height)).add_axes((0, below / height, 1, 1 - below / height))
    colours = {"cmap": _SIGNED, "vmin": -reach} if signed else {"cmap": "gray", "vmin": 0}
    axes.imshow(np.hstack(gapped)[:, :-1], vmax=reach, interpolation="nearest", **colours)
    axes.set_xticks(9 * np.arange(count) + 3.5, range(count) if numbered else [""] * count)
    for tile in range(count):
        axes.add_patch(Rectangle((9 * tile - 0.5, -0.5), 8, 8, fill=False, edgecolor=GREY))
    axes.set(yticks=[], xlim=(-0.6, 9 * count - 1.4), ylim=(7.6, -0.6))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return picture(axes.figure, caption)


def chart(width: float, height: float = 1.9) -> Axes:
    """Axes outside pyplot, so that the notebook shows no second copy."""
    axes = Figure(figsize=(width, height)).add_axes((0.5 / width, 0.14, 1 - 0.65 / width, 0.8))
    axes.tick_params(labelsize=8)
    return axes

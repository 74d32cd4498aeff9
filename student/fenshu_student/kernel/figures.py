"""Catches the matplotlib figures that an answer draws, whether it shows, closes or returns them."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from fenshu_student.values.plots import Plots

shown: list[tuple[str, Any]] = []
"""In a worker: the latest figures that cells have shown, each after the place of its cell."""


def open_figures() -> Sequence[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return pyplot.get_fignums() if pyplot else ()


def close_figures(kept: Sequence[int]) -> None:
    for number in open_figures():
        if number not in kept:
            sys.modules["matplotlib.pyplot"].close(number)


def figure_of(draw: Callable[[], Any]) -> Any:
    """Gives the figure that `draw` returns, or else the last that it draws in. It starts with no current one."""
    import matplotlib.pyplot as plt
    from matplotlib.figure import Figure

    made: list[Figure] = []
    create, show = Figure.__init__, plt.show

    def noting(figure: Figure, *args: Any, **kwargs: Any) -> None:
        create(figure, *args, **kwargs)
        made.append(figure)

    def put_away(*_: Any, **__: Any) -> None:
        for figure in made:
            plt.close(figure)
        plt.figure()

    Figure.__init__, plt.show = noting, put_away  # type: ignore[method-assign,assignment]
    try:
        plt.figure()
        returned = draw()
    finally:
        Figure.__init__, plt.show = create, show  # type: ignore[method-assign]
    if Plots().takes(returned):
        return returned if isinstance(returned, Figure) else returned.figure
    return next(
        (figure for figure in reversed(made) if any(axes.has_data() for axes in figure.axes)), made[0]
    )

"""Puts a demonstration's pictures on the page, and redraws them when the student moves a control."""

import base64
import io
import threading
from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from IPython.display import HTML, display

from fenshu_student.notebook import views
from fenshu_student.notebook.phrases import say
from fenshu_student.notebook.safe_calls import SECONDS, AnswerFailed, explained, guarded, notebook_language

_PIXELS_PER_INCH, _PIXEL_RATIO = 100, 1.5
# A slider may redraw in one thread while a cell runs in another, and matplotlib is not thread-safe.
_RENDERING = threading.Lock()
# A widget dies with its kernel, and JupyterLab then shows an error in its place, with the class below.
# After a restart it shows controls that no longer redraw. These rules swap either for a still copy,
# which is otherwise hidden.
_DEAD = ".jp-OutputArea-output.jupyter-widgets"
_DISCONNECTED = ".jupyter-widgets-disconnected"
_STILL_STYLE = (
    "<style>.fenshu-still{display:none}"
    f".jp-OutputArea:has({_DEAD},{_DISCONNECTED}) .fenshu-still{{display:block}}"
    f".jp-OutputArea:has(.fenshu-still) :is({_DEAD},{_DISCONNECTED}){{display:none}}</style>"
)


def picture(figure: Any, caption: str = "") -> str:
    """Gives a matplotlib figure as HTML. Several in a row wrap, and each shrinks to fit a narrow window."""
    png = io.BytesIO()
    with _RENDERING:
        figure.savefig(png, format="png", dpi=_PIXEL_RATIO * _PIXELS_PER_INCH, facecolor="white")
    width, height = (round(inches * _PIXELS_PER_INCH) for inches in figure.get_size_inches())
    source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    return (
        '<div style="display:inline-block;vertical-align:top;margin:0 12px 8px 0;'
        f'width:calc(100% - 12px);max-width:{width}px">'
        f'<img src="{source}" alt="{escape(caption)}" '
        f'style="display:block;width:100%;aspect-ratio:{width}/{height};margin:0">'
        f'<div style="line-height:1.4;text-align:center">{escape(caption)}</div></div>'
    )


def live(view: Callable[[], str], *controls: Any, seconds: float = SECONDS) -> None:
    """Shows ipywidgets controls above the HTML that `view` returns, and calls it again whenever one changes."""
    import ipywidgets  # It is slow to import, and only these demonstrations need it.

    run_again = say(notebook_language(), "run_again")

    class Panel(ipywidgets.VBox):
        def __repr__(self) -> str:
            return run_again  # A viewer without widgets shows this.

    page = ipywidgets.HTML()
    inputs = [widget for widget in _with_descendants(controls) if isinstance(widget, ipywidgets.ValueWidget)]
    drawn_for = None

    def redraw(_change: Any = None) -> None:
        nonlocal drawn_for
        # Linked controls change together, and need one picture between them.
        if (values := [widget.value for widget in inputs]) != drawn_for:
            drawn_for = values
            try:
                page.value = guarded(view, seconds, shows_printed=False)
            except AnswerFailed as failure:
                page.value = explained(failure)._repr_html_()

    for widget in inputs:
        widget.observe(redraw, "value")
    redraw()
    still = f'{_STILL_STYLE}<div class="fenshu-still">{page.value}{views.note(run_again)._repr_html_()}</div>'
    display(Panel([*controls, page]), HTML(still))


def _with_descendants(widgets: Any) -> Iterator[Any]:
    for widget in widgets:
        yield widget
        yield from _with_descendants(getattr(widget, "children", ()))

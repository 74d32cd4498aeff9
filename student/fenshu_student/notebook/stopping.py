"""Shows a short message in place of the grader's own traceback when the student presses Stop."""

from collections.abc import Iterator
from contextlib import contextmanager

from IPython.core.getipython import get_ipython

from fenshu_student.feedback.trouble import frame_text
from fenshu_student.notebook.phrases import say


@contextmanager
def stoppable(language: str) -> Iterator[None]:
    """The interrupt is raised again, so that the cells which wait to run are cancelled as usual."""
    try:
        yield
    except KeyboardInterrupt as stop:
        lines = [say(language, "you_stopped")]
        if frame := last_line_in_a_cell(stop, language):
            lines.append(say(language, "stopped_at", frame=frame))
        # IPython shows what this method returns.
        stop._render_traceback_ = lambda: lines  # type: ignore[attr-defined]
        raise


def last_line_in_a_cell(error: BaseException, language: str) -> str:
    history = getattr(get_ipython(), "fenshu_history", None)
    frames = history.own_code.describe(error).frames if history else ()
    in_cells = [frame for frame in frames if frame.place.startswith("cell ")]
    return frame_text(in_cells[-1], language) if in_cells else ""

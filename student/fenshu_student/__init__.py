"""The part of fenshu that travels in the handout: checks, comparison and feedback."""

from typing import Any


def __getattr__(name: str) -> Any:
    # The grading path never needs it.
    if name == "Grader":
        from fenshu_student.notebook.grader import Grader

        return Grader
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

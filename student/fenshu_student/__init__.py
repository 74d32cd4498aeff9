"""The part of fenshu that travels in the handout: checks, comparison, feedback, and help for demonstrations."""

from importlib import import_module
from typing import Any

_MODULE_OF = {
    "Grader": "grader",
    "AnswerFailed": "safe_calls",
    "call_safely": "safe_calls",
    "demonstration": "safe_calls",
    "live": "showing",
    "picture": "showing",
}


def __getattr__(name: str) -> Any:
    # The grading path never needs these.
    if name in _MODULE_OF:
        return getattr(import_module(f"fenshu_student.notebook.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

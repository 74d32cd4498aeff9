"""What a question asks for, as the code beside the answer sees it: how to find it, and how to use it."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

from fenshu_student.program.names import is_skeleton


class Subject(NamedTuple):
    is_given: Callable[[Any], bool]
    """Whether what the question's name holds is an answer."""
    use: Callable[..., Any]
    """Takes the answer and a case's arguments, and gives the value to judge."""
    runs_code: bool
    """Whether using it may change anything, so that it needs a process of its own."""


def _is_written(answer: Any) -> bool:
    return callable(answer) and not (isinstance(answer, FunctionType) and is_skeleton(answer.__code__))


def _is_filled_in(answer: Any) -> bool:
    return answer is not None and not (isinstance(answer, str) and not answer.strip())


SUBJECTS = {
    "function": Subject(_is_written, lambda answer, *arguments: answer(*arguments), runs_code=True),
    "variable": Subject(_is_filled_in, lambda answer: answer, runs_code=False),
}

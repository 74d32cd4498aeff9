"""Finds the lengths that a Value's task fixes. Any other length may be part of the answer, and stays secret."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError
from fenshu.course.lesson import prompt_of
from fenshu_student.questions.variable_form import Shape, has_shape, shape_of

_LENGTH = r"(?:\d+|[A-Za-z_]\w*)"
_STATED = re.compile(
    rf"\(({_LENGTH},(?: *{_LENGTH},?)*)\)|\b(\d+(?: *(?:×|x|-?by-?|\\times) *\d+)+)|(?:length|長度為?)(?: of)? *(\d+)"
)


def fixed_shape(assignment: Assignment, name: str, value: Any, followed: Shape) -> Shape:
    """Gives what `shape=` says, or else what the prompt states and the lengths that follow from the example."""
    question = assignment.values[name]
    if question.shape is not None:
        shape = tuple(question.shape)
        if not has_shape(value, shape):
            problem = f"the reference gives `{name}` the shape {shape_of(value)}, not {shape}."
            raise AuthorError(question.place, f"{problem} Correct one of them.")
        return shape
    own = shape_of(value)
    stated = _stated(prompt_of(assignment.lesson, name))
    known = [shape for shape in (*stated, followed) if len(shape) == len(own) and has_shape(value, shape)]
    shape = tuple(
        length if any(shape[at] == length for shape in known) else None for at, length in enumerate(own)
    )
    # How deeply a list is nested may be part of the answer, but an array's number of axes is not.
    return shape if isinstance(value, np.ndarray) or any(length is not None for length in shape) else ()


def followed_lengths(shown: Any, example: Sequence[Any], hidden: Any, inputs: Sequence[Any]) -> Shape:
    """Gives the lengths of the example's result that are an argument's, both there and on the hidden inputs."""
    lengths = {pair for one, other in zip(example, inputs) for pair in zip(shape_of(one), shape_of(other))}
    return tuple(pair[0] if pair in lengths else None for pair in zip(shape_of(shown), shape_of(hidden)))


def _stated(prompt: str) -> Iterator[Shape]:
    for in_brackets, *others in _STATED.findall(prompt):
        words = re.findall(r"\w+", in_brackets) or re.findall(r"\d+", "".join(others))
        yield tuple(int(word) if word.isdecimal() else None for word in words)

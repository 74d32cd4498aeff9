"""What a question asks for, as the code beside the answer sees it: how to find it, and how to use it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.cases.task import Task
from fenshu_student.kernel import draws, figures
from fenshu_student.kernel.written_tests import run_test
from fenshu_student.source.names import is_skeleton
from fenshu_student.values import codec
from fenshu_student.values.reading_figures import picture_of


@dataclass(slots=True)
class Invocation:
    """One call of an answer, for one case."""

    task: Task
    answer: Any
    call: Callable[..., Any]
    """Calls the answer, or hands it to the case's `use`."""
    arguments: tuple[Any, ...]
    originals: Sequence[Any]
    """The arguments as they came, for making more copies."""
    has_use: bool


class Subject(NamedTuple):
    is_given: Callable[[Any], bool]
    """Whether what the question's name holds is an answer."""
    use: Callable[[Invocation], Any]
    """Gives the value to judge."""
    find: Callable[[dict[str, Any], str], Any] = dict.get
    """Takes the notebook's namespace and the question's name, and gives the answer."""


def _is_written(answer: Any) -> bool:
    parts = vars(answer).values() if isinstance(answer, type) else [answer]
    bodies = [getattr(part, "fget", None) or getattr(part, "__func__", part) for part in parts]
    functions = [body for body in bodies if isinstance(body, FunctionType)]
    return callable(answer) and not (
        functions and all(is_skeleton(function.__code__) for function in functions)
    )


def _is_filled_in(answer: Any) -> bool:
    return answer is not None and answer is not ... and not (isinstance(answer, str) and not answer.strip())


def _called(invocation: Invocation) -> Any:
    result = invocation.call(*invocation.arguments)
    if not invocation.task.in_place:
        return result
    changed = tuple(invocation.arguments[at] for at in invocation.task.in_place)
    return changed[0] if len(changed) == 1 else changed


def _sampled(invocation: Invocation) -> Any:
    invocation.call(*invocation.arguments)  # This call shows whether the answer changes its arguments.
    task = invocation.task
    return draws.sample(invocation.call, invocation.originals, task.draws, task.is_ordered)


def _drawn(invocation: Invocation) -> Any:
    figure = figures.figure_of(lambda: invocation.call(*invocation.arguments))
    task = invocation.task
    return _picture(figure) if task.wants_picture else codec.carried(figure, task.max_numbers)


def _read(invocation: Invocation) -> Any:
    return _picture(invocation.answer) if invocation.task.wants_picture else invocation.answer


def _put_to_use(invocation: Invocation) -> Any:
    return invocation.call(*invocation.arguments) if invocation.has_use else None


def _shown(invocation: Invocation) -> Any:
    (places,) = invocation.arguments
    return [_picture(figure) for place, figure in figures.shown if place in places]


def _picture(figure: Any) -> np.ndarray:
    return np.frombuffer(picture_of(figure), np.uint8)


SUBJECTS = {
    "function": Subject(_is_written, _called),
    "random": Subject(_is_written, _sampled),
    "figure": Subject(_is_written, _drawn),
    "variable": Subject(_is_filled_in, _read),
    "object": Subject(_is_filled_in, _put_to_use),
    "cells": Subject(lambda _: True, _shown),
    "test": Subject(
        lambda _: True,
        lambda invocation: run_test(invocation.answer, *invocation.arguments),
        find=lambda names, _: names,
    ),
}

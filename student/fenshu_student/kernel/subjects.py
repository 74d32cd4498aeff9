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
class Turn:
    """An answer, at one case."""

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
    use: Callable[[Turn], Any]
    """Gives the value to judge."""
    find: Callable[[dict[str, Any], str], Any] = dict.get
    """Takes the notebook's namespace and the question's name, and gives the answer."""


def _is_written(answer: Any) -> bool:
    parts = vars(answer).values() if isinstance(answer, type) else [answer]
    bodies = [getattr(each, "fget", None) or getattr(each, "__func__", each) for each in parts]
    functions = [each for each in bodies if isinstance(each, FunctionType)]
    return callable(answer) and not (functions and all(is_skeleton(each.__code__) for each in functions))


def _is_filled_in(answer: Any) -> bool:
    return answer is not None and answer is not ... and not (isinstance(answer, str) and not answer.strip())


def _called(turn: Turn) -> Any:
    result = turn.call(*turn.arguments)
    if not turn.task.in_place:
        return result
    changed = tuple(turn.arguments[at] for at in turn.task.in_place)
    return changed[0] if len(changed) == 1 else changed


def _sampled(turn: Turn) -> Any:
    turn.call(*turn.arguments)  # This shows whether it changes them.
    return draws.sample(turn.call, turn.originals, turn.task.draws, turn.task.is_ordered)


def _drawn(turn: Turn) -> Any:
    figure = figures.figure_of(lambda: turn.call(*turn.arguments))
    return _picture(figure) if turn.task.wants_picture else codec.carried(figure, turn.task.max_numbers)


def _read(turn: Turn) -> Any:
    return _picture(turn.answer) if turn.task.wants_picture else turn.answer


def _shown(turn: Turn) -> Any:
    (places,) = turn.arguments
    return [_picture(figure) for place, figure in figures.shown if place in places]


def _picture(figure: Any) -> np.ndarray:
    return np.frombuffer(picture_of(figure), np.uint8)


SUBJECTS = {
    "function": Subject(_is_written, _called),
    "random": Subject(_is_written, _sampled),
    "figure": Subject(_is_written, _drawn),
    "variable": Subject(_is_filled_in, _read),
    "object": Subject(_is_filled_in, lambda turn: turn.call(*turn.arguments) if turn.has_use else None),
    "cells": Subject(lambda _: True, _shown),
    "test": Subject(
        lambda _: True, lambda turn: run_test(turn.answer, *turn.arguments), find=lambda names, _: names
    ),
}

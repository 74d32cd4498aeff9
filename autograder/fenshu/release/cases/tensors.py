"""What a question in PyTorch adds to a function's checks: a tolerance for float32, and cases for the gradient."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from functools import partial
from typing import Any

import numpy as np

from fenshu.course.author_errors import AuthorError, SourceLine, suggestion
from fenshu.course.groups import GRADIENT, titles
from fenshu.course.questions import Group, Question
from fenshu_student.cases.case import Case
from fenshu_student.cases.matchers import Close
from fenshu_student.cases.torch_uses import gradient_of
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.questions.result_types import is_number
from fenshu_student.values.code import Code
from fenshu_student.values.tensors import TensorData
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.walk import every_part, everything_in

FOR_FLOAT32 = Tolerance(absolute=1e-4, relative=1e-4)
# The gradient's group weighs this much beside all the others together, which makes it a third of the marks.
_GRADIENT_WEIGHT = 0.6
# This is ten times float32's own rounding, so a case that bears it bears any order of the arithmetic.
_NOISE = 1e-6


def tolerance_for(stated: Tolerance, values: Any) -> Tolerance:
    """Gives the author's tolerance if there is one, and else the default that suits these values."""
    has_float32 = any(tensor.dtype in (np.float32, np.complex64) for tensor in _tensors_in(values))
    return FOR_FLOAT32 if has_float32 and astuple(stated) == astuple(Tolerance()) else stated


def suited(empty: FunctionChecks, samples: Sequence[Case], results: Sequence[Any]) -> FunctionChecks:
    """Fits checks that have no cases yet to the tensors in a few cases and in the reference's results."""
    values = [[case.arguments for case in samples], list(results)]
    if not _tensors_in(values) or not isinstance(empty.matcher, Close):
        return empty
    tolerance = tolerance_for(empty.tolerance, values)
    rules = empty.rules._replace(plain_numbers=any(map(is_number, every_part(list(results)))))
    return replace(
        empty, tolerance=tolerance, matcher=replace(empty.matcher, tolerance=tolerance), rules=rules
    )


def gradient_group(question: Question, parameters: Sequence[str], recipes: Mapping[str, Group]) -> Group:
    for name in question.gradient:
        if name not in parameters:
            raise AuthorError(
                question.place, f"`gradient` names no argument `{name}`. {suggestion(name, parameters)}"
            )
    usual = next(iter(recipes.values()))
    use = usual.use or question.use
    gradient = partial(gradient_of, at=[*map(parameters.index, question.gradient)])
    return replace(
        usual,
        title=titles.in_every_language(GRADIENT),
        weight=_GRADIENT_WEIGHT * sum(recipe.weight for recipe in recipes.values()),
        use=partial(gradient, use=use) if use else gradient,
    )


def with_noise(tensor: TensorData, phase: int, breaks_ties: bool) -> TensorData:
    """Equal numbers get equal noise, unless it `breaks_ties`: at a tie or a zero, right gradients may differ."""
    if tensor.dtype.kind != "f":
        return tensor
    numbers = np.asarray(tensor, float)
    size = _NOISE if tensor.dtype == np.float32 else 1e-14
    if breaks_ties:
        ramp = np.linspace(1, 2, numbers.size).reshape(numbers.shape)
        noise = (
            (-1) ** phase * (1 + abs(numbers)) * ramp * np.cos(np.arange(numbers.size)).reshape(ramp.shape)
        )
    else:
        noise = numbers * np.sin(numbers * 12345.678 * phase + phase)
    return TensorData.of((numbers + size * noise).astype(tensor.dtype), tensor.requires_grad)


def refuse_torch(code: Any, place: SourceLine) -> None:
    """Refuses a judge, or a function that a judge is given, which would bring torch into the grader."""
    for part in everything_in(code):
        if type(part) is Code and (
            _tensors_in(part.values) or any("import torch" in line for line in part.statements)
        ):
            raise judge_with_torch(place)


def judge_with_torch(place: SourceLine) -> AuthorError:
    return AuthorError(
        place, "a judge runs without torch, and gets each tensor as an array. Write it with NumPy."
    )


def _tensors_in(value: Any) -> list[TensorData]:
    return [part for part in everything_in(value) if type(part) is TensorData]

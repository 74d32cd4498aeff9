"""Makes the reference take and give the containers that the student's own function does.

A list is as right as an array, and a named tuple as a plain one, so a later answer may rely on either.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import Any

from numpy import asarray, ndarray

from fenshu_student.running.forbid import Forbidden
from fenshu_student.values.walk import laid_out


class Imitation:
    def __init__(self, ask: Callable[..., Any], own: Callable[..., Any], example: Sequence[Any]) -> None:
        """`ask` calls the reference. `example` holds the arguments of a public case that `own` gets through."""
        # A tuple keeps `own` from being replaced along with every other reference to it.
        self._ask, self._trial = ask, (own, example)
        self._own_result: Any = None

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        fitted = [*map(_like, args, self._usual_arguments), *args[len(self._usual_arguments) :]]
        return _like(self._ask(*fitted, **keywords), self._own_result)

    @cached_property
    def _usual_arguments(self) -> list[Any]:
        """Calls the student's function once, to see what it returns and what the example's own functions do."""
        own, example = self._trial
        given = [_Noted(each) if callable(each) else each for each in laid_out(example)]
        self._usual_arguments = given  # The function may call itself, which leads back here.
        with suppress(Exception, Forbidden):
            self._own_result = own(*given)
        return given


class _Noted:
    """Stands for a function among the example's arguments, and keeps its last result."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self.result: Any = None

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        self.result = self._function(*args, **keywords)
        return self.result


def _like(value: Any, model: Any) -> Any:
    """Gives the same numbers in the model's containers, as far as they fit."""
    if isinstance(model, _Noted) and callable(value):
        return lambda *args, **keywords: _like(value(*args, **keywords), model.result)
    if isinstance(model, dict) and isinstance(value, dict):
        made = copy(model)  # It may be a Counter, or have a default.
        made.clear()
        for key, part in value.items():
            made[key] = _like(part, model.get(key, next(iter(model.values()), None)))
        return made
    if not isinstance(value, list | tuple | range) and getattr(value, "ndim", 0) == 0:
        return value
    if isinstance(model, ndarray):
        return _as_array(value, model)
    if not isinstance(model, list | tuple) or getattr(value, "columns", None) is not None:
        return value
    models = model if len(model) == len(value) else [model[0] if model else None] * len(value)
    items = [*map(_like, value, models)]
    if isinstance(model, list):
        return items
    return model._make(items) if hasattr(model, "_make") and models is model else tuple(items)


def _as_array(value: Any, model: ndarray) -> Any:
    try:
        array = asarray(value)
    except ValueError:  # Its rows differ in length.
        return value
    return array.astype(float) if model.dtype.kind == "f" and array.dtype.kind in "biu" else array

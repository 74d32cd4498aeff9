"""Makes the reference take and give the containers that the student's own function does.

A list is as right as an array, and a named tuple as a plain one, so a later answer may rely on either.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy, deepcopy
from typing import Any, NamedTuple

from numpy import asarray, ndarray

from fenshu_student.kernel.forbid import Forbidden
from fenshu_student.values import codec
from fenshu_student.values.compare import difference
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.walk import laid_out

_FAILED = object()


class _Habit(NamedTuple):
    """What the student's function does with arguments of some types."""

    takes_them: bool = False
    """Whether they are as good to it as the containers that the reference needs."""
    result: Any = None


class Imitation:
    def __init__(self, ask: Callable[..., Any], own: Callable[..., Any], example: Sequence[Any]) -> None:
        """`ask` calls the reference, and `example` holds arguments such as it needs."""
        # A tuple keeps `own` from being replaced along with every other reference to it.
        self._ask, self._own, self._example = ask, (own,), example
        self._has_arrays = any(type(each) is ndarray for each in example)
        self._habits: dict[tuple[type, ...], _Habit] = {}

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        fitted = [*map(self._fitted, args, self._example), *args[len(self._example) :]]
        types = tuple(map(type, args))
        habit = self._habits.get(types) or self._learnt(types, args, fitted, keywords)
        return _like(self._ask(*fitted if habit.takes_them else args, **keywords), habit.result)

    def _fitted(self, value: Any, model: Any) -> Any:
        if callable(value) and self._has_arrays:
            return lambda *args, **keywords: _like(value(*args, **keywords), asarray([]))
        return _like(value, model)

    def _learnt(
        self, types: tuple[type, ...], args: Sequence[Any], fitted: Sequence[Any], keywords: Mapping[str, Any]
    ) -> _Habit:
        """A list that it mistakes, as `2 * x` does, is the caller's own bug, which the reference must not hide."""
        self._habits[types] = _Habit()  # The function may call itself, which leads back here.
        as_given = self._own_result(args, keywords)
        if as_given is _FAILED:
            # This call may hit its very bug, so the next one is tried too.
            usual = self._own_result(laid_out(self._example), {})
            del self._habits[types]
            return _Habit(False, usual)
        as_fitted = self._own_result(fitted, keywords)
        is_same = as_fitted is _FAILED or not difference(
            codec.carried(as_given), codec.carried(as_fitted), Tolerance()
        )
        self._habits[types] = _Habit(is_same, as_given)
        return self._habits[types]

    def _own_result(self, args: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        try:
            return self._own[0](*deepcopy(args), **deepcopy(keywords))
        except (Exception, Forbidden):
            return _FAILED


def _like(value: Any, model: Any) -> Any:
    """Gives the same numbers in the model's containers, as far as they fit."""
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
    if not isinstance(model, list | tuple) or hasattr(value, "columns"):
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

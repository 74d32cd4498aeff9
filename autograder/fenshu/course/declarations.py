"""Answers a wrong call of the authors' API with the line and the remedy."""

import functools
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, ParamSpec, TypeGuard, TypeVar

from fenshu.course.author_errors import AuthorError, caller, suggestion

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Declaration(type):
    def __call__(cls, *args: Any, **keywords: Any) -> Any:
        _check_call(cls.__name__, functools.partial(cls.__init__, None), args, keywords)  # type: ignore[misc]
        return super().__call__(*args, **keywords)


def declaration(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    @functools.wraps(function)
    def checked(*args: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        _check_call(function.__name__, function, args, keywords)
        return function(*args, **keywords)

    return checked


def require(holds: object, problem: str) -> None:
    if not holds:
        raise AuthorError(caller(), problem)


def check_seconds(seconds: float | None) -> None:
    require(seconds is None or (is_number(seconds) and seconds > 0), "`seconds` must be a number above 0.")


def is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def is_pair(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, tuple | list) and len(value) == 2


def is_list_of(kind: type, items: object) -> bool:
    return isinstance(items, list | tuple) and all(isinstance(item, kind) for item in items)


def is_text(value: object) -> bool:
    if isinstance(value, Mapping):
        return bool(value) and all(isinstance(part, str) for part in value.values())
    return isinstance(value, str)


def _check_call(
    name: str, function: Callable[..., Any], args: Sequence[Any], keywords: Mapping[str, Any]
) -> None:
    signature = inspect.signature(function)
    known = {
        parameter.name: parameter.default is parameter.empty
        for parameter in signature.parameters.values()
        if parameter.kind is not parameter.VAR_POSITIONAL and parameter.name != "place"
    }
    if unknown := keywords.keys() - known:
        keyword = min(unknown)
        raise AuthorError(caller(), f"{name} has no `{keyword}`. {suggestion(keyword, known)}")
    try:
        signature.bind(*args, **keywords)
    except TypeError as error:
        wanted = [keyword for keyword, is_required in known.items() if is_required] or list(known)[:2]
        usage = ", ".join(f"{keyword}=..." for keyword in wanted)
        raise AuthorError(caller(), f"{name}: {error}. Write it as {name}({usage}).") from None

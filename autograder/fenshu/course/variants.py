"""Wrong and right implementations besides the reference, which together test the tests."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fenshu_student.language import Text

Function = Callable[..., Any]


@dataclass(frozen=True)
class Variant:
    of: str
    hint: Text | None
    """None for a right answer."""


def mistake(*, of: str, hint: Text) -> Callable[[Function], Function]:
    """Marks a wrong answer to the question `of`. The function's name is the mistake's id."""
    return _marker(Variant(of, hint))


def alternative(*, of: str) -> Callable[[Function], Function]:
    """Marks another right answer to the question `of`."""
    return _marker(Variant(of, None))


def _marker(variant: Variant) -> Callable[[Function], Function]:
    def mark(function: Function) -> Function:
        function.variant = variant  # type: ignore[attr-defined]
        return function

    return mark

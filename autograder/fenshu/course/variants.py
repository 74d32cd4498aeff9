"""Wrong and right implementations besides the reference, which together test the tests."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fenshu.course.declarations import declaration, is_text, require
from fenshu_student.language import Text

Function = Callable[..., Any]


@dataclass(frozen=True)
class Variant:
    of: str
    hint: Text | None
    """None for a right answer."""


@declaration
def mistake(*, of: str, hint: Text) -> Callable[[Function], Function]:
    """Marks a wrong answer to the question `of`. The function's name is the mistake's id."""
    require(is_text(hint) and hint, "a mistake needs a hint. Give a string, or one for each language.")
    return _marker(Variant(of, hint))


@declaration
def alternative(*, of: str) -> Callable[[Function], Function]:
    """Marks another right answer to the question `of`."""
    return _marker(Variant(of, None))


def _marker(variant: Variant) -> Callable[[Function], Function]:
    require(isinstance(variant.of, str), "`of` is the id of a question. Put it in quotes.")

    def mark(function: Function) -> Function:
        function.variant = variant  # type: ignore[attr-defined]
        return function

    return mark


def variant_of(value: object) -> Variant | None:
    """A subclass of a marked class is not marked by that."""
    found = getattr(value, "__dict__", {}).get("variant")
    return found if isinstance(found, Variant) else None

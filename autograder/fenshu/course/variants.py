"""Wrong and right implementations besides the reference, which together test the tests."""

import inspect
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from fenshu.course.author_errors import SourceLine, caller
from fenshu.course.declarations import declaration, is_pair, is_text, require
from fenshu_student.language import Text

Function = Callable[..., Any]


@dataclass(frozen=True)
class Variant:
    of: str
    hint: Text | None
    """It is None for a right answer."""
    place: SourceLine
    changed: str = ""
    """The reference's definition, if the variant is only a change to it."""


@declaration
def mistake(*, of: str, hint: Text, change: tuple[str, str] | None = None) -> Any:
    """Marks a wrong answer to the question `of`, with the `hint` that students read.
    With `change=("old", "new")` it is the reference with that text replaced: assign it to a name.

    The name is the mistake's id in the reports. If two mistakes with different hints fit an answer equally well,
    neither is named.
    """
    require(is_text(hint) and hint, "a mistake needs a hint. Give a string, or one for each language.")
    if change is None:
        return _marker(Variant(of, hint, caller()))
    require(
        is_pair(change) and all(isinstance(text, str) for text in change), 'write `change` as ("old", "new").'
    )
    original = getattr(sys.modules.get("reference"), str(of), None)
    require(callable(original), f"reference.py has no function `{of}` to change. Correct `of`.")
    source = textwrap.dedent(inspect.getsource(original))  # type: ignore[arg-type]
    count = source.count(change[0])
    require(count == 1, f"`{change[0]}` occurs {count} times in `{of}`. Give a text that occurs once.")
    source = source.replace(*change)
    try:
        compile(source, "", "exec")
    except SyntaxError as error:
        require(False, f"this change breaks the syntax of `{of}`: {error.msg}. Correct it.")
    return SimpleNamespace(variant=Variant(of, hint, caller(), source))


@declaration
def alternative(*, of: str) -> Callable[[Function], Function]:
    """Marks another right answer to the question `of`."""
    return _marker(Variant(of, None, caller()))


def _marker(variant: Variant) -> Callable[[Function], Function]:
    require(isinstance(variant.of, str), "`of` is the id of a question. Put it in quotes.")

    def mark(function: Function) -> Function:
        function.variant = variant  # type: ignore[attr-defined]
        return function

    return mark


def variant_of(value: object) -> Variant | None:
    """Gives the mark of a mistake or an alternative. A subclass does not inherit it."""
    found = getattr(value, "__dict__", {}).get("variant")
    return found if isinstance(found, Variant) else None

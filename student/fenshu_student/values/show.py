"""Values as text: exact calls to paste, and short results to read."""

from collections.abc import Sequence
from typing import Any

from fenshu_student.values.types import type_of
from fenshu_student.values.walk import layouts

MOST_CHARACTERS = 1500


def call_text(name: str, arguments: Sequence[Any], layout: str = "C") -> str:
    written = [*map(value_code, arguments, layouts(layout))]
    one_line = f"{name}({', '.join(written)})"
    if len(one_line) <= 80 or len(written) == 1:
        return one_line
    return "\n".join([f"{name}(", *(f"    {argument}," for argument in written), ")"])


def value_code(value: Any, layout: str = "C") -> str:
    return type_of(value).code(value, layout, lambda part: value_code(part, layout))


def value_text(value: Any, digits: int = 7) -> str:
    """Cut short if it is large."""

    def walk(part: Any) -> str:
        return type_of(part).text(part, digits, walk)

    text = walk(value)
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + " …"

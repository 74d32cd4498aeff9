"""Values as text: exact calls to paste, and short results to read."""

import re
from collections.abc import Sequence
from typing import Any

from fenshu_student.values.types import type_of
from fenshu_student.values.walk import everything_in, layouts

MAX_CHARACTERS = 1500


def call_text(name: str, arguments: Sequence[Any], layout: str = "C", use: Any = None) -> str:
    """Writes a call to paste into a cell. With a `use`, it calls that function with `name` as first argument."""
    inner = reversed([*everything_in([*arguments, use])])
    preamble = dict.fromkeys(line for part in inner for line in type_of(part).preamble(part, value_code))
    written = [*map(value_code, arguments, layouts(layout))]
    if use is not None:
        name, written = re.sub(r"^lambda.*", r"(\g<0>)", value_code(use)), [name, *written]
    return "\n".join([*preamble, _call(name, written)])


def _call(name: str, written: list[str]) -> str:
    one_line = f"{name}({', '.join(written)})"
    if len(one_line) <= 80 or len(written) == 1:
        return one_line
    return "\n".join([f"{name}(", *(f"    {argument}," for argument in written), ")"])


def value_code(value: Any, layout: str = "C") -> str:
    return type_of(value).code(value, layout, lambda part: value_code(part, layout))


def value_text(value: Any, digits: int = 7) -> str:
    """Writes a value for reading, cut short if it is large."""

    def walk(part: Any) -> str:
        return type_of(part).text(part, digits, walk)

    text = walk(value)
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + " …"

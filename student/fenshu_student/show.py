"""Values as text: exact calls to paste, and short results to read."""

from typing import Any

import numpy as np

from fenshu_student.calling import layouts
from fenshu_student.checks import Case
from fenshu_student.codec import Opaque

MOST_PASTED = 400
MOST_SHOWN = 60
MOST_CHARACTERS = 1500


def call_text(name: str, case: Case) -> str:
    arguments = [*map(_literal, case.arguments, layouts(case.layout))]
    one_line = f"{name}({', '.join(arguments)})"
    if len(one_line) <= 80 or len(arguments) == 1:
        return one_line
    return "\n".join([f"{name}(", *(f"    {argument}," for argument in arguments), ")"])


def _literal(value: Any, layout: str) -> str:
    if isinstance(value, np.ndarray):
        return _array_literal(value, layout)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_literal(item, layout)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(_literal(item, layout) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return repr(value)


def _array_literal(array: np.ndarray, layout: str) -> str:
    dtype = "" if array.dtype.name in ("float64", "int64") else f", dtype=np.{array.dtype.name}"
    if array.size > 12 and (array == array.flat[0]).all():
        text = f"np.full({array.shape}, {array.flat[0].item()!r}{dtype})"
    elif array.size > MOST_PASTED:
        return f"<{array.dtype.name} {array.shape}: {array.min():.6g} … {array.max():.6g}>"
    else:
        text = f"np.array({array.tolist()}{dtype})"
    if layout == "strided" and array.ndim:
        return f"np.repeat({text}, 2, axis=-1)[..., ::2]"
    return f"np.asfortranarray({text})" if layout == "F" and array.ndim > 1 else text


def value_text(value: Any, digits: int = 7) -> str:
    """A plain value, cut short if it is large."""
    text = _value_text(value, digits)
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + " …"


def _value_text(value: Any, digits: int) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        if value.size > MOST_SHOWN or not value.size:
            return f"<shape {value.shape}>"
        return "[" + ", ".join(_value_text(row, digits) for row in value) + "]"
    if isinstance(value, np.ndarray | float):
        return f"{float(value) + 0.0:.{digits}g}"
    if isinstance(value, tuple):
        return "(" + ", ".join(_value_text(item, digits) for item in value[:MOST_SHOWN]) + ")"
    if isinstance(value, dict):
        pairs = list(value.items())[:MOST_SHOWN]
        return "{" + ", ".join(f"{_value_text(k, digits)}: {_value_text(v, digits)}" for k, v in pairs) + "}"
    return f"<{printable(value.description)}>" if isinstance(value, Opaque) else repr(value)


def printable(text: str) -> str:
    """Without control characters or lone surrogates, which would upset a terminal or a file."""
    return "".join(character if character.isprintable() else " " for character in text)

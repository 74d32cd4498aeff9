"""Text."""

from collections.abc import Iterable
from typing import Any

from fenshu_student.values.value_type import MAX_SHOWN, ValueType, Writer


class Strings(ValueType):
    classes = (str,)

    def encode(self, value: Any, writer: Writer) -> Any:
        writer.count(len(value))
        return str.__str__(value)

    def blank(self, value: Any) -> Any:
        return ""

    def size(self, value: Any) -> int:
        return len(value)

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return "a_string", {}


def printable(text: str) -> str:
    """Blanks control characters and lone surrogates, which would upset a terminal or a file."""
    return "".join(character if character.isprintable() else " " for character in text)


def writable(value: Any) -> Any:
    """Gives the value with hex text for each integer of over 4,300 digits, which `repr` refuses."""
    kind = type(value)
    if kind is dict:
        return {writable(key): writable(item) for key, item in value.items()}
    if kind in (list, tuple, set, frozenset):
        return kind(map(writable, value))
    if kind is int:
        try:
            repr(value)
        except ValueError:
            return hex(value)
    return value


def joined_briefly(shown: Iterable[str], total: int) -> str:
    """Joins the first `MAX_SHOWN` items of a container, and marks that there are more."""
    text = ", ".join(shown)
    return f"{text}, …" if total > MAX_SHOWN else text

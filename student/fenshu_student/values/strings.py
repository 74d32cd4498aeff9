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


def joined_briefly(shown: Iterable[str], total: int) -> str:
    """Joins the first `MAX_SHOWN` items of a container, and marks that there are more."""
    text = ", ".join(shown)
    return f"{text}, …" if total > MAX_SHOWN else text

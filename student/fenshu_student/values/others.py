"""None, and the objects that cannot travel."""

from dataclasses import dataclass
from typing import Any

from fenshu_student.values.strings import printable
from fenshu_student.values.value_type import Reader, ValueType, Walk, Writer, expect


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that cannot travel."""

    description: str

    def __repr__(self) -> str:
        return f"<{printable(self.description)}>"


class Nothing(ValueType):
    classes = (type(None),)


class Opaques(ValueType):
    classes = (Opaque,)
    tags = ("o",)

    def takes(self, value: Any) -> bool:
        return True

    def encode(self, value: Any, writer: Writer) -> Any:
        return {"o": value.description if type(value) is Opaque else type(value).__name__}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        return Opaque(expect(str, content)[:80])

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        return id(value)

    def outline(self, value: Any) -> Any:
        return "?"

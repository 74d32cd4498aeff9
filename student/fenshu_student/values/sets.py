"""Sets. Their members must be equal, and a list is not accepted in place of a set."""

from typing import Any

from fenshu_student.values.strings import joined_briefly, writable
from fenshu_student.values.value_type import MAX_SHOWN, Reader, ValueType, Walk, Writer, expect


class Sets(ValueType):
    classes = (set, frozenset)
    tags = ("set", "frozenset")

    def encode(self, value: Any, writer: Writer) -> Any:
        writer.count(len(value))
        return {"frozenset" if isinstance(value, frozenset) else "set": [*map(writer.node, members(value))]}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        return (set if tag == "set" else frozenset)(reader.value(expect(list, content)))

    def live(self, value: Any, layout: str) -> Any:
        """The order in which a set is filled can decide the order in which it is walked."""
        return type(value)(members(value))

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        return frozenset(value)

    def outline(self, value: Any) -> Any:
        return {"set": writable(members(value))}

    def blank(self, value: Any) -> Any:
        return set()

    def size(self, value: Any) -> int:
        return len(value)

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        shown = joined_briefly(map(walk, members(value)[:MAX_SHOWN]), len(value))
        return "{" + shown + "}" if value else "set()"

    def code(self, value: Any, layout: str, walk: Walk) -> str:
        written = "{" + ", ".join(map(walk, members(value))) + "}" if value else "set()"
        return f"frozenset({written})" if isinstance(value, frozenset) else written

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return "a_set", {}


def members(value: set[Any] | frozenset[Any]) -> list[Any]:
    """Lists a set in an order that is the same in every process."""
    try:
        return sorted(value)
    except TypeError:
        return sorted(value, key=lambda member: repr(writable(member)))


def listed(value: Any) -> Any:
    return members(value) if isinstance(value, set | frozenset) else value

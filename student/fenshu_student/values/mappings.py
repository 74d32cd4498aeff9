"""Dicts. The order of their keys does not count."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from fenshu_student.values.strings import joined_briefly, writable
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.value_type import MAX_SHOWN, Difference, Reader, ValueType, Walk, Writer, expect


class Mappings(ValueType):
    classes = (dict,)
    tags = ("d",)

    def encode(self, value: Any, writer: Writer) -> Any:
        writer.count(len(value))
        return {"d": [writer.node(part) for pair in value.items() for part in pair]}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        items = reader.value(expect(list, content))
        return dict(zip(items[::2], items[1::2], strict=True))

    def parts(self, value: Any) -> Mapping[Any, Any]:
        return dict(value)

    def mapped(self, value: Any, walk: Walk) -> Any:
        return {key: walk(item) for key, item in value.items()}

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        return dict, [(key, walk(item)) for key, item in value.items()]

    def difference(self, got: Any, want: Any, tolerance: Tolerance | None) -> Difference | None:
        return None if got.keys() == want.keys() else Difference("type", got, want)

    def outline(self, value: Any) -> Any:
        return writable(list(value))

    def size(self, value: Any) -> int:
        return len(value)

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        pairs = [f"{walk(key)}: {walk(item)}" for key, item in islice(value.items(), MAX_SHOWN)]
        return "{" + joined_briefly(pairs, len(value)) + "}"

    def code(self, value: Any, layout: str, walk: Walk) -> str:
        return "{" + ", ".join(f"{walk(key)}: {walk(item)}" for key, item in value.items()) + "}"

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return "a_dict", {"keys": list(value)}

"""Lists and tuples. One is as good as the other, and a nested list of numbers is as good as an array."""

from collections.abc import Mapping
from typing import Any

from numpy import array, asarray, float64, ndarray

from fenshu_student.values.numbers import stacked
from fenshu_student.values.strings import joined_briefly
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.value_type import MAX_SHOWN, Difference, Reader, ValueType, Walk, Writer, expect

_FLOATS = {float, float64}
# From this length, a list of numbers travels much faster whole than one by one.
_MIN_PACKED_LENGTH = 8


class Sequences(ValueType):
    classes = (list, tuple)
    tags = ("t", "floats")

    def takes(self, value: Any) -> bool:
        return isinstance(value, list | tuple | range)

    def encode(self, value: Any, writer: Writer) -> Any:
        writer.count(len(value))
        if type(value) is list and len(value) >= _MIN_PACKED_LENGTH:
            kinds = set(map(type, value))
            if kinds <= _FLOATS:
                writer.attach(array(value))
                return {"floats": len(value)}
            if kinds == {int} and max(map(abs, value)).bit_length() <= 64:
                return value
        items = [writer.node(item) for item in value]
        return {"t": items} if isinstance(value, tuple) else items

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        if tag == "floats":
            return reader.take("<f8", [expect(int, content)]).tolist()
        return tuple(reader.value(expect(list, content)))

    def parts(self, value: Any) -> Mapping[Any, Any]:
        return dict(enumerate(value))

    def mapped(self, value: Any, walk: Walk) -> Any:
        return (tuple if isinstance(value, tuple) else list)(map(walk, value))

    def copied(self, value: Any, layout: str, walk: Walk) -> Any:
        """The default would list the parts first, which is slow."""
        return self.mapped(value, walk)

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        return type(value), [*map(walk, value)]

    def comparable(self, value: Any, walk: Walk) -> Any:
        """A list that spells out an array is that array. Any other sequence is a tuple."""
        if isinstance(value, list) and set(map(type, value)) <= _FLOATS:
            return array(value, float)
        items = tuple(map(walk, value))
        holds_arrays = any(isinstance(item, ndarray) and item.ndim for item in value)
        return items if isinstance(value, tuple) or holds_arrays else stacked(items)

    def arranged(self, got: Any, want: Any) -> Any:
        return tuple(map(asarray, got)) if type(got) is ndarray and got.shape[:1] == (len(want),) else got

    def difference(self, got: Any, want: Any, tolerance: Tolerance | None) -> Difference | None:
        return None if len(got) == len(want) else Difference("type", got, want)

    def outline(self, value: Any) -> Any:
        return len(value)

    def size(self, value: Any) -> int:
        return 0

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        return _bracketed(value, joined_briefly(map(walk, value[:MAX_SHOWN]), len(value)))

    def code(self, value: Any, layout: str, walk: Walk) -> str:
        return _bracketed(value, ", ".join(map(walk, value)))

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return "a_sequence", {"length": len(value)}


def _bracketed(value: Any, inside: str) -> str:
    if isinstance(value, list):
        return f"[{inside}]"
    return f"({inside},)" if len(value) == 1 else f"({inside})"

"""What every type of value must be able to do. A new type is a subclass, listed in `types.py`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from numpy import ndarray

from fenshu_student.values.tolerance import Tolerance

MAX_SHOWN = 60

Walk = Callable[[Any], Any]
"""A `Walk` is the operation in progress, which a container applies to its parts."""


@dataclass(frozen=True)
class Difference:
    kind: str
    """The kind is `type`, `shape`, `value`, or the key of a phrase about `got` and `want`."""
    got: Any
    want: Any
    place: str = ""
    """The place is an index expression, such as `[1][0, 2]`."""


class Writer(Protocol):
    is_strict: bool
    """A strict writer refuses a value that would lose meaning on the way. Expected values use one."""

    def node(self, value: Any) -> Any:
        """Encodes a part."""

    def count(self, numbers: int) -> None:
        """Counts toward the limit on a value's size."""

    def attach(self, array: ndarray) -> None:
        """Appends raw data, which the reader takes in the same order."""


class Reader(Protocol):
    def value(self, node: Any) -> Any:
        """Decodes a part."""

    def take(self, dtype: Any, shape: Any) -> ndarray:
        """Gives the next raw data."""


class ValueType:
    """The defaults suit a value that has no parts, never changes, and must be equal to be right."""

    classes: tuple[type, ...] = ()
    """These need no call of `takes`. A decoded value of this type must be of one of them."""
    tags: tuple[str, ...] = ()
    """The tags are the keys of its encoded nodes. A node is `{tag: content}`, or a bare JSON value."""

    def takes(self, value: Any) -> bool:
        """Says whether an object of any other class travels as this type."""
        return isinstance(value, self.classes)

    def encode(self, value: Any, writer: Writer) -> Any:
        return value

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        """`content` is not trusted: raise ValueError or TypeError if it is malformed."""
        raise ValueError(tag)

    def parts(self, value: Any) -> Mapping[Any, Any]:
        return {}

    def mapped(self, value: Any, walk: Walk) -> Any:
        """Gives the same container around what `walk` makes of each part."""
        return value

    def copied(self, value: Any, layout: str, walk: Walk) -> Any:
        """Gives the copy that an answer receives as an argument, and is free to change."""
        return self.mapped(value, walk) if self.parts(value) else self.live(value, layout)

    def live(self, value: Any, layout: str) -> Any:
        """Copies a value without parts. It runs no code, so it is safe on what a submission sent."""
        return self.mapped(value, str)

    def contents(self, value: Any) -> list[Any]:
        """Lists the other values inside it that are not compared as parts."""
        return []

    def plain(self, value: Any) -> Any:
        """Gives what the value counts as where another type is expected."""
        return value

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        """Gives a key that is equal only for values that are the same in every detail."""
        return value

    def comparable(self, value: Any, walk: Walk) -> Any:
        """Gives the canonical form, which all equivalent values share."""
        return self.mapped(value, walk)

    def arranged(self, got: Any, want: Any) -> Any:
        """Converts a comparable value to the type of `want`, if it is accepted in place of that type."""
        return got

    def difference(self, got: Any, want: Any, tolerance: Tolerance | None) -> Difference | None:
        """Compares two values of this type, leaving their parts aside. No tolerance asks only for the form."""
        return None if got == want or tolerance is None else Difference("value", got, want)

    def outline(self, value: Any) -> Any:
        """Gives the value's structure, without its numbers and its parts."""
        return value

    def numbers(self, value: Any) -> ndarray | None:
        """Gives its own numbers, as floats."""
        return None

    def rounded(self, value: Any, walk: Walk) -> Any:
        """Gives the value with floats for all of its numbers."""
        return self.mapped(value, walk)

    def blank(self, value: Any) -> Any:
        """Keeps only the form of a value without parts, which gives nothing away."""
        return value

    def size(self, value: Any) -> int:
        """Counts the value's size in numbers, leaving out its parts."""
        return 1

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        """Writes it briefly, for reading."""
        return repr(value)

    def code(self, value: Any, layout: str, walk: Walk) -> str:
        """Writes it exactly, for pasting into a cell."""
        return repr(value)

    def preamble(self, value: Any, walk: Walk) -> list[str]:
        """Lists the statements that must run before its code. `walk` gives a part's code."""
        return []

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        """Gives the key of the phrase that names its type, and that phrase's fields."""
        return "as_is", {"value": repr(value)}


def expect(kind: type, content: Any) -> Any:
    if type(content) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return content

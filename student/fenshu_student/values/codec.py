"""Typed values as bytes. Decoding runs no code, so it is safe on what a submission sends.

The bytes are a 4-byte header length, a JSON header, and the raw data of each array in order.
"""

import json
from math import inf, isfinite, prod
from typing import Any

from numpy import ndarray

from fenshu_student.values.types import BY_TAG, type_of

MAX_DEPTH = 16
MAX_HEADER_BYTES = 4 << 20
# The framework's records wrap a value in a few more levels, and a tuple takes two levels of JSON.
_ROOM_FOR_RECORDS = 8
_MAX_NODE_DEPTH = 3 * (MAX_DEPTH + _ROOM_FOR_RECORDS)
_PADDING = bytes(8)
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().decode


class DecodeError(ValueError):
    pass


class _TooLarge(Exception):
    pass


class _Writer:
    def __init__(self, room: float, is_strict: bool) -> None:
        self.is_strict = is_strict
        self.chunks: list[bytes] = []
        self._room, self._depth = room, 0

    def node(self, value: Any) -> Any:
        self._depth += 1
        if self._depth > MAX_DEPTH + _ROOM_FOR_RECORDS:
            raise _TooLarge
        node = type_of(value).encode(value, self)
        self._depth -= 1
        return node

    def count(self, numbers: int) -> None:
        self._room -= numbers
        if self._room < 0:
            raise _TooLarge

    def attach(self, array: ndarray) -> None:
        data = array.tobytes()
        self.chunks += data, _PADDING[: -len(data) % 8]


class _Reader:
    def __init__(self, data: bytes | bytearray, offset: int) -> None:
        self._data, self._offset, self._depth = data, offset, 0

    def value(self, node: Any) -> Any:
        kind = type(node)
        if kind is not list and kind is not dict:
            return node
        self._depth += 1
        if self._depth > _MAX_NODE_DEPTH:
            raise ValueError("nested too deeply")
        if kind is list:
            value = [*map(self.value, node)]
        else:
            ((tag, content),) = node.items()
            value = BY_TAG[tag].decode(tag, content, self)
        self._depth -= 1
        return value

    def take(self, dtype: Any, shape: Any) -> ndarray:
        if min(shape, default=0) < 0:
            raise ValueError("impossible shape")
        array: ndarray = ndarray(shape, dtype, self._data, self._offset)
        # An empty array costs no bytes, however long its other axes are.
        if not array.size and prod(max(length, 1) for length in shape) > 1 << 16:
            raise ValueError("impossible shape")
        self._offset += (array.nbytes + 7) & -8
        return array


def dumps(value: Any, max_numbers: float = inf, is_strict: bool = False) -> bytes:
    """A value that is too large, or fails to encode, travels as an `Opaque`."""
    writer = _Writer(max_numbers, is_strict)
    try:
        node = writer.node(value)
    except Exception as error:  # A submission's own class can raise anything.
        size = "huge " if isinstance(error, _TooLarge | MemoryError) else ""
        node, writer.chunks = {"o": size + type(value).__name__}, []
    return b"".join([_header(node), *writer.chunks])


def _header(node: Any) -> bytes:
    # The JSON encoder is slow to start, and writes a finite number just as `repr` does.
    is_number = type(node) is int or (type(node) is float and isfinite(node))
    text = (repr(node) if is_number else _to_json(node)).encode()
    text += b" " * (-(len(text) + 4) % 8)
    return len(text).to_bytes(4, "little") + text


def loads(data: bytes | bytearray, max_header_bytes: float = MAX_HEADER_BYTES) -> Any:
    """Arrays are views of `data`, and writable only if it is."""
    offset = 4 + int.from_bytes(data[:4], "little")
    if offset > min(len(data), max_header_bytes):
        raise DecodeError("the header is cut off or too long")
    try:
        return _Reader(data, offset).value(_from_json(data[4:offset].decode("ascii")))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise DecodeError(str(error)) from None


def carried(value: Any, max_numbers: float = inf, is_strict: bool = False) -> Any:
    """Gives the value as it would arrive after being encoded and decoded."""
    return loads(dumps(value, max_numbers, is_strict), inf)

"""Typed values as bytes. Decoding runs no code, so it is safe on what a submission sends.

The bytes are a 4-byte header length, a JSON header, and the raw data of each array in order.
"""

import json
from dataclasses import dataclass
from math import inf, prod
from numbers import Number
from typing import Any

from numpy import asarray, dtype, float64, generic, ndarray

MOST_DEPTH = 16
MOST_HEADER_BYTES = 4 << 20
_DTYPES = {
    each.str: each
    for each in map(dtype, ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"))
}
_NAMES = {each: name for name, each in _DTYPES.items()}
_PADDING = bytes(8)


class DecodeError(ValueError):
    pass


class _TooLarge(Exception):
    pass


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that cannot travel."""

    description: str


class Encoder:
    """Copies values as they are added, so that later changes to them do not count."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._room: float = inf

    def add(self, value: Any, most_numbers: float = inf) -> Any:
        """Returns the value's node, to be placed in the header."""
        kept, self._room = len(self._chunks), most_numbers
        try:
            return self._node(value, MOST_DEPTH)
        except Exception as error:  # A submission's own class can raise anything.
            del self._chunks[kept:]
            size = "huge " if isinstance(error, _TooLarge | MemoryError) else ""
            return {"o": size + type(value).__name__}

    def finish(self, header: Any) -> bytes:
        text = json.dumps(header, separators=(",", ":"), check_circular=False).encode()
        text += b" " * (-(len(text) + 4) % 8)
        return b"".join([len(text).to_bytes(4, "little"), text, *self._chunks])

    def _spend(self, numbers: int) -> None:
        self._room -= numbers
        if self._room < 0:
            raise _TooLarge

    def _node(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is ndarray:
            return self._array(value, depth)
        if kind is float64:
            return float(value)
        if kind is float or kind is bool or value is None:
            return value
        if kind is int:
            return value if value.bit_length() <= 64 else float(value)
        if depth == 0:
            raise _TooLarge
        if isinstance(value, str):
            self._spend(len(value))
            return str.__str__(value)
        if isinstance(value, generic) and value.dtype.kind in "biuf":
            return float(value) if value.dtype.kind == "f" else value.item()
        if isinstance(value, list | tuple | set | frozenset | range):
            self._spend(len(value))
            items = [self._node(item, depth - 1) for item in value]
            return {"t": items} if isinstance(value, tuple) else items
        if isinstance(value, dict):
            self._spend(len(value))
            return {"d": [self._node(part, depth - 1) for pair in value.items() for part in pair]}
        if isinstance(value, Number):
            number = complex(value)  # type: ignore[call-overload]
            return number.real if number.imag == 0 else {"o": "complex"}
        if kind is Opaque:
            return {"o": value.description}
        if hasattr(kind, "__array__"):
            return self._array(asarray(value), depth - 1)
        return {"o": kind.__name__}

    def _array(self, array: ndarray, depth: int) -> Any:
        self._spend(array.size)
        name = _NAMES.get(array.dtype)
        if name is None and array.dtype.kind in "iuf":  # A long double, or the other byte order.
            array, name = array.astype(float64), _NAMES[dtype(float64)]
        if name is None:
            if depth == 0:
                raise _TooLarge
            self._room += array.size
            return self._node(array.tolist(), depth - 1)
        data = array.tobytes()
        self._chunks += data, _PADDING[: -len(data) % 8]
        return {name: array.shape}


def dumps(value: Any, most_numbers: float = inf) -> bytes:
    encoder = Encoder()
    return encoder.finish(encoder.add(value, most_numbers))


def loads(data: bytes | bytearray, most_header_bytes: float = MOST_HEADER_BYTES) -> Any:
    """Arrays are views of `data`, and writable only if it is."""
    offset = 4 + int.from_bytes(data[:4], "little")
    if offset > min(len(data), most_header_bytes):
        raise DecodeError("the header is cut off or too long")

    def revive(node: dict[str, Any]) -> Any:
        nonlocal offset
        ((tag, content),) = node.items()
        if type(content) is list:
            if tag in _DTYPES:
                array = ndarray(content, _DTYPES[tag], data, offset)
                # An empty array costs no bytes, however long its other axes are.
                if not array.size and prod(max(length, 1) for length in content) > 1 << 16:
                    raise ValueError("impossible shape")
                offset += (array.nbytes + 7) & -8
                return array
            if tag == "t":
                return tuple(content)
            if tag == "d":
                return dict(zip(content[::2], content[1::2], strict=True))
        if tag == "o" and type(content) is str:
            return Opaque(content[:80])
        raise ValueError("unknown node")

    try:
        return json.JSONDecoder(object_hook=revive).decode(data[4:offset].decode("ascii"))
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise DecodeError(str(error)) from None


def opaque_part(value: Any) -> Opaque | None:
    """The first part of a decoded value that did not survive the trip."""
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        return next(filter(None, map(opaque_part, value)), None)
    return value if isinstance(value, Opaque) else None

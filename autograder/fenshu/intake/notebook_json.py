"""Takes the code and the text out of a notebook's JSON without building its outputs, which may be nearly all of it."""

import codecs
import itertools
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw

from fenshu_student.source.cell import Prose
from fenshu_student.source.writing import prose_of

_CHUNK = 1 << 20
_MAX_STAMP_BYTES = 10_000
MAX_PROSE_MB = 16
_NULL = Raw(b"null")
_PRINTABLE = bytes(byte if 32 <= byte < 127 else 32 for byte in range(256))
# Python reads and writes these, and msgspec refuses them. Each replacement has the same length.
_REPLACEMENTS = {b"NaN": b"0  ", b"Infinity": b"0       ", rb"\ud": rb"\u0", rb"\uD": rb"\u0"}


class TooLong(Exception):
    pass


class Unread(NamedTuple):
    """A text cell that is still JSON, since most assignments never need it."""

    number: int
    source: Raw
    attachments: Raw


class Notebook(NamedTuple):
    sources: list[str | None]
    """There is one source for each cell. It is None for a cell that is not code."""
    stamp: Any
    """The stamp is what the metadata holds under `fenshu`."""
    texts: list[Unread]


class _Outline(NamedTuple):
    """Views into the JSON, which take no memory of their own."""

    sources: list[Raw | None]
    stamp: Raw
    texts: list[Unread]


class _Metadata(msgspec.Struct):
    fenshu: Raw = _NULL


def read_notebook(data: bytes, encoding: str, max_cells: int, max_source_bytes: int) -> Notebook:
    """Raises ValueError or RecursionError if the data is not a complete notebook."""
    text = _as_utf8(data, encoding)
    try:
        outline = _outline(text, max_cells)
    except ValueError:
        masked = _masked(text)
        outline = _outline(masked, max_cells)
        # The views now show the true text, at the places that were found in the masked one.
        memoryview(masked)[:] = text
    if sum(len(raw) for raw in outline.sources if raw is not None) > max_source_bytes:
        raise TooLong
    sources = [None if raw is None else _source(raw) for raw in outline.sources]
    stamp = _value(outline.stamp) if len(outline.stamp) <= _MAX_STAMP_BYTES else None
    return Notebook(sources, stamp, outline.texts)


def read_prose(texts: list[Unread]) -> Iterator[Prose]:
    """Yields the text cells. Past the size limit a note replaces each, so that a marker opens the upload."""
    room = MAX_PROSE_MB << 20
    for number, source, attachments in texts:
        text, attached = f"[Cell {number} is too large or too damaged to show. See the upload.]", None
        if len(source) + len(attachments) <= room:
            room -= len(source) + len(attachments)
            with suppress(ValueError):
                text = _source(source).encode("utf-8", "replace").decode()
                attached = msgspec.json.decode(attachments, type=dict[str, dict[str, str | list[str]]] | None)
        yield prose_of(number, text, attached)


def _as_utf8(data: bytes, encoding: str) -> memoryview:
    if encoding.startswith("utf-8"):
        return memoryview(data)[len(codecs.BOM_UTF8) if encoding == "utf-8-sig" else 0 :]
    # Decoded whole, one emoji would make every character take four bytes.
    chunks = (data[start : start + _CHUNK] for start in range(0, len(data), _CHUNK))
    text = bytearray()
    for piece in codecs.iterdecode(chunks, encoding, "replace"):
        text += piece.encode()
    return memoryview(text)


def _masked(text: memoryview) -> bytearray:
    """Gives a copy with the same offsets, in which the JSON that only Python accepts is replaced."""
    masked = bytearray(text)
    for start in range(0, len(masked), _CHUNK):
        window = slice(start, start + _CHUNK + max(map(len, _REPLACEMENTS)))
        chunk = masked[window].translate(_PRINTABLE)
        for word, replacement in _REPLACEMENTS.items():
            chunk = chunk.replace(word, replacement)
        masked[window] = chunk
    return masked


def _outline(text: memoryview | bytearray, max_cells: int) -> _Outline:
    count = itertools.count(1)

    class Cell(msgspec.Struct):
        """A cell, or a worksheet of nbformat 3, which holds cells."""

        cell_type: Raw = _NULL
        source: Raw = _NULL
        input: Raw = _NULL
        cells: Raw = _NULL
        attachments: Raw = _NULL

        def __post_init__(self) -> None:
            # Counting afterwards would be too late for millions of empty cells.
            if next(count) > max_cells:
                raise TooLong

    class Top(msgspec.Struct):
        cells: list[Cell] | None = None
        worksheets: list[Cell] | None = None
        metadata: Raw = _NULL

    top = msgspec.json.decode(text, type=Top)
    if top.cells is not None:
        found = [(cell, cell.source) for cell in top.cells]
    elif top.worksheets is not None:
        sheets = [msgspec.json.decode(sheet.cells, type=list[Cell]) for sheet in top.worksheets]
        found = [(cell, cell.input) for sheet in sheets for cell in sheet]
    else:
        raise ValueError("It has no cells.")
    stamp = _NULL
    with suppress(msgspec.ValidationError):
        stamp = msgspec.json.decode(top.metadata, type=_Metadata).fenshu
    sources = [raw if cell.cell_type == Raw(b'"code"') else None for cell, raw in found]
    texts = [
        Unread(at + 1, cell.source, cell.attachments)
        for at, (cell, _) in enumerate(found)
        if sources[at] is None
    ]
    return _Outline(sources, stamp, texts)


def _source(raw: Raw) -> str:
    # Checking the type first refuses millions of nested lists, which `json.loads` would build in memory.
    msgspec.json.decode(_masked(memoryview(raw)), type=str | list[str] | None)
    return "".join(_value(raw) or "")


def _value(raw: Raw) -> Any:
    return json.loads(bytes(raw).decode("utf-8", "replace"), strict=False)

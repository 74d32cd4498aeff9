"""Recognises notebooks and scripts by their content, whatever they were renamed to."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from typing import Any

from fenshu.intake.archives import is_damaged_zip
from fenshu.intake.files import File, is_archive
from fenshu.intake.notebook_json import TooLong, Unread, read_notebook
from fenshu.intake.refusal import Rejected
from fenshu_student.source.cell import Cell

# Parsed code takes a few hundred bytes for each of its own.
MAX_CODE_KB = 500
MAX_LINES = 30_000

# JSON may spend six bytes on a character, and more on quoting and indenting each line.
_MAX_SOURCE_BYTES = 8 * MAX_CODE_KB * 1000
_SETUP = re.compile(r"""Grader\(\s*["']([\w-]+)["']\s*,\s*language=["']([\w-]+)["']""")
_CODE_NAME = re.compile(r"\.(py|ipynb|txt|json)\b|^[^.]*$", re.IGNORECASE)
_COLAB_NOTE = r"# Commented out IPython magic to ensure Python compatibility\.\n"
# Colab's script export comments out the whole of a cell with a cell magic, which may follow comments.
_COLAB_CELL = re.compile(
    rf"^{_COLAB_NOTE}(?:#(?: | #.*)?\n)*(# %%\w.*(?:\n(?!{_COLAB_NOTE})#(?: .*)?$)*)\n?", re.MULTILINE
)


@dataclass(frozen=True)
class Document:
    name: str
    is_notebook: bool
    cells: tuple[Cell, ...]
    assignment: str = ""
    language: str = ""
    packed: tuple[str, ...] = ()
    """These are the scripts and notebooks that the export packed beside it. None of them is the work."""
    texts: list[Unread] = field(default_factory=list, compare=False)


def read_document(file: File, alone: bool) -> Document | None:
    """Gives None for a file that is plainly something else, such as data."""
    name = file.name.rsplit("/", 1)[-1]
    if file.data.startswith(b"%PDF"):
        raise Rejected("pdf", name=name)
    if is_archive(file):  # `unpacked` has already opened every readable archive that holds work.
        if is_damaged_zip(file.data):
            raise Rejected("broken_zip", name=name)
        return None
    encoding = json.detect_encoding(file.data)
    start = file.data[:4000].decode(encoding, "replace").lstrip("\ufeff \t\r\n").lower()
    if start.startswith(("<!doctype html", "<html")):
        raise Rejected("web_page", name=name)
    if re.match(r'\{\s*"', start) or (start.startswith("{") and ".ipynb" in name.lower()):
        looks_like_one = ".ipynb" in name.lower() or b'"cell_type"' in file.data or '"cells"' in start
        return _notebook(file, name, encoding) if looks_like_one else None
    if not start or "\0" in start or not (alone or _CODE_NAME.search(name)):
        if ".ipynb" in name.lower():
            raise Rejected("broken_notebook", name=name)
        return None
    if len(file.data) > MAX_CODE_KB * 1000:
        raise _too_much_code()
    cells = list(_script_cells(name, _tidied(_script_text(file.data, encoding))))
    return _document(file.name, False, cells, None)


def _notebook(file: File, name: str, encoding: str) -> Document:
    try:
        sources, stamp, texts = read_notebook(file.data, encoding, MAX_LINES, _MAX_SOURCE_BYTES)
    except TooLong:
        raise _too_much_code() from None
    except (ValueError, RecursionError):
        raise Rejected("broken_notebook", name=name) from None
    cells = [Cell(f"cell {at}", _tidied(code)) for at, code in enumerate(sources, 1) if code is not None]
    return replace(_document(file.name, True, cells, stamp), texts=texts)


def _script_text(data: bytes, encoding: str) -> str:
    # An editor that saves as Unicode leaves the old coding line in place, so Unicode is tried first.
    with suppress(UnicodeError):
        return data.decode(encoding)
    with suppress(SyntaxError, LookupError, ValueError):
        return decode_source(data)
    return data.decode(encoding, "replace")


def _script_cells(name: str, text: str) -> Iterator[Cell]:
    """Yields the script as one cell, but for the cells that Colab commented out, which need to stand alone."""
    start, line = 0, 1
    for found in _COLAB_CELL.finditer(text):
        before = text[start : found.start(1)]
        yield Cell(name, before, line)
        line += before.count("\n")
        yield Cell(name, re.sub("(?m)^# ?", "", found[1]) + "\n", line)
        line += found[1].count("\n") + 1
        start = found.end()
    if text[start:] or not start:
        yield Cell(name, text[start:], line)


def _document(name: str, is_notebook: bool, cells: list[Cell], stamp: Any) -> Document:
    code = "\n".join(cell.source for cell in cells)
    if len(code) > MAX_CODE_KB * 1000 or 1 + code.count("\n") + code.count(";") > MAX_LINES:
        raise _too_much_code()
    # The setup cell also survives in an exported script, and wherever metadata was dropped.
    setup = _SETUP.search(code)
    stamp = stamp if isinstance(stamp, dict) else {}
    assignment, language = setup.groups() if setup else (stamp.get("assignment"), stamp.get("language"))
    listed = stamp["packed"] if isinstance(stamp.get("packed"), list) else []
    packed = tuple(posixpath.join(posixpath.dirname(name), str(path)) for path in listed)
    return Document(name, is_notebook, tuple(cells), str(assignment or ""), str(language or ""), packed)


def _too_much_code() -> Rejected:
    return Rejected("too_much_code", limit=MAX_CODE_KB, lines=MAX_LINES)


def _tidied(source: str) -> str:
    source = source.encode("utf-8", "replace").decode().lstrip("\ufeff")
    return re.sub(r"\r?\r\n|\r", "\n", source)

"""Recognises notebooks and scripts by their content, whatever they were renamed to."""

import json
import re
from dataclasses import dataclass
from typing import Any

from fenshu.intake.files import File, is_zip
from fenshu.intake.refusal import Rejected
from fenshu.intake.statements import MOST_CODE_KB, MOST_LINES

# Parsed JSON takes some 70 bytes a value, so size alone does not bound its memory.
MOST_JSON_VALUES = 3_000_000

_SETUP = re.compile(r"""Grader\(\s*["']([\w-]+)["']\s*,\s*language=["']([\w-]+)["']""")
_CODE_NAME = re.compile(r"\.(py|ipynb|txt|json)\b|^[^.]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Document:
    name: str
    is_notebook: bool
    cells: tuple[tuple[str, str], ...]
    """Each piece of code, after the name of its place: `cell 3`, or the script's name."""
    assignment: str = ""
    language: str = ""


def read_document(file: File, alone: bool) -> Document | None:
    """None for a file that is plainly something else, such as data."""
    name = file.name.rsplit("/", 1)[-1]
    if file.data.startswith(b"%PDF"):
        raise Rejected("pdf", name=name)
    if is_zip(file):  # One that could be opened is no longer here.
        raise Rejected("broken_zip", name=name)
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
    if len(file.data) > MOST_CODE_KB * 1000:
        raise Rejected("too_much_code", limit=MOST_CODE_KB, lines=MOST_LINES)
    return _document(file.name, False, [(name, file.data.decode(encoding, "replace"))], {})


def _notebook(file: File, name: str, encoding: str) -> Document:
    if len(file.data) > MOST_JSON_VALUES and sum(map(file.data.count, b",[{")) > MOST_JSON_VALUES:
        raise Rejected("too_many_values", name=name)
    try:
        notebook = json.loads(file.data.decode(encoding, "replace"), strict=False)
        cells = [
            (f"cell {number}", "".join(cell.get("source") or ""))
            for number, cell in enumerate(notebook["cells"], 1)
            if cell.get("cell_type") == "code"
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Rejected("broken_notebook", name=name) from None
    if sum(len(source) + 1 for _, source in cells) > MOST_CODE_KB * 1000:
        raise Rejected("too_much_code", limit=MOST_CODE_KB, lines=MOST_LINES)
    metadata = notebook.get("metadata")
    return _document(file.name, True, cells, metadata.get("fenshu") if isinstance(metadata, dict) else None)


def _document(name: str, is_notebook: bool, cells: list[tuple[str, str]], stamp: Any) -> Document:
    cells = [(place, _tidied(source)) for place, source in cells]
    # The setup cell also survives in an exported script, and wherever metadata was dropped.
    setup = next(filter(None, (_SETUP.search(source) for _, source in cells)), None)
    stamp = stamp if isinstance(stamp, dict) else {}
    assignment, language = setup.groups() if setup else (stamp.get("assignment"), stamp.get("language"))
    return Document(name, is_notebook, tuple(cells), str(assignment or ""), str(language or ""))


def _tidied(source: str) -> str:
    source = source.encode("utf-8", "replace").decode().lstrip("\ufeff")
    return re.sub(r"\r?\r\n|\r", "\n", source)

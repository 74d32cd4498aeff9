"""Reads a master of any notebook format, and refuses one that is not in Python."""

import logging
import re
import warnings
from pathlib import Path
from typing import Any

import nbformat

from fenshu.importers.draft import Origin, Refused

MARKER = re.compile(
    r"(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS?)|(?im:^\W*(?:begin|end)[ _]+(?:solution|hidden tests?)\W*$)"
)


def read_master(path: Path) -> Any:
    # Old notebooks often break the schema in ways that harm nothing.
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        for cell in notebook.cells:
            cell.source = re.sub(r"\r\n?", "\n", cell.get("source", ""))
            cell.setdefault("metadata", nbformat.NotebookNode())
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        raise Refused(
            Origin(path), "this is not a notebook that Jupyter can open. Give the master's .ipynb file."
        ) from None
    finally:
        logging.disable(logging.NOTSET)
    metadata = notebook.get("metadata", {})
    kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    language = (
        kernel.get("language")
        or info.get("name")
        or metadata.get("language")
        or _by_name(kernel.get("name", ""))
    )
    if not re.match(r"i?python", str(language), re.IGNORECASE):
        raise Refused(Origin(path), f"this notebook is in {language}, and fenshu grades only Python.")
    return notebook


def _by_name(kernel: str) -> str:
    """Guesses the language from a kernel's name. A Python kernel may have any name, so that is the default."""
    if kernel == "ir":
        return "R"
    is_other = re.match(r"julia|octave|matlab|bash|xcpp|java|sage", kernel, re.IGNORECASE)
    return kernel if is_other else "python"

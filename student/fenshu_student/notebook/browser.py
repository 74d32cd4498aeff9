"""Adapts a handout to JupyterLite, where the checks are a package and the files are on a drive."""

from functools import cache
from importlib import import_module
from pathlib import Path

from fenshu_student.notebook import views
from fenshu_student.notebook.handout import Handout
from fenshu_student.notebook.numpy_in_browser import restore_removed
from fenshu_student.notebook.phrases import say

EXACT_COPIES = "tests/exact"
"""The archive of a site holds here those data files that the drive would alter."""
GRADERS_NUMPY = "tests/numpy-version.txt"
_DRIVE = "/drive"
_PACKAGES = Path(__file__).parents[2]


def instructions(language: str) -> str:
    keys = ("kept_in_browser", "stop_in_browser", "integers_in_browser", "corrected_site")
    return "".join(f"{say(language, key)}\n\n" for key in keys)


def welcome(handout: Handout, language: str) -> views.View:
    if not handout.folder.is_relative_to(_DRIVE):
        return views.failure(say(language, "no_drive"), say(language, "why_no_drive"))
    return views.note(say(language, "kept_in_browser"), say(language, "stop_in_browser"))


@cache
def graders_numpy() -> str:
    return (_PACKAGES / GRADERS_NUMPY).read_text(encoding="utf-8")


@cache
def prepare(handout: Handout) -> None:
    restore_removed(graders_numpy())
    copies = _PACKAGES / EXACT_COPIES
    for copy in copies.rglob("*"):
        if copy.is_file():
            _put_over(copy, handout.folder / copy.relative_to(copies))


def _put_over(copy: Path, original: Path) -> None:
    """The drive has no links. Pyodide looks a name up in its own table first, so the copy is entered there."""
    if original.parent.is_dir():
        files = import_module("pyodide_js").FS
        node = files.lookupPath(str(copy)).node
        files.hashRemoveNode(node)
        node.parent = files.lookupPath(str(original.parent)).node
        files.hashAddNode(node)

"""Puts a release into `dist/`, whole or not at all, and knows what of it is up to date."""

import itertools
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle
from fenshu.in_use import InUse, once_free
from fenshu.release.outside_files import are_unchanged
from fenshu.release.package.archives import Tree, digests, read_tree, write_tree
from fenshu_student.cases.checks import Checks

FORMAT = 1
STAMP, BUNDLE = "release.json", "autograder.zip"
_HIDDEN_JUNK = {".DS_Store", ".ipynb_checkpoints", ".virtual_documents", ".OTTER_LOG", ".nojekyll"}


def is_current(folder: Path, source: str) -> bool:
    stamp = _stamp(folder)
    return (
        stamp.get("source") == source
        and stamp["files"].items() <= digests(read_tree(folder)).items()
        and _has_same_outside_files(folder)
    )


def outside_files(folder: Path) -> dict[str, str]:
    """Gives the digests of what the last release read beyond the assignment's folders."""
    return dict(_stamp(folder).get("outside", {}))


def _has_same_outside_files(folder: Path) -> bool:
    course_root = folder.parent.parent
    return are_unchanged(course_root, outside_files(folder))


def still_proved(folder: Path, questions: Mapping[str, str]) -> dict[str, Checks]:
    """Gives the last release's checks for those questions whose digest is the same."""
    stamp, path = _stamp(folder), folder / BUNDLE
    same = dict(questions.items() & stamp.get("questions", {}).items())
    if (
        not same
        or not path.is_file()
        or digests({BUNDLE: path.read_bytes()})[BUNDLE] != stamp["files"][BUNDLE]
        or not _has_same_outside_files(folder)
    ):
        return {}
    with Bundle.unpacked(path) as bundle:
        return {checks.id: checks for checks in bundle.checks if checks.id in same}


def publish(
    folder: Path, files: Tree, source: str, questions: Mapping[str, str], outside: Mapping[str, str]
) -> Path | None:
    """Returns where the previous release was kept, if somebody had worked in it."""
    draft, previous = (folder.with_name(f".{folder.name}.{state}") for state in ("new", "old"))
    if previous.exists() and not folder.exists():
        previous.rename(folder)  # An earlier swap was cut short.
    for leftover in (draft, previous):
        shutil.rmtree(leftover, ignore_errors=True)
    stamp = {
        "format": FORMAT,
        "source": source,
        "outside": dict(sorted(outside.items())),
        "questions": questions,
        "files": digests(files),
    }
    write_tree(draft, files | {STAMP: json.dumps(stamp, indent=1).encode()})
    kept = None
    if folder.exists():
        if _holds_work(folder):
            names = (folder.with_name(f"{folder.name}.edited-{number}") for number in itertools.count(1))
            kept = next(path for path in names if not path.exists())
        try:
            once_free(folder, lambda: folder.rename(kept or previous))
        except InUse:
            shutil.rmtree(draft, ignore_errors=True)
            raise UserError(
                f"{folder} is in use, so it still holds the last release. "
                "Close the notebooks, windows and terminals that are open in it, and release again."
            ) from None
    once_free(folder, lambda: draft.rename(folder))
    shutil.rmtree(previous, ignore_errors=True)
    return kept


def _holds_work(folder: Path) -> bool:
    released = _stamp(folder).get("files", {})
    present = digests(read_tree(folder))
    hidden = {path.name for path in folder.rglob(".*")} - _HIDDEN_JUNK
    return bool(hidden) or any(
        released.get(name) != digest for name, digest in present.items() if name != STAMP
    )


def _stamp(folder: Path) -> dict[str, Any]:
    try:
        stamp = json.loads((folder / STAMP).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return stamp if stamp.get("format") == FORMAT else {}

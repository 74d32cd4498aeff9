"""Remembers the gradebooks of `--earlier`, so that a later run does not drop their pairs from `similar.csv`."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from fenshu.errors import UserError
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.store import read_stored
from fenshu.report.terminal import print_notice
from fenshu.similarity.entrants import earlier_terms
from fenshu_student.values.strings import printable

VERSION = 1


class _Earlier(msgspec.Struct):
    version: int
    folders: list[str]
    """Relative to the gradebook where they can be, so that a course can be moved whole."""


def remember_earlier(out: Path, folders: Sequence[Path]) -> None:
    path = _path(out)
    if folders and path.parent.is_dir():
        stored = _Earlier(VERSION, [_seen_from(out.resolve(), folder.resolve()) for folder in folders])
        ResultPaths(out).write_for_good(path, msgspec.json.encode(stored))


def remembered_earlier(out: Path) -> list[Path]:
    """Passes over a gradebook that can no longer be read, since the marks must go out without it."""
    stored = read_stored(_path(out), _Earlier, VERSION) if _path(out).is_file() else None
    folders = []
    for name in stored.folders if stored else ():
        folder = (out / name).resolve()
        try:
            earlier_terms([folder], out)
            folders.append(folder)
        except (UserError, OSError):
            print_notice(
                f"similar.csv leaves out {printable(str(folder))}, which can no longer be read. Give --earlier "
                f"again, or delete {_path(out)}."
            )
    return folders


def _seen_from(out: Path, folder: Path) -> str:
    is_on_same_drive = out.anchor == folder.anchor
    return Path(os.path.relpath(folder, out) if is_on_same_drive else folder).as_posix()


def _path(out: Path) -> Path:
    return ResultPaths(out).private / "earlier.json"

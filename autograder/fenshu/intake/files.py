"""Reads an upload into memory, within limits. Nothing is ever extracted, so no path or link leads anywhere."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from fenshu.intake.refusal import Rejected

MOST_MB = 100
MOST_UNPACKED_MB = 200
MOST_FILES = 5000
MOST_FOLDER_DEPTH = 32
MOST_ZIP_DEPTH = 3

_LITTER = {"__MACOSX", ".DS_Store", ".ipynb_checkpoints", "__pycache__", ".git", ".virtual_documents"}
_NOT_THEIRS = {".venv", "venv", "site-packages", "fenshu_student"}
_DOCUMENTS = (".docx", ".xlsx", ".pptx", ".odt", ".npz", ".whl")


class File(NamedTuple):
    name: str
    """A relative path with forward slashes."""
    data: bytes


def is_litter(name: str) -> bool:
    return any(part in _LITTER or part in _NOT_THEIRS or part.startswith("._") for part in name.split("/"))


def is_zip(file: File) -> bool:
    return file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")) and not file.name.lower().endswith(_DOCUMENTS)


class _Allowance:
    def __init__(self) -> None:
        self.files = self.bytes = 0

    def take(self, name: str, size: int) -> None:
        self.files += 1
        self.bytes += size
        if self.files > MOST_FILES:
            raise Rejected("too_many_files", limit=MOST_FILES)
        if size > MOST_MB << 20:
            raise Rejected("too_large", limit=MOST_MB)
        if self.bytes > MOST_UNPACKED_MB << 20:
            raise Rejected("unpacks_too_large", limit=MOST_UNPACKED_MB)
        if name.count("/") > MOST_FOLDER_DEPTH:
            raise Rejected("too_deep", limit=MOST_FOLDER_DEPTH)


def files_at(path: Path) -> Iterator[File]:
    """A file, or the files of a folder. Links inside the folder are passed over."""
    allowance = _Allowance()

    def visit(here: Path, name: str, status: os.stat_result) -> Iterator[File]:
        is_file = stat.S_ISREG(status.st_mode)
        allowance.take(name, status.st_size if is_file else 0)
        if is_file:
            yield File(name or here.name, here.read_bytes())
        elif stat.S_ISDIR(status.st_mode):
            for child in sorted(here.iterdir()):
                if not is_litter(child.name):
                    yield from visit(child, f"{name}/{child.name}".lstrip("/"), child.lstat())

    try:
        yield from visit(path, "", path.stat())
    except OSError as error:
        raise Rejected("unreadable", name=path.name, why=error.strerror) from None


def files_in_zip(archive: ZipFile, members: Mapping[str, ZipInfo]) -> Iterator[File]:
    """Members of an open zip, under the names that they are keyed by."""
    return _members(archive, members.items(), _Allowance())


def unpacked(files: Iterable[File]) -> Iterator[File]:
    """The files without litter, and with each zip that opens replaced by what it holds."""
    allowance = _Allowance()

    def expand(file: File, depth: int) -> Iterator[File]:
        if not is_zip(file):
            yield file
            return
        if depth == MOST_ZIP_DEPTH:
            raise Rejected("too_deep", limit=MOST_ZIP_DEPTH)
        # Opening a zip builds a record for every entry, litter included.
        if file.data.count(b"PK\x01\x02") > 20 * MOST_FILES:
            raise Rejected("too_many_files", limit=MOST_FILES)
        try:
            archive = ZipFile(BytesIO(file.data))
        except Exception:  # A damaged zip raises errors of half a dozen kinds.
            yield file
            return
        named = [(f"{file.name}/{info.filename}".replace("\\", "/"), info) for info in archive.infolist()]
        for member in _members(archive, named, allowance):
            yield from expand(member, depth + 1)

    for file in files:
        if not is_litter(file.name):
            yield from expand(file, 0)


def _members(
    archive: ZipFile, members: Iterable[tuple[str, ZipInfo]], allowance: _Allowance
) -> Iterator[File]:
    wanted = [
        (name, info)
        for name, info in members
        if not (name.endswith("/") or stat.S_ISLNK(info.external_attr >> 16) or is_litter(name))
    ]
    for name, info in wanted:
        allowance.take(name, info.file_size)
    for name, info in wanted:
        try:
            yield File(name, _read(archive, info))
        except Exception:
            raise Rejected("broken_zip", name=name) from None


def _read(archive: ZipFile, info: ZipInfo) -> bytes:
    # zipfile inflates the other methods without bound, whatever size the entry claims.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Rejected("broken_zip")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)

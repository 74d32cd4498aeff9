"""Reads an upload into memory, within limits, as files whose names lead nowhere outside it."""

import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from fenshu.intake.allowance import MAX_ARCHIVE_DEPTH, Allowance
from fenshu.intake.archives import ArchiveMember, is_damaged_zip, is_tar, is_zip, members, zip_members
from fenshu.intake.refusal import Rejected

_JUNK = {"__MACOSX", ".DS_Store", ".ipynb_checkpoints", "__pycache__", ".git", ".virtual_documents"}
_INSTALLED_FOLDERS = {".venv", "venv", "site-packages", "fenshu_student"}
# These formats are zips or tars inside, and some hold Python files, but they are data.
_DATA_NAME = re.compile(r"\.(docx|xlsx|pptx|od[tsp]|npz|whl|egg|pth?|ckpt|keras)$", re.IGNORECASE)
_WORK_NAME = re.compile(r"\.(py|ipynb)\b[^/]*$", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(r"\.(zip|tgz|tar(\.\w+)?)$", re.IGNORECASE)
_DRIVE = re.compile(r"^([A-Za-z]:)+")


class File(NamedTuple):
    name: str
    """The name is a relative path with forward slashes."""
    data: bytes


def is_junk(name: str) -> bool:
    return any(
        part in _JUNK or part in _INSTALLED_FOLDERS or part.startswith("._") for part in name.split("/")
    )


def is_archive(file: File) -> bool:
    return not _DATA_NAME.search(file.name) and (is_zip(file.data) or is_tar(BytesIO(file.data)))


def files_at(path: Path) -> Iterator[File]:
    """Yields a file, or the files of a folder. Links inside the folder are passed over."""
    allowance = Allowance()

    def visit(here: Path, name: str, status: os.stat_result) -> Iterator[File]:
        is_file = stat.S_ISREG(status.st_mode)
        allowance.take(name, status.st_size if is_file else 0)
        if is_file:
            yield File(name or here.name, here.read_bytes())
        elif stat.S_ISDIR(status.st_mode):
            for child in sorted(here.iterdir()):
                if not is_junk(child.name):
                    yield from visit(child, f"{name}/{child.name}".lstrip("/"), child.lstat())

    try:
        yield from visit(path, "", path.stat())
    except OSError as error:
        raise Rejected("unreadable", name=path.name, why=error.strerror) from None


def files_in_zip(archive: ZipFile, named: Mapping[str, ZipInfo]) -> Iterator[File]:
    """Reads members of an open zip, and names each by its key in `named`."""
    return _read("", partial(zip_members, archive, named.items()), Allowance())


def unpacked(files: Iterable[File]) -> Iterator[File]:
    """Yields the files without junk, under safe names, and with each archive replaced by what it holds.

    Beside a notebook or a script, an archive that holds neither stays whole, for that code to open.
    """
    allowance, search_allowance = Allowance(), Allowance()
    given = [File(_safe(file.name) or "upload", file.data) for file in files]
    given = [file for file in given if not is_junk(file.name)]
    is_work = [holds_work(file, search_allowance) for file in given]

    def expand(file: File, depth: int, is_data: bool) -> Iterator[File]:
        if is_data or not is_archive(file) or is_damaged_zip(file.data):
            yield file
            return
        if depth == MAX_ARCHIVE_DEPTH:
            raise Rejected("too_deep", limit=MAX_ARCHIVE_DEPTH)
        for member in _read(f"{file.name}/", partial(members, file.data, allowance), allowance):
            holds_only_data = any(is_work) and not holds_work(member, search_allowance, depth + 1)
            yield from expand(member, depth + 1, holds_only_data)

    for file, file_is_work in zip(given, is_work):
        yield from expand(file, 0, any(is_work) and not file_is_work)


def holds_work(file: File, allowance: Allowance, depth: int = 0) -> bool:
    """Says whether it is named as a notebook or a script, or is an archive in which one can be found."""
    if _WORK_NAME.search(file.name):
        return True
    if not is_archive(file):
        return False
    if depth == MAX_ARCHIVE_DEPTH:
        return True  # It is refused for its depth, which is better than overlooking the work.
    with suppress(Exception):  # Data may be locked, or larger than an upload.
        for member in _wanted(members(file.data, allowance)):
            if _WORK_NAME.search(member.name):
                return True
            if _ARCHIVE_NAME.search(member.name):
                allowance.take(member.name, member.size)
                if holds_work(File(member.name, member.read()), allowance, depth + 1):
                    return True
    return False


def _read(
    prefix: str, listing: Callable[[], Iterable[ArchiveMember]], allowance: Allowance
) -> Iterator[File]:
    with _refusing_damage(prefix.rstrip("/")):
        # A bomb is refused by its stated sizes, before any of it is held.
        for member in _wanted(listing()):
            allowance.take(prefix + member.name, member.size)
        for member in _wanted(listing()):
            with _refusing_damage(prefix + member.name):
                yield File(prefix + member.name, member.read())


def _wanted(listed: Iterable[ArchiveMember]) -> Iterator[ArchiveMember]:
    for member in listed:
        if (name := _safe(member.name)) and not is_junk(name):
            yield member._replace(name=name)


def _safe(name: str) -> str:
    # macOS stores an accent apart from its letter, and Python looks for the two as one.
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name.replace("\0", "")))
    return "/".join(part for part in (_DRIVE.sub("", part) for part in parts) if part not in ("", ".", ".."))


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except Rejected:
        raise
    except Exception:
        raise Rejected("broken_zip", name=name) from None

"""One view of what a folder or a zip holds, with nothing unpacked."""

import stat
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO, Literal, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from fenshu.intake.allowance import Allowance
from fenshu.intake.archives import is_tar, tar_members, zip_name
from fenshu.intake.downloads.submission import Part

Kind = Literal["file", "folder", "link", "special"]

_JUNK = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}


class Member(NamedTuple):
    below: tuple[str, ...]
    """These are the parts of its path, from the entry down."""
    position: int
    kind: Kind


@dataclass(frozen=True)
class Entry:
    place: Path
    kind: Kind
    archive: Path | None = None
    members: tuple[Member, ...] = ()

    @property
    def name(self) -> str:
        return self.place.name

    @property
    def is_junk(self) -> bool:
        return self.name.startswith(".") or self.name.lower() in _JUNK

    def children(self) -> list["Entry"]:
        if self.archive is None:
            return [Entry(path, _kind(path.lstat().st_mode)) for path in sorted(self.place.iterdir())]
        grouped: dict[tuple[str, Kind], list[Member]] = defaultdict(list)
        for below, position, kind in self.members:
            if below:
                grouped[below[0], "folder" if below[1:] else kind].append(Member(below[1:], position, kind))
        return [
            Entry(self.place / name, kind, self.archive, tuple(members))
            for (name, kind), members in sorted(grouped.items())
        ]

    def parts(self, file_name: str = "") -> list[Part]:
        """Lists the files to read for this entry. `file_name` takes the place of a file's own name."""
        name = (file_name or self.name) if self.kind == "file" else ""
        if self.archive is None:
            return [Part(name, self.place)]
        return [
            Part(name or "/".join(member.below), self.archive, member.position)
            for member in self.members
            if member.kind != "folder"
        ]

    def open(self) -> IO[bytes]:
        if self.archive is None:
            return self.place.open("rb")
        archive = opened_zip(self.archive)
        return archive.open(archive.infolist()[self.members[0].position])


def opened_zip(path: Path) -> ZipFile:
    """Opens a zip once for all its submissions, since reading its directory for each would be quadratic."""
    status = path.stat()
    return _opened(path.absolute(), (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=8)
def _opened(path: Path, version: object) -> ZipFile:
    return ZipFile(path)


def zip_as_folder(path: Path) -> Entry | None:
    try:
        with ZipFile(path) as archive:
            infos = archive.infolist()
    except (BadZipFile, NotImplementedError, OSError, ValueError):
        return None
    return Entry(path, "folder", path, tuple(_member(info, position) for position, info in enumerate(infos)))


def tar_as_folder(path: Path) -> Entry | None:
    """Lists a tar as a folder. Only the names are usable, since a tar cannot be read out of order."""
    members = []
    with path.open("rb") as stream:
        if not is_tar(stream):
            return None
        with suppress(Exception):  # A tar that cannot be listed to its end is refused as an upload too.
            for member in tar_members(stream, Allowance()):
                members.append(Member(_steps(member.name), 0, "file"))
    return Entry(path, "folder", path, tuple(members))


def without_clashes(parts: Iterable[Part]) -> tuple[Part, ...]:
    """A second file of one name moves to a folder `copy 2`, so that neither is lost."""
    seen: dict[str, int] = defaultdict(int)
    kept = []
    for part in parts:
        seen[part.name] += 1
        is_repeat = part.name and seen[part.name] > 1
        kept.append(part._replace(name=f"copy {seen[part.name]}/{part.name}") if is_repeat else part)
    return tuple(kept)


def _member(info: ZipInfo, position: int) -> Member:
    name = zip_name(info)
    if name.endswith("/"):
        return Member(_steps(name), position, "folder")
    return Member(_steps(name), position, "link" if stat.S_ISLNK(info.external_attr >> 16) else "file")


def _steps(name: str) -> tuple[str, ...]:
    return tuple(step for step in name.split("/") if step not in ("", "."))


def _kind(mode: int) -> Kind:
    if stat.S_ISLNK(mode):
        return "link"
    if stat.S_ISDIR(mode):
        return "folder"
    return "file" if stat.S_ISREG(mode) else "special"

"""Records the files that the author's code reads beyond the assignment's two folders."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from fenshu.course.folder import Course, is_listed
from fenshu.course.installed import is_installed

_LISTINGS = {"os.listdir", "os.scandir"}
# What another process or a server reads cannot be seen, so a release that used one is never up to date.
_UNSEEN_READS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "socket.connect"}
_EVENTS = {"open", "sqlite3.connect", *_LISTINGS, *_UNSEEN_READS}
_UNSEEN = {".": "unseen"}


class _Recorder:
    def __init__(self, course: Course, name: str) -> None:
        self.digests: dict[str, str] = {}
        self._root, self._folders = course.root, course.sources(name)
        self._seen: set[Path] = set()

    def hear(self, event: str, arguments: tuple[Any, ...], caller: FrameType) -> None:
        if event in _UNSEEN_READS:
            if self._is_for_the_author(caller):
                self.digests.update(_UNSEEN)
            return
        if isinstance(arguments[0], int) or (event == "open" and arguments[2] & os.O_WRONLY):
            return
        if event in _LISTINGS and "importlib" in caller.f_code.co_filename:
            return  # The search for a module lists every folder of `sys.path`.
        path = Path(os.fsdecode(arguments[0] or ".")).absolute()
        if path.parent.name == "__pycache__":
            path = Path(source_from_cache(str(path)))
        if path in self._seen or is_installed(str(path)) or self._is_in_the_sources(path):
            return
        if self._is_for_the_author(caller):
            self._seen.add(path)
            name = path.relative_to(self._root) if path.is_relative_to(self._root) else path
            # The digest is taken now, so that a file that is saved during the release makes it stale.
            self.digests.setdefault(name.as_posix(), _digest(path))

    def _is_in_the_sources(self, path: Path) -> bool:
        return any(
            path.is_relative_to(folder) and all(map(is_listed, path.relative_to(folder).parts))
            for folder in self._folders
        )

    def _is_for_the_author(self, frame: FrameType | None) -> bool:
        while frame:
            file = frame.f_code.co_filename
            if is_installed(file):
                if frame.f_code.co_name == "<module>":
                    return False  # A library reads its own settings and caches as it is imported.
            elif not file.startswith("<"):
                path = Path(file).absolute()
                if path in self._seen or self._is_in_the_sources(path):
                    return True
            frame = frame.f_back
        return False


_recorders: list[_Recorder] = []


@contextmanager
def recording(course: Course, name: str) -> Iterator[Mapping[str, str]]:
    """Gives a mapping that fills with the digest of each file read and folder listed, by its path from the course."""
    _listen()
    _recorders.append(_Recorder(course, name))
    try:
        yield _recorders[-1].digests
    finally:
        _recorders.pop()


def recorded() -> dict[str, str]:
    """Gives what has been recorded so far, for a forked process to hand back."""
    return _recorders[-1].digests if _recorders else {}


def add_recorded(digests: Mapping[str, str]) -> None:
    for name, digest in digests.items():
        recorded().setdefault(name, digest)


def are_unchanged(root: Path, digests: Mapping[str, str]) -> bool:
    return all(_digest(root / name) == digest for name, digest in digests.items())


@cache
def _listen() -> None:
    """Adds the hook only once, since Python cannot remove it."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _recorders and event in _EVENTS:
            # The call itself must be the one to report a bad path.
            with suppress(OSError, TypeError, ValueError):
                _recorders[-1].hear(event, arguments, sys._getframe(1))

    sys.addaudithook(hook)


def _digest(path: Path) -> str:
    """Digests a file's bytes or a folder's names. What is missing gives an empty text."""
    digest = sha256()
    with suppress(OSError):
        if path.is_dir():
            return sha256(repr(sorted(filter(is_listed, os.listdir(path)))).encode()).hexdigest()
        if path.is_file():
            with path.open("rb") as file:
                while block := file.read(2**20):
                    digest.update(block)
            return digest.hexdigest()
    return ""

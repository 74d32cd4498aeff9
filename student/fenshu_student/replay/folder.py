"""The private folder in which a submission runs. Each worker finds it as that worker left it.

Nobody can make a link in it, so no path inside it leads anywhere else.
"""

import itertools
import os
import shutil
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fenshu_student.cases.observation import MAX_WRITTEN_FILES, MAX_WRITTEN_MB

WORK, HOME = "work", "home"
# All the versions of the files that one submission writes, together.
_MAX_KEPT_BYTES = 16 * MAX_WRITTEN_MB << 20
_FIRST_STAMP = 10**9


class Kept(NamedTuple):
    """A copy of a file, out of the workers' reach."""

    source: Path
    size: int
    stamp: int
    """The time of change that we give to the file. Any write replaces it, and no worker can set it."""


Image = Mapping[str, Kept | None]
"""A folder's content by relative path. None stands for a folder."""


class TooFull(Exception):
    pass


class Folder:
    def __init__(self, root: Path, store: Path, owner: int | None = None) -> None:
        self.root, self._store, self._owner = root, store, owner
        self._kept: dict[int, Kept] = {}
        self._kept_bytes = self._max_bytes = self._max_entries = 0

    def furnish(self, files: Mapping[str, bytes | Path], folders: tuple[str, ...] = ()) -> Image:
        """Empties the folder, and gives the image that holds these files under `work`."""
        self.empty()
        shutil.rmtree(self._store, ignore_errors=True)
        self._store.mkdir(mode=0o700)
        self._kept, self._kept_bytes = {}, 0
        image: dict[str, Kept | None] = {HOME: None}
        for name, content in [*((f"{folder}/", None) for folder in ("", *folders)), *files.items()]:
            *above, last = [WORK, *filter(None, name.split("/")[:-1]), name.rpartition("/")[2]]
            parents = ["/".join(above[: depth + 1]) for depth in range(len(above))]
            path = f"{parents[-1]}/{last}"
            # A zip may use one name for a file and for a folder. The first stays.
            if not any(map(image.get, parents)) and path not in image:
                image |= dict.fromkeys(parents) | ({} if content is None else {path: self._keep(content)})
        self._max_bytes = sum(kept.size for kept in image.values() if kept) + (MAX_WRITTEN_MB << 20)
        self._max_entries, self._kept_bytes = len(image) + MAX_WRITTEN_FILES, 0
        return image

    def save(self) -> Image:
        image = {}
        for name, status in self.survey().items():
            kept = self._recognised(status)
            if kept or stat.S_ISDIR(status.st_mode):
                image[name] = kept
            elif self._kept_bytes > _MAX_KEPT_BYTES:
                raise TooFull
            elif stat.S_ISREG(status.st_mode):
                with suppress(FileNotFoundError, IsADirectoryError, NotADirectoryError):
                    os.chmod(self.root / name, 0o600)
                    image[name] = kept = self._keep((self.root / name).read_bytes())
                    os.utime(self.root / name, (kept.stamp, kept.stamp))
        return image

    def restore(self, image: Image, present: Image | None = None) -> None:
        """`present` is what the folder holds, if it has just been saved."""
        if present == image:
            return
        try:
            found = self.survey()
        except TooFull:
            self.empty()
            found = {}
        for name, status in sorted(found.items(), reverse=True):
            is_folder = stat.S_ISDIR(status.st_mode)
            if name not in image or is_folder != (image[name] is None):
                (os.rmdir if is_folder else os.unlink)(self.root / name)
                del found[name]
        for name, kept in sorted(image.items()):
            if name not in found or self._recognised(found[name]) != kept:
                self._write(self.root / name, kept)

    def survey(self) -> dict[str, os.stat_result]:
        """Gives every file and folder. It stops at the limits on what may be written."""
        found: dict[str, os.stat_result] = {}
        size, pending = 0, [""]
        while pending:
            prefix = pending.pop()
            try:
                with (
                    suppress(FileNotFoundError, NotADirectoryError),
                    os.scandir(f"{self.root}/{prefix}") as entries,
                ):
                    for entry in entries:
                        found[prefix + entry.name] = status = entry.stat(follow_symlinks=False)
                        if stat.S_ISDIR(status.st_mode):
                            pending.append(f"{prefix}{entry.name}/")
                        else:
                            size += status.st_size
                        if len(found) > self._max_entries or size > self._max_bytes:
                            raise TooFull
            except OSError:  # It is nested too deeply, or closed even to its owner.
                raise TooFull from None
        return found

    def empty(self) -> None:
        """Lifts folders to the top before it removes them, so that no depth is too great."""
        names = (self.root / f".lifted-{number}" for number in itertools.count())
        while entries := list(os.scandir(self.root)):
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry)
                    continue
                os.chmod(entry, 0o700)
                for child in list(os.scandir(entry)):
                    if child.is_dir(follow_symlinks=False):
                        os.chmod(child, 0o700)
                        os.rename(child, next(name for name in names if not os.path.lexists(name)))
                    else:
                        os.unlink(child)
                os.rmdir(entry)

    def _keep(self, content: bytes | Path) -> Kept:
        source = content if isinstance(content, Path) else self._store / str(len(self._kept))
        if isinstance(content, bytes):
            source.write_bytes(content)
        # Some file systems keep only every other second.
        kept = Kept(source, source.stat().st_size, _FIRST_STAMP + 2 * len(self._kept))
        self._kept[kept.stamp * 10**9] = kept
        self._kept_bytes += kept.size
        return kept

    def _recognised(self, status: os.stat_result) -> Kept | None:
        return self._kept.get(status.st_mtime_ns)

    def _write(self, path: Path, kept: Kept | None) -> None:
        if kept is None:
            path.mkdir()
        else:
            shutil.copyfile(kept.source, path)
            os.utime(path, (kept.stamp, kept.stamp))
        if self._owner is not None:
            os.chown(path, self._owner, self._owner)

"""Keeps `--out` up to date from run to run, and never loses a file that fenshu did not write."""

import itertools
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock, Timeout

from fenshu.errors import UserError
from fenshu.gradebook.folder_state import State, file_digest, load_state
from fenshu.gradebook.history import Snapshot
from fenshu.gradebook.result_paths import CLASS_FILES, ResultPaths
from fenshu.in_use import InUse, once_free, put_in_place
from fenshu.migrations.results_folder import upgrade
from fenshu.report import terminal


class Published(NamedTuple):
    edited: list[Path]
    """Where the files that someone had edited were moved."""
    in_use: list[Path]
    """The files that another program holds, which are still as they were."""


class OutFolder:
    def __init__(self, out_paths: ResultPaths, state: State) -> None:
        self.out_paths, self._state = out_paths, state
        self._staged: dict[str, tuple[str, Path | None]] = {}

    @classmethod
    @contextmanager
    def claimed(
        cls, out_paths: ResultPaths, assignment: str | None = None, wait_seconds: float = 2
    ) -> Iterator["OutFolder"]:
        """Locks the folder for this run. Without an assignment, the folder must hold grades already.

        It waits a little, since the review holds the lock for a moment after each mark.
        """
        _refuse_foreign_files(out_paths, load_state(out_paths, assignment))
        out_paths.private.mkdir(parents=True, exist_ok=True)
        with _only_run(out_paths, wait_seconds):
            shutil.rmtree(out_paths.unfinished, ignore_errors=True)
            out_paths.unfinished.mkdir(exist_ok=True)
            state = load_state(out_paths, assignment)
            if not state.is_current and (notice := upgrade(out_paths, state)):
                terminal.print_notice(notice)
            folder = cls(out_paths, state)
            folder._save()
            yield folder

    @property
    def last_snapshots(self) -> dict[str, Snapshot] | None:
        return self._state.snapshots

    def stage(self, name: str, content: bytes | Path) -> None:
        """Gets a file ready for `publish`. A path names a draft that is already written."""
        path = self.out_paths.out / name
        digest = file_digest(content)
        draft = None
        if not path.exists() or file_digest(path) != digest:
            draft = content if isinstance(content, Path) else self.out_paths.new_draft()
            if isinstance(content, bytes):
                draft.write_bytes(content)
        self._staged[name] = digest, draft

    def stage_made(self, name: str, basis: bytes, make: Callable[[], bytes]) -> bytes:
        """Stages and returns what `make` gives. It is not called if the file there was made from `basis`."""
        made_from = self._state.made_from
        with suppress(FileNotFoundError):
            content = (self.out_paths.out / name).read_bytes()
            digest = file_digest(content)
            if made_from.get(name) == file_digest(basis + digest.encode()):
                self._staged[name] = digest, None
                return content
        content = make()
        self.stage(name, content)
        made_from[name] = file_digest(basis + self._staged[name][0].encode())
        return content

    def publish(self) -> Published:
        """Puts the staged files in place, and removes our others. One that is in use holds up no other."""
        written, staged = self._state.written, self._staged
        stale = [name for name in written | staged if name not in staged or staged[name][1]]
        edited, in_use = [], []
        for name in filter(self._is_edited, stale):
            try:
                edited.append(self._set_aside(name))
            except InUse:
                in_use.append(name)
        digests = {name: [digest] for name, (digest, _) in staged.items()}
        self._state.written = {
            name: written.get(name, []) + digests.get(name, []) for name in written | digests
        }
        self._save()
        for name in stale:
            try:
                if name not in in_use:
                    self._update(name)
            except InUse:
                in_use.append(name)
        self._state.made_from = {
            name: basis for name, basis in self._state.made_from.items() if name in staged
        }
        self._state.written = digests | {name: self._state.written[name] for name in in_use}
        self._staged = {}
        return Published(edited, [self.out_paths.out / name for name in in_use])

    def rewrite(self, name: str, content: bytes) -> None:
        """Replaces one file, and leaves the others as they are."""
        path, digest = self.out_paths.out / name, file_digest(content)
        if self._is_edited(name):
            raise UserError(f"{path} was edited by hand.")
        self._state.written[name] = [file_digest(path), digest] if path.exists() else [digest]
        self._state.shows = ""
        self._save()
        self.out_paths.write(path, content)

    def finish(self, snapshots: dict[str, Snapshot], shows: str) -> None:
        """This comes last, so that a run cut short before it reports the same changes when it is resumed."""
        self._state.snapshots, self._state.shows = snapshots, shows
        self._save()

    def _is_edited(self, name: str) -> bool:
        path = self.out_paths.out / name
        return path.exists() and file_digest(path) not in self._state.written.get(name, [])

    def _set_aside(self, name: str) -> Path:
        path = self.out_paths.out / name
        spares = (path.with_stem(f"{path.stem}-edited-{count}") for count in itertools.count(1))
        unused = next(spare for spare in spares if not os.path.lexists(spare))
        once_free(path, lambda: path.rename(unused))
        return unused

    def _update(self, name: str) -> None:
        path = self.out_paths.out / name
        if name in self._staged and (draft := self._staged[name][1]):
            path.parent.mkdir(parents=True, exist_ok=True)
            put_in_place(draft, path)
        else:
            once_free(path, lambda: path.unlink(missing_ok=True))
            with suppress(OSError):  # The folder may hold someone's notes.
                path.parent.rmdir()

    def _save(self) -> None:
        self.out_paths.write_for_good(self.out_paths.state, msgspec.json.encode(self._state))


def _refuse_foreign_files(out_paths: ResultPaths, state: State) -> None:
    for name in CLASS_FILES:
        if name not in state.written and os.path.lexists(path := out_paths.out / name):
            raise UserError(f"fenshu has no record of writing {path}. Move it away, or choose another --out.")


@contextmanager
def _only_run(out_paths: ResultPaths, wait_seconds: float) -> Iterator[None]:
    try:
        held = FileLock(out_paths.private / "lock", timeout=wait_seconds).acquire()
    except Timeout as error:
        raise UserError(f"Another fenshu grade is writing to {out_paths.out}.") from error
    with held:
        yield

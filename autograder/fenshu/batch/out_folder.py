"""Keeps `--out` true from run to run, and never loses a file that fenshu did not write."""

import hashlib
import itertools
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from fenshu.batch.places import CLASS_FILES, STUDENT_FILES, Places
from fenshu.errors import UserError
from fenshu.report.changes import Standing

VERSION = 1


class State(msgspec.Struct):
    version: int
    assignment: str
    keys: list[str] = []
    """The submissions whose pages are ours."""
    written: dict[str, list[str]] = {}
    """The digests that each class file may have if nobody edited it."""
    standings: dict[str, Standing] | None = None
    """The marks of the last run that finished."""


class OutFolder:
    def __init__(self, places: Places, state: State) -> None:
        self._places = places
        self._state = state

    @classmethod
    @contextmanager
    def claimed(cls, places: Places, assignment: str, keys: Sequence[str]) -> Iterator["OutFolder"]:
        """For this run alone, and cleared of the pages of submissions that are no longer given."""
        _refuse_foreign_files(places, _load(places, assignment), keys)
        places.private.mkdir(parents=True, exist_ok=True)
        with _only_run(places):
            shutil.rmtree(places.unfinished, ignore_errors=True)
            places.unfinished.mkdir(exist_ok=True)
            folder = cls(places, _load(places, assignment))
            folder._keep_only(keys)
            yield folder

    @property
    def last_standings(self) -> dict[str, Standing] | None:
        return self._state.standings

    def publish(self, files: Mapping[str, bytes | None]) -> list[Path]:
        """Writes the class files, and removes those given as None. Returns where edited ones were moved."""
        written = self._state.written
        edited = [self._set_aside(name) for name in files if self._is_edited(name)]
        digests = {name: [_digest(data)] for name, data in files.items() if data is not None}
        self._state.written = {
            name: written.get(name, []) + digests.get(name, []) for name in written | digests
        }
        self._save()
        for name, data in files.items():
            if data is not None:
                self._places.write(self._places.out / name, data)
            elif name in written:
                (self._places.out / name).unlink(missing_ok=True)
        self._state.written = digests
        return edited

    def finish(self, standings: dict[str, Standing]) -> None:
        """Last of all, so that a run cut short before it reports the same changes when it is resumed."""
        self._state.standings = standings
        self._save()

    def _keep_only(self, keys: Sequence[str]) -> None:
        for key in set(self._state.keys).difference(keys):
            for name in STUDENT_FILES:
                (self._places.submissions / key / name).unlink(missing_ok=True)
            with suppress(OSError):  # It may hold someone's notes.
                (self._places.submissions / key).rmdir()
        self._state.keys = list(keys)
        self._save()

    def _is_edited(self, name: str) -> bool:
        path = self._places.out / name
        return path.exists() and _digest(path.read_bytes()) not in self._state.written.get(name, [])

    def _set_aside(self, name: str) -> Path:
        path = self._places.out / name
        spares = (path.with_stem(f"{path.stem}-edited-{count}") for count in itertools.count(1))
        return path.rename(next(spare for spare in spares if not os.path.lexists(spare)))

    def _save(self) -> None:
        self._places.write(self._places.state, msgspec.json.encode(self._state))


def refuse_overlap(paths: Sequence[Path], out: Path) -> None:
    places = Places(out.resolve())
    for path in paths:
        real = path.resolve()
        if real == places.out or real.is_relative_to(places.submissions):
            raise UserError(
                f"The results would be written among the uploads in {path}. Choose another --out."
            )


def why_no_submission(path: Path, out: Path, bundle_zip: Path) -> str:
    """For what lies among the uploads but is ours. `out` and `bundle_zip` are resolved."""
    real = path.resolve()
    if real == bundle_zip:
        return "the bundle"
    if _holds_only_results(real, out):
        return "the results of fenshu grade"
    if out.is_relative_to(real):
        raise UserError(f"The results would be written into the upload {path}. Choose another --out.")
    return ""


def _holds_only_results(folder: Path, out: Path) -> bool:
    if folder == out or os.path.exists(Places(folder).state):
        return True
    return out.is_relative_to(folder) and all(
        _holds_only_results(child, out) for child in folder.iterdir() if not child.name.startswith(".")
    )


def _load(places: Places, assignment: str) -> State:
    try:
        state = msgspec.json.decode(places.state.read_bytes(), type=State)
    except FileNotFoundError:
        return State(VERSION, assignment)
    except (msgspec.DecodeError, UnicodeError):
        state = None
    if state is None or state.version != VERSION:
        raise UserError(
            f"{places.state} is damaged, or from another version of fenshu. Choose another --out."
        )
    if state.assignment != assignment:
        raise UserError(f"{places.out} holds the grades of {state.assignment}. Choose another --out.")
    return state


def _refuse_foreign_files(places: Places, state: State, keys: Sequence[str]) -> None:
    ours = {key.casefold() for key in state.keys}
    targets = [places.out / name for name in CLASS_FILES if name not in state.written]
    targets += [
        places.submissions / key / n for key in keys if key.casefold() not in ours for n in STUDENT_FILES
    ]
    for path in filter(os.path.lexists, targets):
        raise UserError(f"fenshu has no record of writing {path}. Move it away, or choose another --out.")


@contextmanager
def _only_run(places: Places) -> Iterator[None]:
    try:
        held = FileLock(places.private / "lock", timeout=0).acquire()
    except Timeout as error:
        raise UserError(f"Another fenshu grade is writing to {places.out}.") from error
    with held:
        yield


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

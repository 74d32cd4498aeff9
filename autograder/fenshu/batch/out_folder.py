"""Keeps `--out` true from run to run, and never loses a file that fenshu did not write."""

import hashlib
import itertools
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from fenshu.errors import UserError
from fenshu.gradebook.grades import Lateness, Results, StaffMarks, gradebook
from fenshu.gradebook.history import Snapshot, note_standings, standing_of
from fenshu.gradebook.result_paths import CLASS_FILES, ResultPaths
from fenshu.gradebook.staff import now, staff_lock
from fenshu.gradebook.store import read_stored, save_ledger
from fenshu.migrations.results_folder import ledger_of_format_1
from fenshu.report import terminal

VERSION = 2


class State(msgspec.Struct):
    version: int
    assignment: str
    written: dict[str, list[str]] = {}
    """The digests that each of our files may have if nobody edited it, by its path in the folder."""
    made_from: dict[str, str] = {}
    """A digest of each student's file together with all that it was made from."""
    standings: dict[str, Snapshot] | None = None
    """The marks of the last run that finished."""
    shows: str = ""
    """A digest of the ledger and the staff's decisions that the files show."""
    keys: list[str] = []
    """Only in format 1: the submissions that had pages."""


class OutFolder:
    def __init__(self, out_paths: ResultPaths, state: State) -> None:
        self.out_paths, self._state = out_paths, state
        self._staged: dict[str, tuple[str, Path | None]] = {}

    @classmethod
    @contextmanager
    def claimed(cls, out_paths: ResultPaths, assignment: str | None = None) -> Iterator["OutFolder"]:
        """Locks the folder for this run. Without an assignment, the folder must hold grades already."""
        _refuse_foreign_files(out_paths, load_state(out_paths, assignment))
        out_paths.private.mkdir(parents=True, exist_ok=True)
        with _only_run(out_paths):
            shutil.rmtree(out_paths.unfinished, ignore_errors=True)
            out_paths.unfinished.mkdir(exist_ok=True)
            folder = cls(out_paths, load_state(out_paths, assignment))
            if folder._state.version == 1:
                folder._upgrade()
            folder._save()
            yield folder

    @property
    def last_standings(self) -> dict[str, Snapshot] | None:
        return self._state.standings

    def stage(self, name: str, content: bytes | Path) -> None:
        """Gets a file ready for `publish`. A path is that of a draft."""
        path = self.out_paths.out / name
        digest = _digest(content)
        draft = None
        if not path.exists() or _digest(path) != digest:
            draft = content if isinstance(content, Path) else self.out_paths.new_draft()
            if isinstance(content, bytes):
                draft.write_bytes(content)
        self._staged[name] = digest, draft

    def stage_made(self, name: str, basis: bytes, make: Callable[[], bytes]) -> bytes:
        """Stages and returns what `make` gives. It is not called if the file there was made from `basis`."""
        made_from = self._state.made_from
        with suppress(FileNotFoundError):
            content = (self.out_paths.out / name).read_bytes()
            digest = _digest(content)
            if made_from.get(name) == _digest(basis + digest.encode()):
                self._staged[name] = digest, None
                return content
        content = make()
        self.stage(name, content)
        made_from[name] = _digest(basis + self._staged[name][0].encode())
        return content

    def publish(self) -> list[Path]:
        """Puts the staged files in place, and removes our others. Returns where edited ones were moved."""
        written, staged = self._state.written, self._staged
        stale = [name for name in written | staged if name not in staged or staged[name][1]]
        edited = [self._set_aside(name) for name in stale if self._is_edited(name)]
        digests = {name: [digest] for name, (digest, _) in staged.items()}
        self._state.written = {
            name: written.get(name, []) + digests.get(name, []) for name in written | digests
        }
        self._save()
        for name in stale:
            path = self.out_paths.out / name
            if name in staged and (draft := staged[name][1]):
                path.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(path)
            else:
                path.unlink(missing_ok=True)
                with suppress(OSError):  # The folder may hold someone's notes.
                    path.parent.rmdir()
        self._state.made_from = {name: each for name, each in self._state.made_from.items() if name in staged}
        self._state.written, self._staged = digests, {}
        return edited

    def finish(self, standings: dict[str, Snapshot], shows: str) -> None:
        """This comes last, so that a run cut short before it reports the same changes when it is resumed."""
        self._state.standings, self._state.shows = standings, shows
        self._save()

    def _upgrade(self) -> None:
        out_paths, state = self.out_paths, self._state
        ledger = ledger_of_format_1(out_paths, state.keys, state.standings or {})
        # Format 1 has no digests of the pages, so an edited one cannot be told from the rest.
        copy = out_paths.private / "format-1"
        if out_paths.submissions.exists():
            shutil.copytree(out_paths.submissions, copy, symlinks=True, dirs_exist_ok=True)
            terminal.print_notice(f"{out_paths.out} is upgraded. Its former pages are kept in {copy}.")
        for key, name in itertools.product(state.keys, ("feedback.html", "results.json")):
            if (path := out_paths.submissions / key / name).exists():
                state.written[f"submissions/{key}/{name}"] = [_digest(path)]
        grades = gradebook(Results(ledger.outline, ledger.records), StaffMarks(), Lateness())
        standings = {grade.key: standing_of(grade) for grade in grades}
        with staff_lock(out_paths):
            save_ledger(out_paths, ledger)
            note_standings(out_paths, standings, now())
        state.version, state.keys, state.standings = VERSION, [], state.standings and standings

    def _is_edited(self, name: str) -> bool:
        path = self.out_paths.out / name
        return path.exists() and _digest(path) not in self._state.written.get(name, [])

    def _set_aside(self, name: str) -> Path:
        path = self.out_paths.out / name
        spares = (path.with_stem(f"{path.stem}-edited-{count}") for count in itertools.count(1))
        return path.rename(next(spare for spare in spares if not os.path.lexists(spare)))

    def _save(self) -> None:
        self.out_paths.write_for_good(self.out_paths.state, msgspec.json.encode(self._state))


def load_state(out_paths: ResultPaths, assignment: str | None = None) -> State:
    state = read_stored(out_paths.state, State, VERSION)
    if state is None:
        if assignment is None:
            raise UserError(f"{out_paths.out} holds no grades. Give the --out folder of `fenshu grade`.")
        return State(VERSION, assignment)
    if assignment not in (None, state.assignment):
        raise UserError(f"{out_paths.out} holds the grades of {state.assignment}. Choose another --out.")
    if state.version > 1 and state.standings and not out_paths.ledger.exists():
        raise UserError(f"{out_paths.ledger} is missing. Restore it, or choose another --out.")
    return state


def _refuse_foreign_files(out_paths: ResultPaths, state: State) -> None:
    for name in CLASS_FILES:
        if name not in state.written and os.path.lexists(path := out_paths.out / name):
            raise UserError(f"fenshu has no record of writing {path}. Move it away, or choose another --out.")


@contextmanager
def _only_run(out_paths: ResultPaths) -> Iterator[None]:
    try:
        held = FileLock(out_paths.private / "lock", timeout=0).acquire()
    except Timeout as error:
        raise UserError(f"Another fenshu grade is writing to {out_paths.out}.") from error
    with held:
        yield


def _digest(content: bytes | Path) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    total = hashlib.sha256()
    with content.open("rb") as file:
        while block := file.read(1 << 20):
            total.update(block)
    return total.hexdigest()

"""`state.json`: which files in a results folder fenshu wrote, and the marks that they show."""

import hashlib
from pathlib import Path

import msgspec

from fenshu.errors import UserError
from fenshu.gradebook.history import Snapshot
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.store import read_stored

VERSION = 3


class State(msgspec.Struct):
    version: int
    assignment: str
    written: dict[str, list[str]] = {}
    """The digests that each of our files may have if nobody edited it, by its path in the folder."""
    made_from: dict[str, str] = {}
    """By its path, a digest of each student's file together with all that it was made from."""
    snapshots: dict[str, Snapshot] | None = msgspec.field(default=None, name="standings")
    """The marks of the last run that finished."""
    shows: str = ""
    """A digest of the ledger and the staff's decisions that the files show."""

    @property
    def is_current(self) -> bool:
        return self.version == VERSION


def load_state(out_paths: ResultPaths, assignment: str | None = None) -> State:
    state = read_stored(out_paths.state, State, VERSION)
    if state is None:
        if assignment is None:
            raise UserError(f"{out_paths.out} holds no grades. Give the --out folder of `fenshu grade`.")
        return State(VERSION, assignment)
    if assignment not in (None, state.assignment):
        raise UserError(f"{out_paths.out} holds the grades of {state.assignment}. Choose another --out.")
    if state.is_current and state.snapshots and not out_paths.ledger.exists():
        raise UserError(f"{out_paths.ledger} is missing. Restore it, or choose another --out.")
    return state


def file_digest(content: bytes | Path) -> str:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    total = hashlib.sha256()
    with content.open("rb") as file:
        while block := file.read(1 << 20):
            total.update(block)
    return total.hexdigest()

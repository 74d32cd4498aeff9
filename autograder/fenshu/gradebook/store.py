"""Reads and writes the ledger and the results that it names."""

import hashlib
from pathlib import Path
from typing import TypeVar

import msgspec

from fenshu.errors import UserError
from fenshu.gradebook.places import Places, unreadable
from fenshu.gradebook.records import Ledger, Scores
from fenshu.marking.result import Result

VERSION = 1

Stored = TypeVar("Stored", bound=msgspec.Struct)


class _StoredResult(msgspec.Struct):
    version: int
    result: Result


def read_stored(path: Path, kind: type[Stored], newest: int = VERSION) -> Stored | None:
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeError):
        raise unreadable(path) from None
    if getattr(stored, "version", 0) > newest:
        raise unreadable(path)
    return stored


def load_ledger(places: Places) -> Ledger | None:
    return read_stored(places.ledger, Ledger)


def existing_ledger(places: Places) -> Ledger:
    if ledger := load_ledger(places):
        return ledger
    raise UserError(f"{places.out} holds no grades yet. Run `fenshu grade` first.")


def save_ledger(places: Places, ledger: Ledger) -> None:
    places.write_for_good(places.ledger, msgspec.json.encode(ledger))


def keep_result(places: Places, result: Result) -> Scores:
    """It is stored under its own digest, so a regrade never changes one that the ledger still names."""
    data = msgspec.json.encode(_StoredResult(VERSION, result))
    id = hashlib.sha256(data).hexdigest()[:32]
    path = places.results / f"{id}.json"
    if not path.exists() or path.read_bytes() != data:
        places.write(path, data)
    return Scores.of(id, result)


def load_result(places: Places, scores: Scores) -> Result:
    path = places.results / f"{scores.result}.json"
    if stored := read_stored(path, _StoredResult):
        return stored.result
    raise UserError(f"{path} is missing. Run `fenshu grade` again.")


def drop_unused_results(places: Places, ledger: Ledger) -> None:
    used = {each.scores.result for record in ledger.records for each in record.uploads if each.scores}
    for path in places.results.glob("*.json"):
        if path.stem not in used:
            path.unlink()

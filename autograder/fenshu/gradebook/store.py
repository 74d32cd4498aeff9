"""Reads and writes the ledger and the results that it names."""

import hashlib
from pathlib import Path
from typing import TypeVar

import msgspec

from fenshu.errors import UserError
from fenshu.gradebook.records import Ledger, Scores
from fenshu.gradebook.result_paths import ResultPaths, unreadable
from fenshu.grading.result import Result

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


def load_ledger(out_paths: ResultPaths) -> Ledger | None:
    return read_stored(out_paths.ledger, Ledger)


def existing_ledger(out_paths: ResultPaths) -> Ledger:
    if ledger := load_ledger(out_paths):
        return ledger
    raise UserError(f"{out_paths.out} holds no grades yet. Run `fenshu grade` first.")


def save_ledger(out_paths: ResultPaths, ledger: Ledger) -> None:
    out_paths.write_for_good(out_paths.ledger, msgspec.json.encode(ledger))


def result_bytes(result: Result) -> bytes:
    return msgspec.json.encode(_StoredResult(VERSION, result))


def read_result(path: Path) -> Result | None:
    stored = read_stored(path, _StoredResult)
    return stored.result if stored else None


def holds_result(path: Path, scores: Scores) -> bool:
    """Says whether the file is there, undamaged, with the result that these scores were taken from."""
    try:
        return _id(path.read_bytes()) == scores.result
    except FileNotFoundError:
        return False


def keep_result(out_paths: ResultPaths, result: Result) -> Scores:
    """A result is stored under its own digest, so a regrade never changes one that the ledger still names."""
    data = result_bytes(result)
    scores = Scores.of(_id(data), result)
    if not holds_result(path := out_paths.result(scores.result), scores):
        out_paths.write(path, data)
    return scores


def load_result(out_paths: ResultPaths, scores: Scores) -> Result:
    path = out_paths.result(scores.result)
    if result := read_result(path):
        return result
    raise UserError(f"{path} is missing. Run `fenshu grade` again.")


def drop_unused_results(out_paths: ResultPaths, ledger: Ledger) -> None:
    used = {upload.scores.result for record in ledger.records for upload in record.uploads if upload.scores}
    for path in out_paths.results.glob("*.json"):
        if path.stem not in used:
            path.unlink()


def _id(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]

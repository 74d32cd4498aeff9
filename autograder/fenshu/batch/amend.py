"""The commands that change a gradebook without grading."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from fenshu.batch.out_folder import OutFolder
from fenshu.batch.publish import publish
from fenshu.errors import UserError
from fenshu.gradebook.records import Ledger, StudentRecord
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import Staff, staff_lock
from fenshu.gradebook.staff_files import Names
from fenshu.gradebook.store import existing_ledger


def write_files(out: Path) -> None:
    """Rewrites the CSVs and the pages, so that they show what the staff's files now say."""
    with _amended(ResultPaths(out)):
        pass


def remove(out: Path, keys: Sequence[str], undo: bool) -> None:
    with _amended(ResultPaths(out)) as ledger:
        for record in _records(ledger, keys):
            record.is_removed = not undo


def choose(out: Path, key: str, upload: int | None) -> None:
    out_paths = ResultPaths(out)
    with _amended(out_paths) as ledger, staff_lock(out_paths):
        (record,) = _records(ledger, [key])
        Staff(out_paths, ledger).choose(record, upload)


@contextmanager
def _amended(out_paths: ResultPaths) -> Iterator[Ledger]:
    with OutFolder.claimed(out_paths) as folder:
        ledger = existing_ledger(out_paths)
        yield ledger
        publish(folder, ledger)


def _records(ledger: Ledger, keys: Sequence[str]) -> list[StudentRecord]:
    records = {record.key: record for record in ledger.records}
    names = Names("submission", records)
    try:
        return [records[names.find(key)] for key in keys]
    except ValueError as error:
        raise UserError(f"Nothing was changed: {error}") from None

"""The folder that `fenshu canvas pull` writes: `canvas-pull.json`, and `files/<attachment id>_<file name>`."""

from datetime import datetime
from pathlib import Path

import msgspec

from fenshu.errors import UserError
from fenshu.intake.downloads.canvas import parts_and_attachment
from fenshu.intake.downloads.entries import Entry
from fenshu.intake.downloads.keys import safe_key
from fenshu.intake.downloads.layout import Layout
from fenshu.intake.downloads.submission import Attachment, Student, Submission

VERSION = 1
MANIFEST, FILES = "canvas-pull.json", "files"


class PulledAttempt(msgspec.Struct):
    number: int
    time: datetime
    files: list[Attachment]


class PulledRow(msgspec.Struct):
    """One student, or one group that Canvas grades as one."""

    name: str
    group: int | None
    students: tuple[Student, ...]
    """The first stands for the group, as in Canvas's zip."""
    due: datetime | None
    attempts: list[PulledAttempt]


class Pull(msgspec.Struct):
    version: int
    address: str
    rows: list[PulledRow]
    excused: list[Student] = []


def load_pull(folder: Path) -> Pull | None:
    path = folder / MANIFEST
    if not path.is_file():
        return None
    try:
        pull = msgspec.json.decode(path.read_bytes(), type=Pull)
    except (msgspec.DecodeError, UnicodeError):
        pull = None
    if pull is None or pull.version > VERSION or not all(row.students for row in pull.rows):
        raise UserError(
            f"{path} is damaged, or from a newer version of fenshu. Pull into a new folder, or upgrade."
        )
    return pull


def stored_name(file: Attachment) -> str:
    return f"{file.id}_{safe_key(file.name)}"


def stored_files(folder: Entry) -> dict[str, Entry]:
    """Lists the files by their ids, since a disk may spell the rest of a name in its own way."""
    return {entry.name.partition("_")[0]: entry for entry in folder.children() if entry.kind == "file"}


def read_canvas_pull(path: Path, entries: list[Entry]) -> Layout | None:
    """Only for a folder that staff named. In an upload, the manifest could forge times, due dates and groups."""
    pull = load_pull(path)
    if pull is None:
        return None
    folder = Entry(path / FILES, "folder")
    stored = stored_files(folder) if folder.place.is_dir() else {}
    submissions = [_submission(row, attempt, folder, stored) for row in pull.rows for attempt in row.attempts]
    return Layout(submissions, [], [entry for entry in entries if entry.name not in (MANIFEST, FILES)])


def _submission(
    row: PulledRow, attempt: PulledAttempt, folder: Entry, stored: dict[str, Entry]
) -> Submission:
    for file in attempt.files:
        if str(file.id) not in stored:
            raise UserError(f"{folder.place / stored_name(file)} is missing. Run `fenshu canvas pull` again.")
    parts, attachment = parts_and_attachment([(stored[str(file.id)], file) for file in attempt.files])
    key = f"{row.name}_{row.students[0].id}"
    return Submission(
        key,
        folder.place.with_name(f"{safe_key(key)} attempt {attempt.number}"),
        parts,
        row.students,
        "canvas",
        late=row.due is not None and attempt.time.timestamp() > row.due.timestamp(),
        time=attempt.time,
        attachment=attachment,
        is_pulled=True,
        due=row.due,
    )

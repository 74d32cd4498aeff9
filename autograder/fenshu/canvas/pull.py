"""`fenshu canvas pull`: brings a folder up to date with an assignment's submissions."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click
import msgspec
from tqdm import tqdm

from fenshu.canvas.address import Address
from fenshu.canvas.api import Canvas, Refused
from fenshu.canvas.records import File, Named, Recipient, Submission
from fenshu.errors import UserError
from fenshu.intake.downloads.canvas_pull import (
    FILES,
    MANIFEST,
    VERSION,
    Pull,
    PulledAttempt,
    PulledRow,
    load_pull,
    stored_files,
    stored_name,
)
from fenshu.intake.downloads.entries import Entry
from fenshu.intake.downloads.submission import Attachment, Student
from fenshu_student.values.strings import printable


def pull_class(given: str, out: Path, token: str) -> int:
    """Returns the exit code: 1 if a file could not be fetched."""
    address, earlier = Address.parse(given), load_pull(out)
    _check_folder(out, earlier, address)
    canvas = Canvas(address, token)
    if "online_upload" not in canvas.assignment.submission_types:
        raise UserError("This assignment takes no file uploads, so it has nothing for fenshu to grade.")
    click.echo(f"Pulling {printable(canvas.assignment.name)} from {address}")
    recipients = canvas.recipients("submission_history", "user")
    out.mkdir(parents=True, exist_ok=True)
    if earlier is None:
        earlier = Pull(VERSION, str(address), [])
        _save(earlier, out)  # From now on, an interrupted pull can carry on.
    files = _Files(canvas, out / FILES)
    # A group keeps its id from pull to pull, so that it keeps its row in the gradebook.
    former = {(row.group, row.students[0].id) for row in earlier.rows}
    representatives = canvas.representatives()
    rows: list[PulledRow] = []
    with tqdm(recipients, "Fetching", leave=False, disable=None) as bar:
        for recipient in bar:
            members = _members(recipient, former, representatives)
            rows += (_row(recipient, authors, files) for authors in _by_work(recipient, members))
    everyone = [member for recipient in recipients for member in recipient.members]
    excused = [_student(member) for member in everyone if member.excused]
    _save(Pull(VERSION, str(address), rows, excused), out)
    absent = sum(not recipient.times_handed_in for recipient in recipients)
    click.echo(
        f"Submissions: {len(rows)}. New files: {files.fetched}. Handed in nothing: {absent}. Excused: {len(excused)}."
    )
    for recipient in recipients:
        if recipient.group and len(recipient.times_handed_in) > 1:
            click.secho(
                f"The members of {printable(recipient.group.name)} handed in different work, so each work gets its "
                "own row. Enter their marks in Canvas by hand.",
                fg="yellow",
                err=True,
            )
    for failure in files.failures:
        click.secho(printable(failure), fg="yellow", err=True)
    click.echo(f"Next, run `fenshu grade ID {out} --out DIR`.")
    return 1 if files.failures else 0


class _Files:
    def __init__(self, canvas: Canvas, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._canvas, self._folder = canvas, folder
        self._stored = set(stored_files(Entry(folder, "folder")))
        self.fetched = 0
        self.failures: list[str] = []

    def fetch(self, file: File) -> Attachment:
        """Canvas never changes a file under its id, so one that is here is not fetched again."""
        attachment = Attachment(file.id, file.display_name)
        if str(file.id) not in self._stored:
            with _whole(self._folder / stored_name(attachment)) as target:
                self._canvas.download(file, target)
            self._stored.add(str(file.id))
            self.fetched += 1
        return attachment


def _check_folder(out: Path, earlier: Pull | None, address: Address) -> None:
    if earlier and earlier.address != str(address):
        raise UserError(f"{out} holds the submissions of {printable(earlier.address)}. Choose another --out.")
    if not earlier and out.exists() and not all(entry.is_junk for entry in Entry(out, "folder").children()):
        raise UserError(f"{out} holds other files. Choose a new folder as --out.")


def _members(
    recipient: Recipient, former: Set[tuple[int | None, str]], representatives: Set[int]
) -> list[Submission]:
    """Puts the member who stands for the group first."""
    group = recipient.group.id if recipient.group else None
    return sorted(
        recipient.members,
        key=lambda member: (
            member.submitted_at is None,
            (group, str(member.user_id)) not in former,
            member.user_id not in representatives,
            member.user_id,
        ),
    )


def _by_work(recipient: Recipient, members: list[Submission]) -> list[list[Submission]]:
    """Lists the members who share each work, so that nobody gets the mark of work that is not theirs."""
    if not recipient.times_handed_in:
        return []
    if len(recipient.times_handed_in) == 1:
        return [members]
    by_time = defaultdict(list)
    for member in members:
        if member.submitted_at or not member.excused:
            by_time[member.submitted_at].append(member)
    return list(by_time.values())


def _row(recipient: Recipient, members: list[Submission], files: _Files) -> PulledRow:
    students = tuple(map(_student, members))
    group = recipient.group
    row = PulledRow(
        _as_in_zip(group) or students[0].name, group.id if group else None, students, recipient.due, []
    )
    for attempt in members[0].submission_history:
        if attempt.submitted_at:
            number = attempt.attempt or 1
            try:
                row.attempts.append(
                    PulledAttempt(number, attempt.submitted_at, list(map(files.fetch, attempt.attachments)))
                )
            except Refused as refusal:
                files.failures.append(
                    f"Attempt {number} of {row.name}_{students[0].id} is left out for want of a file. {refusal}"
                )
    if not row.attempts:
        # An empty upload is rejected, and has no total. Without one they would be missing, which counts as 0.
        row.attempts.append(PulledAttempt(0, members[0].submitted_at or max(recipient.times_handed_in), []))
    return row


def _student(member: Submission) -> Student:
    return Student(_as_in_zip(member.user), str(member.user_id))


def _as_in_zip(named: Named | None) -> str:
    """Spells a name as Canvas's zip does, so that a student has one key whichever way their work came."""
    name = (named.sortable_name or named.name).lower() if named else ""
    return "".join(
        character
        for character in name
        if character.isalnum() or unicodedata.category(character) in ("Mn", "Mc", "Pc")
    )


def _save(pull: Pull, out: Path) -> None:
    with _whole(out / MANIFEST) as target:
        target.write(msgspec.json.encode(pull))


@contextmanager
def _whole(path: Path) -> Iterator[IO[bytes]]:
    """The file appears only when all of it is written."""
    draft = path.with_name(f".{os.getpid()}.part")
    try:
        with draft.open("wb") as target:
            yield target
            target.flush()
            os.fsync(target.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

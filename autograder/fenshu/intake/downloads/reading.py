"""Reads a submission's files from the disk, or straight from its class download."""

import unicodedata
from collections.abc import Iterator
from pathlib import PurePath

from fenshu.intake.allowance import MAX_UNPACKED_MB, Allowance
from fenshu.intake.downloads.entries import opened_zip
from fenshu.intake.downloads.submission import Submission
from fenshu.intake.files import File, files_at, files_in_zip, holds_work
from fenshu.intake.refusal import Rejected


def files_of(submission: Submission) -> Iterator[File]:
    """Yields a submission's files. A renamed one gets its original name, and both if code may use either."""
    original_names = {
        unicodedata.normalize("NFC", part.name): part.original_name
        for part in submission.parts
        if part.original_name
    }
    files = list(_as_downloaded(submission))
    allowance = Allowance()
    for file in files:
        original_name = original_names.get(unicodedata.normalize("NFC", file.name))
        if original_name:
            yield File(original_name, file.data)
        # A needless second copy of the work would be one more candidate to grade.
        if not original_name or not holds_work(file, allowance) or _is_mentioned(file, files):
            yield file


def _is_mentioned(file: File, files: list[File]) -> bool:
    """Says whether another file may load this one by the name that the LMS gave it."""
    stem = PurePath(file.name).stem.encode(errors="replace")
    return any(stem in other.data for other in files if other is not file)


def _as_downloaded(submission: Submission) -> Iterator[File]:
    members = {part.name: part.member for part in submission.parts if part.member is not None}
    if members:
        archive = opened_zip(submission.parts[0].path)
        yield from files_in_zip(archive, {name: archive.infolist()[at] for name, at in members.items()})
        return
    size = 0
    for part in submission.parts:
        for file in files_at(part.path):
            if (size := size + len(file.data)) > MAX_UNPACKED_MB << 20:
                raise Rejected("unpacks_too_large", limit=MAX_UNPACKED_MB)
            yield File(part.name or file.name, file.data)

"""Reads a submission's files from the disk, or straight from its class download."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from zipfile import ZipFile

from fenshu.intake.downloads.submission import Submission
from fenshu.intake.files import MOST_UNPACKED_MB, File, files_at, files_in_zip
from fenshu.intake.refusal import Rejected


def files_of(submission: Submission) -> Iterator[File]:
    members = {part.name: part.member for part in submission.parts if part.member is not None}
    if members:
        archive = _opened(submission.parts[0].path)
        yield from files_in_zip(archive, {name: archive.infolist()[at] for name, at in members.items()})
        return
    size = 0
    for part in submission.parts:
        for file in files_at(part.path):
            if (size := size + len(file.data)) > MOST_UNPACKED_MB << 20:
                raise Rejected("unpacks_too_large", limit=MOST_UNPACKED_MB)
            yield File(part.name or file.name, file.data)


@lru_cache(maxsize=64)
def _opened(path: Path) -> ZipFile:
    """Reading the directory for each submission would take time quadratic in the size of the class."""
    return ZipFile(path)

"""A copy of each upload, so that a regrade needs no download."""

import gzip
import hashlib
import os
import zlib
from collections.abc import Iterable, Iterator

import msgspec

from fenshu.errors import UserError
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.intake.files import File
from fenshu.intake.refusal import Rejected

VERSION = 1


class _Stored(msgspec.Struct):
    version: int
    files: list[tuple[bytes, bytes]] = []
    """A name is stored as bytes, since it need not be Unicode."""
    refusal: tuple[str, dict[str, str]] | None = None
    """Why its files could not be read."""


def keep_upload(out_paths: ResultPaths, upload: list[File] | Rejected) -> str:
    """Returns the id under which the upload is kept."""
    if isinstance(upload, Rejected):
        stored = _Stored(VERSION, refusal=(upload.reason, upload.fields))
        id = digest([File("", msgspec.msgpack.encode(stored))])
    else:
        stored = _Stored(VERSION, [(os.fsencode(file.name), file.data) for file in upload])
        id = digest(upload)
    if not (out_paths.uploads / id).exists():
        out_paths.write(out_paths.uploads / id, gzip.compress(msgspec.msgpack.encode(stored), 1))
    return id


def kept_files(out_paths: ResultPaths, id: str) -> Iterator[File]:
    """Raises `Rejected` for an upload that could not be read when it was given."""
    path = out_paths.uploads / id
    try:
        stored = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()), type=_Stored)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError):
        raise UserError(f"The kept upload {path} is lost. Delete any remains, and give it again.") from None
    if stored.refusal:
        raise Rejected(stored.refusal[0], **stored.refusal[1])
    for name, data in stored.files:
        yield File(os.fsdecode(name), data)


def digest(files: Iterable[File]) -> str:
    """Names count too: they decide what is imported, and findings quote them."""
    total = hashlib.sha256()
    for file in sorted(files, key=lambda file: file.name):
        for piece in (os.fsencode(file.name), file.data):
            total.update(len(piece).to_bytes(8, "big"))
            total.update(piece)
    return total.hexdigest()[:32]

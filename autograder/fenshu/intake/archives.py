"""Lists the ordinary files in a zip or a tar. A damaged archive raises errors of a dozen kinds."""

import bz2
import gzip
import lzma
import shutil
import stat
import tarfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from fenshu.intake.allowance import MAX_ENTRIES, MAX_FILES, Allowance
from fenshu.intake.refusal import Rejected

_UTF8_FLAG = 0x800
_MAX_HEADER_BYTES = 16_384
_INFLATERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


class ArchiveMember(NamedTuple):
    name: str
    size: int
    open: Callable[[], Any]

    def read(self) -> bytes:
        # A single read would hold the data up to three times over.
        with self.open() as stream, BytesIO() as data:
            shutil.copyfileobj(stream, data)
            return data.getvalue()


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_damaged_zip(data: bytes) -> bool:
    if not is_zip(data):
        return False
    try:
        _opened_zip(data)
    except Exception as error:
        return not isinstance(error, Rejected)
    return False


def is_tar(stream: IO[bytes]) -> bool:
    try:
        tarfile.TarInfo.frombuf(_inflated(stream).read(tarfile.BLOCKSIZE), "utf-8", "replace")
    except Exception:
        return False
    return True


def members(data: bytes, allowance: Allowance) -> Iterator[ArchiveMember]:
    if not is_zip(data):
        return tar_members(BytesIO(data), allowance)
    archive = _opened_zip(data)
    return zip_members(archive, ((zip_name(info), info) for info in archive.infolist()))


def zip_name(info: ZipInfo) -> str:
    name = info.filename.replace("\\", "/")
    if info.flag_bits & _UTF8_FLAG:
        return name
    # Many writers store UTF-8 without saying so, and zipfile then reads it as code page 437.
    try:
        return name.encode("cp437").decode("utf-8")
    except UnicodeError:
        return name


def zip_members(archive: ZipFile, named: Iterable[tuple[str, ZipInfo]]) -> Iterator[ArchiveMember]:
    for name, info in named:
        if not (name.endswith("/") or stat.S_ISLNK(info.external_attr >> 16)):
            yield ArchiveMember(name, info.file_size, partial(_opened_member, archive, info))


def tar_members(stream: IO[bytes], allowance: Allowance) -> Iterator[ArchiveMember]:
    """Yields the files of a tar. Each can be read only until the next is asked for."""
    limited: Any = _LimitedReader(_inflated(stream))
    archive: Any = tarfile.TarFile(fileobj=limited, encoding="utf-8", errors="replace")
    position = 0
    while info := archive.next():
        if info.size < 0 or archive.offset <= position:
            raise tarfile.ReadError("An entry points backwards.")
        if info.isfile():
            limited.left = info.size
            yield ArchiveMember(info.name, info.size, partial(archive.extractfile, info))
        allowance.count_tar_entry(archive.offset - position)
        position, limited.left = archive.offset, _MAX_HEADER_BYTES
        # tarfile would keep every header that it has seen.
        archive.members.clear()
        archive.pax_headers.clear()


def _opened_zip(data: bytes) -> ZipFile:
    # Opening a zip builds a record for every entry.
    if data.count(b"PK\x01\x02") > MAX_ENTRIES:
        raise Rejected("too_many_files", limit=MAX_FILES)
    return ZipFile(BytesIO(data))


def _opened_member(archive: ZipFile, info: ZipInfo) -> IO[bytes]:
    # zipfile inflates the other methods without bound, whatever size the entry claims.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise NotImplementedError
    return archive.open(info)


def _inflated(stream: IO[bytes]) -> Any:
    stream.seek(0)
    start = stream.read(8)
    stream.seek(0)
    return next((inflate(stream) for magic, inflate in _INFLATERS.items() if start.startswith(magic)), stream)


class _LimitedReader:
    """Limits what tarfile may read, since it loads a header whole, however large that claims to be."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable
        self.left = _MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.left:
            raise tarfile.ReadError("A header is too large.")
        self.left -= size
        return self._stream.read(size)

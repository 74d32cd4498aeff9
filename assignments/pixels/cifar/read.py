"""Finds CIFAR-10 in a folder or a tar archive. Nothing is unpacked to disk."""

import lzma
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from . import batches, image_files
from .dataset import Cifar, CifarError


def load(path: str | Path, train: int | None = None, test: int | None = None) -> Cifar:
    """Read an official archive (binary or Python version) or images by class, packed as a tar or not.

    `train` and `test` ask for a subset of that many images.
    """
    path = Path(path).expanduser()
    if any(size is not None and size < 1 for size in (train, test)):
        raise CifarError("A subset needs at least one training image and one test image.")
    if not path.exists():
        raise CifarError(f"{path} does not exist.")
    try:
        files = dict(_in_folder(path) if path.is_dir() else _in_tar(path))
    except (OSError, EOFError, tarfile.TarError, lzma.LZMAError, zlib.error) as error:
        raise CifarError(f"{path} is not a readable folder or a whole tar archive.") from error
    if found := {name.name: content for name, content in files.items() if name.name in batches.FILE_NAMES}:
        return batches.from_batches(found, train, test)
    if files:
        return image_files.from_images(files, train, test)
    raise CifarError(
        f"{path} holds neither CIFAR-10's batches nor images in train/<class>/ and test/<class>/."
    )


def _is_wanted(name: PurePosixPath) -> bool:
    return name.name in batches.FILE_NAMES or image_files.is_image_of_a_class(name)


def _in_folder(folder: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    for path in folder.rglob("*"):
        name = PurePosixPath(path.relative_to(folder).as_posix())
        if _is_wanted(name) and path.is_file():
            yield name, path.read_bytes()


def _in_tar(path: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    with tarfile.open(path) as archive:
        for member in archive:
            name = PurePosixPath(member.name)
            if member.isfile() and _is_wanted(name) and (file := archive.extractfile(member)):
                yield name, file.read()

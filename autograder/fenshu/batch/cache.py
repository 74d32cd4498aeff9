"""Results of earlier runs, found by everything that can change a result."""

import shutil
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import msgspec

import fenshu
import fenshu_student
from fenshu.environment.interpreter import Python
from fenshu.gradebook.places import Places
from fenshu.gradebook.uploads import digest
from fenshu.intake.files import File
from fenshu.marking.result import Result

VERSION = 1


class _Stored(msgspec.Struct):
    version: int
    result: Result


@dataclass(frozen=True)
class Cache:
    places: Places
    grader: str
    """From `grader_digest`."""

    def get(self, upload: str) -> Result | None:
        try:
            stored = msgspec.json.decode(self._path(upload).read_bytes(), type=_Stored)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeError):
            return None
        return stored.result if stored.version == VERSION else None

    def put(self, upload: str, result: Result) -> None:
        self.places.write(self._path(upload), msgspec.json.encode(_Stored(VERSION, result)))

    def drop_other_graders(self) -> None:
        for folder in self.places.cache.glob("*"):
            if folder.is_dir() and folder.name != self.grader:
                shutil.rmtree(folder)

    def _path(self, upload: str) -> Path:
        return self.places.cache / self.grader / f"{upload}.json"


def grader_digest(bundle_zip: Path, wall: str, python: Python) -> str:
    own = f"{sys.version} {metadata.version('numpy')}" if python.executable == sys.executable else ""
    versions = f"{own} {python.differences} {wall}"
    files = [File("bundle", bundle_zip.read_bytes()), File("versions", versions.encode())]
    for package in (fenshu, fenshu_student):
        root = Path(package.__path__[0])
        files += [File(str(path.relative_to(root.parent)), path.read_bytes()) for path in root.rglob("*.py")]
    return digest(files)

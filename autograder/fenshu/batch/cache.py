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
from fenshu.errors import UserError
from fenshu.gradebook.records import KeptUpload
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.store import holds_result, read_result, result_bytes
from fenshu.gradebook.uploads import digest
from fenshu.grading.result import Result
from fenshu.intake.files import File
from fenshu.similarity.store import KeptProfiles


@dataclass(frozen=True)
class Cache:
    out_paths: ResultPaths
    grader: str
    """The digest that `grader_digest` gives."""

    @property
    def profiles(self) -> KeptProfiles:
        return KeptProfiles(self.out_paths, self.grader)

    def get(self, upload: str) -> Result | None:
        try:
            return read_result(self._path(upload))
        except UserError:  # A damaged entry only means grading anew.
            return None

    def put(self, upload: str, result: Result) -> None:
        # Reading turns a score of 2 into 2.0, and `confirms` compares the bytes with those of a result once read.
        as_read = msgspec.json.decode(msgspec.json.encode(result), type=Result)
        self.out_paths.write(self._path(upload), result_bytes(as_read))

    def confirms(self, upload: KeptUpload) -> bool:
        """Says whether the ledger has the very result that grading it would give."""
        scores = upload.scores
        return scores is not None and all(
            holds_result(path, scores)
            for path in (self._path(upload.files), self.out_paths.result(scores.result))
        )

    def drop_other_graders(self) -> None:
        for folder in self.out_paths.cache.glob("*"):
            if folder.is_dir() and folder.name != self.grader:
                shutil.rmtree(folder)

    def _path(self, upload: str) -> Path:
        return self.out_paths.cache / self.grader / f"{upload}.json"


def grader_digest(bundle_zip: Path, isolation: str, python: Python) -> str:
    own = f"{sys.version} {metadata.version('numpy')}" if python.executable == sys.executable else ""
    versions = f"{own} {python.differences} {isolation} {own_code_digest()}"
    return digest([File("bundle", bundle_zip.read_bytes()), File("versions", versions.encode())])


def own_code_digest() -> str:
    """Digests fenshu's own code, templates and translations."""
    files = []
    for package in (fenshu, fenshu_student):
        root = Path(package.__path__[0])
        paths = (path for path in root.rglob("*") if path.suffix in (".py", ".j2", ".css", ".mo"))
        files += [File(str(path.relative_to(root.parent)), path.read_bytes()) for path in paths]
    return digest(files)

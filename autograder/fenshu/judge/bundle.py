"""Reads a bundle: everything that grading one assignment needs."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import msgspec

from fenshu.errors import UserError
from fenshu.intake.assembly import Handout
from fenshu.intake.program import Program
from fenshu.intake.statements import Splitter
from fenshu.judge.examination import Exam
from fenshu.sandbox.limits import Limits
from fenshu.sandbox.sandbox import Environment
from fenshu_student.checks import Checks, FunctionChecks, judges_in, load_checks
from fenshu_student.language import pick

FORMAT = 1
MANIFEST = "bundle.json"


class Listed(msgspec.Struct, frozen=True):
    id: str
    points: float


class Manifest(msgspec.Struct, frozen=True):
    format: int
    id: str
    title: str | dict[str, str]
    languages: tuple[str, ...]
    questions: tuple[Listed, ...]
    limits: Limits
    packages: tuple[str, ...]
    their_dependencies: tuple[str, ...]
    preload: tuple[str, ...]
    lesson_cells: tuple[str, ...]
    handout_files: tuple[str, ...]


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder = folder.resolve()
        try:
            record = msgspec.json.decode((folder / MANIFEST).read_bytes())
            if record["format"] != FORMAT:
                raise UserError(
                    f"This bundle has format {record['format']}. Upgrade fenshu to grade with it."
                )
            manifest = msgspec.convert(record, Manifest)
        except (FileNotFoundError, msgspec.DecodeError, KeyError, TypeError):
            raise UserError(
                "This is not a fenshu bundle. Give the autograder.zip from `fenshu release`."
            ) from None
        self.id, self.languages, self.questions = manifest.id, manifest.languages, manifest.questions
        self.points = round(sum(question.points for question in self.questions), 2)
        self._title = manifest.title
        ids = tuple(question.id for question in self.questions)
        self.handout = Handout(self.id, ids, manifest.lesson_cells, frozenset(manifest.handout_files))
        self.environment = Environment(
            manifest.limits,
            manifest.packages,
            manifest.their_dependencies,
            manifest.preload,
            files=folder / "given",
            secrets=(folder / "reference.py",),
        )

    @classmethod
    @contextmanager
    def unpacked(cls, path: Path) -> Iterator["Bundle"]:
        with tempfile.TemporaryDirectory(prefix="fenshu-bundle-") as folder:
            try:
                with zipfile.ZipFile(path) as archive:
                    archive.extractall(
                        folder, [name for name in archive.namelist() if not name.startswith("grader/")]
                    )
            except (zipfile.BadZipFile, IsADirectoryError, FileNotFoundError):
                raise UserError(
                    f"{os.fspath(path)} is not a bundle. Give the autograder.zip of a release."
                ) from None
            yield cls(Path(folder))

    def title(self, language: str) -> str:
        return pick(self._title, language)

    @cached_property
    def checks(self) -> tuple[Checks, ...]:
        judges = judges_in(self.folder / "judges.py")
        paths = (self.folder / "checks" / f"{question.id}.bin" for question in self.questions)
        return tuple(load_checks(path.read_bytes(), judges) for path in paths)

    @cached_property
    def exams(self) -> tuple[Exam, ...]:
        return tuple(Exam(checks) for checks in self.checks if isinstance(checks, FunctionChecks))

    @cached_property
    def reference(self) -> Program:
        """Only the functions that may stand in for a student's: no short answer, and no source text."""
        source = (self.folder / "reference.py").read_text(encoding="utf-8")
        names = tuple(exam.id for exam in self.exams if exam.checks.parameters)
        whole = Program(tuple(Splitter().split("reference.py", source)), names)
        secrets = set(self.handout.questions).difference(names)
        kept = (each for each in whole.statements if each in whole.needed or each.binds.isdisjoint(secrets))
        return Program(tuple(kept), names)

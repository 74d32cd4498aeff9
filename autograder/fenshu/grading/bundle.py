"""Reads a bundle: everything that grading one assignment needs."""

import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import msgspec

from fenshu.environment import pins
from fenshu.errors import UserError
from fenshu.grading.late import LateRule
from fenshu.grading.scale import Scale
from fenshu.grading.solution import Section, Solution, sections_of
from fenshu.intake.upload import Asked
from fenshu.migrations.bundle import migrated_checks, migrated_manifest
from fenshu.sandbox.host.sandbox import Equipment
from fenshu_student.cases.calls import unpack
from fenshu_student.cases.checks import Checks
from fenshu_student.language import pick
from fenshu_student.questions.storage import checks_from, judges_in
from fenshu_student.replay.limits import Limits
from fenshu_student.source.cell import Landmark
from fenshu_student.source.homes import Home
from fenshu_student.source.program import Lesson

FORMAT = 3
MANIFEST = "bundle.json"


class Listed(msgspec.Struct, frozen=True):
    id: str
    points: float
    prompt: str = ""
    """The lesson's Markdown above the question. It and the rest are for staff, in `staff_language`."""
    answer: str = ""
    """The right one, for a short answer."""
    hints: dict[str, str] = {}
    """Each known mistake has its hint here, under its id."""
    translations: dict[str, str] = {}
    """The author's hints, examples and titles of groups, by their wording in the other languages."""


def staff_language(languages: Sequence[str]) -> str:
    """The pages for staff are in English, so they quote the English lesson if there is one."""
    return "en" if "en" in languages else languages[0]


class Manifest(msgspec.Struct, frozen=True):
    format: int
    id: str
    title: str | dict[str, str]
    languages: tuple[str, ...]
    questions: tuple[Listed, ...]
    limits: Limits
    importable: tuple[str, ...]
    preload: tuple[str, ...]
    lesson_cells: tuple[str, ...]
    demonstrations: tuple[str, ...]
    handout_files: tuple[str, ...]
    lesson_texts: tuple[str, ...] = ()
    solution: Solution = Solution()
    late: LateRule | None = None
    landmarks: tuple[Landmark, ...] = ()
    before_each_cell: str = ""
    has_pins: bool = True
    """Whether it fixes an environment. If not, it is graded on whichever Python runs fenshu."""
    points_possible: float | None = None
    homes: tuple[Home, ...] = ()


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder = folder.resolve()
        manifest = _manifest(folder)
        self.id, self.languages, self.questions = manifest.id, manifest.languages, manifest.questions
        self.points = round(sum(question.points for question in self.questions), 2)
        self.scale = Scale(self.points, manifest.points_possible)
        self._title, self.late = manifest.title, manifest.late
        lesson = Lesson(
            manifest.lesson_cells,
            frozenset(manifest.demonstrations),
            frozenset(manifest.lesson_texts),
            manifest.landmarks,
            manifest.before_each_cell,
            manifest.homes,
        )
        self._solution = manifest.solution
        ids = tuple(question.id for question in self.questions)
        self.asked = Asked(self.id, ids, lesson, frozenset(manifest.handout_files))
        self.equipment = Equipment(
            manifest.limits,
            pins.read_pins(folder / pins.FILE) if manifest.has_pins else None,
            manifest.importable,
            manifest.preload,
            files=folder / "given",
            secrets=(folder / "reference.py", folder / MANIFEST),
            prepares_files=True,
        )

    @classmethod
    @contextmanager
    def unpacked(cls, path: Path) -> Iterator["Bundle"]:
        with tempfile.TemporaryDirectory(prefix="fenshu-bundle-") as folder:
            try:
                with zipfile.ZipFile(path) as archive:
                    names = [name for name in archive.namelist() if not name.startswith("grader/")]
                    archive.extractall(folder, names)
            except (zipfile.BadZipFile, IsADirectoryError, FileNotFoundError):
                raise UserError(f"{path} is not a bundle. Give the autograder.zip of a release.") from None
            yield cls(Path(folder))

    def title(self, language: str) -> str:
        return pick(self._title, language)

    @cached_property
    def checks(self) -> tuple[Checks, ...]:
        judges = judges_in(self.folder / "judges.py")
        paths = (self.folder / "checks" / f"{question.id}.bin" for question in self.questions)
        return tuple(checks_from(migrated_checks(unpack(path.read_bytes())), judges) for path in paths)

    def get_ready(self) -> None:
        """Fills the caches before the first submission needs them. Grading meets any error again, and reports it."""
        with suppress(Exception):
            for checks in self.checks:
                checks.get_ready()
            _ = self.solution

    @cached_property
    def solution(self) -> dict[str, Section]:
        return sections_of(self._solution, self.checks)


def _manifest(folder: Path) -> Manifest:
    try:
        record = msgspec.json.decode((folder / MANIFEST).read_bytes())
        if record["format"] > FORMAT:
            raise UserError(f"This bundle has format {record['format']}. Upgrade fenshu to grade with it.")
        if record["format"] < 1:
            raise UserError(
                f"This bundle has format {record['format']}, which is too old. Release the assignment again."
            )
        return msgspec.convert(migrated_manifest(record, folder), Manifest)
    except (FileNotFoundError, msgspec.DecodeError, KeyError, TypeError):
        raise UserError(
            "This is not a fenshu bundle. Give the autograder.zip from `fenshu release`."
        ) from None

"""Reads the handout's `tests` folder: the public checks, and how the grader will run the notebook."""

import json
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from fenshu_student.cases.checks import Checks
from fenshu_student.questions.storage import judges_in, load_checks
from fenshu_student.replay.limits import Limits
from fenshu_student.source.cell import Landmark
from fenshu_student.source.homes import Home
from fenshu_student.source.program import Lesson
from fenshu_student.time_limit import IN_BROWSER

FORMAT = 2
MANIFEST = "handout.json"


class Handout:
    def __init__(self, tests: Path, folder: Path | None = None) -> None:
        manifest = json.loads((tests / MANIFEST).read_text(encoding="utf-8"))
        self.folder = folder or tests.parent
        self.language: str = manifest["language"]
        self.questions: list[str] = manifest["questions"]
        self.shipped: dict[str, str] = manifest["shipped"]
        """The digest of each file that came beside the notebook."""
        self.importable: list[str] = manifest["importable"]
        self.preload: list[str] = manifest["preload"]
        self.limits = Limits(**manifest["limits"])
        self.lesson = Lesson(
            tuple(manifest["lesson_cells"]),
            frozenset(manifest["demonstrations"]),
            frozenset(manifest["lesson_texts"]),
            tuple(Landmark(*fields) for fields in manifest["landmarks"]),
            manifest["before_each_cell"],
            tuple(Home(*fields) for fields in manifest["homes"]),
        )
        self._data = tests / "data"

    @cached_property
    def checks(self) -> dict[str, Checks]:
        judges = judges_in(self._data / "judges.py")
        return {
            name: load_checks((self._data / f"{name}.bin").read_bytes(), judges) for name in self.questions
        }


@cache
def this_handout() -> Handout:
    """Finds the handout beside this package, even if the notebook has changed its working folder."""
    for folder in (Path(__file__).resolve().parents[2], Path.cwd()):
        if (folder / "tests" / MANIFEST).is_file():
            # A site loads the checks as a package, away from the notebook's folder.
            return Handout(folder / "tests", Path.cwd() if IN_BROWSER else None)
    raise FileNotFoundError(
        "The handout's `tests` folder is missing. Unzip the whole handout, and open the notebook in it."
    )


def digest(data: bytes) -> str:
    """Hashes a file so that Windows and Unix line endings give the same digest."""
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def notebook_stamp(assignment: str, language: str) -> dict[str, Any]:
    """Returns what a notebook's metadata holds under `fenshu`."""
    return {"format": 1, "assignment": assignment, "language": language}

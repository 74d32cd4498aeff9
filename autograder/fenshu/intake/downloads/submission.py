"""Who handed in what, and where it lies."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Student(NamedTuple):
    name: str = ""
    id: str = ""
    email: str = ""


class Part(NamedTuple):
    """A file, a folder, or one member of a class download."""

    name: str
    """The file's name within the upload. Empty for a folder, whose files keep their own."""
    path: Path
    member: int | None = None
    """The position in the directory of the zip at `path`. Unlike a name, it cannot occur twice."""
    first_name: str = ""
    """What the student called it, if the LMS may have renamed it."""


@dataclass(frozen=True)
class Submission:
    key: str
    """The name that the layout suggests, until `with_unique_keys` has made it unique and safe."""
    place: Path
    """Of its first entry. A zip counts as a folder here."""
    parts: tuple[Part, ...]
    students: tuple[Student, ...] = ()
    late: bool | None = None
    """None where the download does not say."""
    canvas_id: str = ""

    @property
    def names(self) -> str:
        return "; ".join(student.name for student in self.students if student.name)


class Ignored(NamedTuple):
    place: Path
    reason: str

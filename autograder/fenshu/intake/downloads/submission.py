"""The records of who handed in what, and where it lies."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

System = Literal["", "canvas", "anonymous_canvas", "moodle", "gradescope", "blackboard", "brightspace"]


class Student(NamedTuple):
    name: str = ""
    id: str = ""
    email: str = ""


class Part(NamedTuple):
    """A file, a folder, or one member of a class download."""

    name: str
    """This is the file's name within the upload. It is empty for a folder, whose files keep their own."""
    path: Path
    member: int | None = None
    """This is the position in the zip at `path`. Unlike a name, it cannot occur twice."""
    original_name: str = ""
    """This is what the student called the file, if the LMS may have renamed it."""


class Attachment(NamedTuple):
    """A file as Canvas knows it. A later one has a higher id."""

    id: int
    name: str


@dataclass(frozen=True)
class Submission:
    key: str
    """The key is the name that the download suggests, until `with_unique_keys` makes it unique and safe."""
    place: Path
    """Says where the submission's first entry lies. A zip counts as a folder here."""
    parts: tuple[Part, ...]
    students: tuple[Student, ...] = ()
    system: System = ""
    late: bool | None = None
    """This is None where the download does not say."""
    time: datetime | None = None
    """This is when it was handed in. It has no zone where the download gives none."""
    attachment: Attachment | None = None
    is_id_in_doubt: bool = False
    is_pulled: bool = False
    """Says that it came by Canvas's API, so its students and their due time are certain."""
    due: datetime | None = None


class Ignored(NamedTuple):
    place: Path
    reason: str

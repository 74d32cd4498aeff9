"""What an answer did on one case. It is never a verdict."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

MAX_FRAMES = 4
MAX_TEXT = 300
MAX_WRITTEN_FILES = 2000
MAX_WRITTEN_MB = 64

Reason = Literal["timeout", "cell_timeout", "total_timeout", "out_of_memory", "out_of_disk", "crash"]


class CodeLine(NamedTuple):
    place: str
    """`cell 3`, or a file's name."""
    line: int
    code: str


@dataclass(slots=True)
class Returned:
    """It is not frozen only because thousands are made for each student, and that would be much slower."""

    value: Any
    changed: tuple[int, ...] = ()
    """Positions of the arguments that the call changed."""
    steps: int = 0
    """The lines of Python that it ran, if they were counted."""
    called: tuple[str, ...] = ()
    """Which it called of the functions that it must call."""


@dataclass(frozen=True)
class Raised:
    kind: str
    message: str
    frames: tuple[CodeLine, ...] = ()
    missing: str = ""
    """The name that a NameError could not find."""
    bases: tuple[str, ...] = ()
    """The classes that the exception is also one of."""


@dataclass(frozen=True)
class Stopped:
    reason: Reason
    limit: float = 0
    """The limit that it reached, in seconds or megabytes."""

    @property
    def is_timeout(self) -> bool:
        return self.reason.endswith("timeout")


Observation = Returned | Raised | Stopped


class Cause(NamedTuple):
    """The top-level statement that should have defined a name, and what kept it from that."""

    frame: CodeLine
    trouble: Raised | Stopped

"""What the main process and a job process say to each other."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from fenshu.batch.cache import Cache
from fenshu.intake.downloads.submission import Submission
from fenshu.judge.result import Result


class Setup(NamedTuple):
    """The first message to a job. Tasks follow, and None says that there are no more."""

    bundle_folder: Path
    wall: str
    cache: Cache
    scratch: Path
    """Holds every temporary file of the batch."""


class Task(NamedTuple):
    submission: Submission
    fault: str = ""
    """How an earlier job died on it. It is then recorded as a fault, not graded."""


class Reply(msgspec.Struct):
    """One line of JSON for each message. An empty reply to the setup says that the wall holds."""

    result: Result | None = None
    reused: bool = False
    refusal: str = ""
    """Why the whole batch must stop."""

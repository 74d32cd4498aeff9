"""What the main process and a job process say to each other."""

import io
import pickle
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from fenshu.batch.cache import Cache
from fenshu.grading.result import Result


class JobSetup(NamedTuple):
    """The first message to a job. Orders follow, and None says that there are no more."""

    bundle_folder: Path
    isolation: str
    python: str
    cache: Cache
    scratch: Path
    """Holds every temporary file of the batch."""


class Order(NamedTuple):
    upload: str
    """The id of its kept files."""
    fault: str = ""
    """How an earlier job died on it. It is then recorded as a fault, not graded."""


class Reply(msgspec.Struct):
    """It is sent as a line of JSON. An empty reply to the setup says that the sandbox passed its self-test."""

    result: Result | None = None
    reused: bool = False
    refusal: str = ""
    """Why the whole batch must stop."""


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # A job may run another Python, whose pathlib has other names inside.
        return (_path, (str(value),)) if isinstance(value, Path) else NotImplemented


def _path(text: str) -> Path:
    return Path(text)


def pickled(message: JobSetup | Order | None) -> bytes:
    data = io.BytesIO()
    _Pickler(data, 5).dump(message)
    return data.getvalue()

"""Moves and removes files, which Windows refuses while any program has them open."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from fenshu.errors import UserError

# Windows' numbers for "access is denied" and "used by another process".
_REFUSALS = (5, 32)
# A virus scanner or a backup program holds a new file for a moment.
_WAITS = (0.01, 0.04, 0.15, 0.4)


class InUse(UserError):
    def __init__(self, paths: Sequence[Path]) -> None:
        are, them = ("is", "it") if len(paths) == 1 else ("are", "them")
        super().__init__(
            f"{', '.join(map(str, paths))} {are} open in another program, such as Excel, or read-only. "
            f"Close {them}, and try again."
        )


def once_free(path: Path, change: Callable[[], object]) -> None:
    """Makes a change to `path`. An error names that path, and never the draft that was to replace it."""
    for seconds in (0, *_WAITS):
        time.sleep(seconds)
        try:
            change()
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _REFUSALS:
                raise OSError(error.errno, error.strerror, str(path)) from error
    raise InUse([path])


def put_in_place(draft: Path, path: Path) -> None:
    """Replaces the file. The draft is gone afterwards, whatever happens."""
    try:
        once_free(path, lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)

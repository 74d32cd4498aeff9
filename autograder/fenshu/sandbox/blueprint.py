"""What the nursery is told about the wall that it is to raise."""

from collections.abc import Sequence
from typing import NamedTuple


class Blueprint(NamedTuple):
    wall: str
    """`landlock` (an allow-list of files), `users` (file modes, for a container) or `none`."""
    user: int | None
    folder: str
    """The sandbox's own, which holds the private folder."""
    readable: Sequence[str]
    """A worker may read these paths, besides Python and the importable packages."""
    memory_mb: int
    total_seconds: float

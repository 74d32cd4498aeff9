"""What the fork server is told about the sandbox that it puts each worker in."""

from collections.abc import Sequence
from typing import NamedTuple


class SandboxConfig(NamedTuple):
    isolation: str
    """`landlock` (an allow-list of files), `users` (file modes, for a container) or `none`."""
    user: int | None
    folder: str
    """The sandbox's temporary folder, which holds the private folder."""
    readable: Sequence[str]
    """A worker may read these paths, besides Python and the importable packages."""
    memory_mb: int
    total_seconds: float
    shipped: str = ""
    """A folder whose modules are got ready before any worker starts."""

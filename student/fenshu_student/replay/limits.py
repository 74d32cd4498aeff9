"""What a submission may use. Authors set these under `[limits]` in `assignment.toml`."""

from dataclasses import dataclass

# An answer gets the memory limit on top of what the cells hold, up to this multiple of it in all.
MAX_MEMORY_SHARE = 1.5


@dataclass(frozen=True)
class Limits:
    """Time is CPU time plus time asleep, unless it says otherwise. Waiting for a free core does not count."""

    seconds: float = 5.0
    """CPU time and sleep for all of a question's hidden cases. Public ones get half."""
    cell_seconds: float = 30.0
    """CPU time and sleep for one cell. It is never less than `seconds`."""
    memory_mb: int = 400
    """Memory on top of Python and the preloaded packages. With PyTorch the default is 300."""
    total_seconds: float = 500.0
    """Clock time for a whole submission. Keep it below Gradescope's limit."""

"""What a submission may use. Authors set these under `[limits]` in `assignment.toml`."""

from typing import Annotated

import msgspec


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    seconds: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 5.0
    """CPU time for all of a question's hidden cases. Sleeping counts; waiting for a free core does not."""
    memory_mb: Annotated[int, msgspec.Meta(ge=64, le=1 << 20)] = 400
    """On top of Python and the preloaded packages."""
    total_seconds: Annotated[float, msgspec.Meta(gt=0, le=86400)] = 500.0
    """Wall-clock time for a whole submission, which keeps it inside Gradescope's ten minutes."""

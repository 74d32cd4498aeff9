"""The `[late]` table of `assignment.toml`."""

from datetime import datetime, timezone
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec


class Late(msgspec.Struct, forbid_unknown_fields=True):
    due: datetime
    """A date and time, such as `2026-03-01T23:59:00`, with an offset or a `zone`."""
    percent_per_day: Annotated[float, msgspec.Meta(gt=0, le=100)]
    """The cost of each day begun, in percent of the maximum."""
    grace_minutes: Annotated[float, msgspec.Meta(ge=0, le=1_000_000)] = 0
    """Work this late is on time."""
    zone: str = ""
    """Such as `"Asia/Taipei"`. Days, and times that name no zone, follow its clocks."""

    def __post_init__(self) -> None:
        try:
            zone = ZoneInfo(self.zone) if self.zone else None
        except (KeyError, ValueError, OSError):
            raise ValueError(f'There is no zone {self.zone!r}. Name one such as "Asia/Taipei"') from None
        offset = (self.due if self.due.tzinfo else self.due.replace(tzinfo=zone)).utcoffset()
        if offset is None:
            raise ValueError(
                '`due` has no zone. Add a line such as zone = "Asia/Taipei", or end it with +08:00'
            )
        # The bundle is JSON, which holds an offset but no zone.
        self.due = self.due.replace(tzinfo=timezone(offset))

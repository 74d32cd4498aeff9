"""The `[late]` table of `assignment.toml`."""

from datetime import datetime, timezone
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec


class Late(msgspec.Struct, forbid_unknown_fields=True):
    due: datetime
    percent_per_day: Annotated[float, msgspec.Meta(gt=0, le=100)]
    grace_minutes: Annotated[float, msgspec.Meta(ge=0, le=1_000_000)] = 0
    zone: str = ""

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

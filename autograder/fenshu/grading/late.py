"""What late work costs."""

import math
from datetime import datetime, timedelta, timezone

import msgspec

from fenshu_student.language import Phrasebook

_say = Phrasebook(
    late="Days late: {days}. Points taken off for that: {cost:g}, but never below a total of 0."
)


class LateRule(msgspec.Struct, frozen=True):
    due: datetime
    percent_per_day: float
    grace_minutes: float = 0
    zone: str = ""
    """This is the zone of times that name none. If it is empty, they have the offset of `due`."""

    def days_late(self, time: datetime, extension: datetime | None = None) -> int:
        """A day that has begun counts. Once the grace is over, days count from the due time."""
        # Two times of one zone would be subtracted as local times, ignoring a change to summer time.
        delay = time.astimezone(timezone.utc) - (extension or self.due).astimezone(timezone.utc)
        return math.ceil(delay / timedelta(days=1)) if delay > timedelta(minutes=self.grace_minutes) else 0

    def cost(self, days: int, points: float) -> float:
        return round(points * min(100, days * self.percent_per_day) / 100, 2)


def late_notice(language: str, days: int, cost: float) -> str:
    return _say(language, "late", days=days, cost=cost)

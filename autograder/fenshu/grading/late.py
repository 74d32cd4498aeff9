"""What late work costs."""

import math
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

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
    """Days are counted in this zone, and times that name none are read in it. Empty means the offset of `due`."""

    def days_late(self, time: datetime, *extensions: datetime | None) -> int:
        """Counts from whichever due time is best for the student, so an extension never lowers a mark."""
        return min(self._days_after(due, time) for due in (self.due, *extensions) if due)

    def is_extended_by(self, extension: datetime) -> bool:
        return self._instant(extension) > self.due

    def _days_after(self, due: datetime, time: datetime) -> int:
        """A day that has begun counts. It ends when the clock next shows the due time, after 23 to 25 hours."""
        due, time = self._instant(due), self._instant(time)
        if time - due <= timedelta(minutes=self.grace_minutes):
            return 0
        # Python subtracts two times of one zone as the clock shows them.
        zone = self._zone()
        return max(1, math.ceil((time.astimezone(zone) - due.astimezone(zone)) / timedelta(days=1)))

    def _instant(self, time: datetime) -> datetime:
        return time.replace(tzinfo=time.tzinfo or self._zone()).astimezone(timezone.utc)

    def _zone(self) -> tzinfo | None:
        return ZoneInfo(self.zone) if self.zone else self.due.tzinfo

    def cost(self, days: int, points: float) -> float:
        return round(points * min(100, days * self.percent_per_day) / 100, 2)


def late_notice(language: str, days: int, cost: float) -> str:
    return _say(language, "late", days=days, cost=cost)

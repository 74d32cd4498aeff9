"""Counting the days."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from fenshu.grading.late import LateRule


def rule(due):
    zone = "America/New_York"
    return LateRule(datetime.fromisoformat(due).replace(tzinfo=ZoneInfo(zone)), 10, zone=zone)


@pytest.mark.parametrize(
    ("due", "time", "days"),
    [
        ("2026-10-31T20:00", "2026-11-01T19:30", 1),
        ("2026-10-31T20:00", "2026-11-02T01:00+00:00", 1),
        ("2026-10-31T20:00", "2026-11-01T20:01", 2),
        ("2026-03-07T20:00", "2026-03-08T20:00", 1),
        ("2026-03-07T20:00", "2026-03-08T20:30", 2),
        ("2026-11-01T01:30", "2026-11-01T01:10-05:00", 1),
        ("2026-11-01T01:30", "2026-11-01T01:30", 0),
    ],
)
def test_a_day_ends_when_the_clock_next_shows_the_due_time(due, time, days):
    assert rule(due).days_late(datetime.fromisoformat(time)) == days


@pytest.mark.parametrize(("year", "days"), [(2025, 2), (2026, 0)])
def test_an_extension_never_adds_a_day(year, days):
    assert rule("2026-03-01T20:00").days_late(datetime(2026, 3, 3, 12), datetime(year, 3, 9), None) == days

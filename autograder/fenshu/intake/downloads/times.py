"""Reads a date and time as people and learning systems write it."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Literal

from dateutil import parser

Order = Literal["day", "month"]
"""An order says which comes first in a date such as `3/9/2026`."""
ORDERS: tuple[Order, ...] = ("day", "month")

_YEAR_FIRST = re.compile(r"(\d{4})\s*[年년]\s*(\d+)\s*[月월]\s*(\d+)\s*[日일]\s*(?:\(.*?\))?")
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d{1,2})[./-](\d{1,2})[./-](\d{4}|\d\d)(?!\d)")
_HALF_OF_DAY = re.compile(r"(上午|下午)\s*([\d:]+)")
_MAX_LENGTH = 200


def readings_of(text: str) -> dict[Order, datetime]:
    """Gives the time under each order that can give one. A date alone means the end of that day.

    A ValueError says why there is none.
    """
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        raise ValueError("is a spreadsheet's count of days, from a cell that is not formatted as a date")
    numbers = _YEAR_LAST.search(text)
    if numbers is None:
        return dict.fromkeys(ORDERS, _read(text))
    first, second, year = numbers.groups()
    readings = {}
    for order, (day, month) in zip(ORDERS, [(first, second), (second, first)]):
        if int(month) <= 12:
            with suppress(ValueError):
                iso = f"{year if len(year) == 4 else f'20{year}'}-{month}-{day}"
                readings[order] = _read(text.replace(numbers[0], iso))
    if not readings:
        raise ValueError("is not a date and time that fenshu can read")
    return readings


def shared_orders(readings: Iterable[dict[Order, datetime]]) -> set[Order]:
    """A spreadsheet writes all its dates one way, so `3/19/2026` settles `3/9/2026`."""
    return set(ORDERS).intersection(*readings)


def times_if_certain(texts: Iterable[str]) -> list[datetime | None]:
    """Reads times that one program wrote, and so in one way."""
    readings: list[dict[Order, datetime]] = []
    for text in texts:
        try:
            readings.append(readings_of(text))
        except ValueError:
            readings.append({})
    orders = shared_orders(filter(None, readings))
    possible = ({time for order, time in reading.items() if order in orders} for reading in readings)
    return [times.pop() if len(times) == 1 else None for times in possible]


def time_if_certain(text: str) -> datetime | None:
    return times_if_certain([text])[0]


def _read(text: str) -> datetime:
    english = _YEAR_FIRST.sub(r"\1-\2-\3 ", text)
    english = _HALF_OF_DAY.sub(lambda half: f"{half[2]} {'AM' if half[1] == '上午' else 'PM'}", english)
    # dateutil takes `UTC+8` for eight hours west, as POSIX does.
    english = re.sub(r"(?:UTC|GMT)(?=[+-])", "", english)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # An unknown zone is only warned of.
            # What the text leaves out comes from the default, so two defaults show it.
            early = parser.parse(english, default=datetime(2000, 1, 1))
            late = parser.parse(english, default=datetime(2004, 12, 28, 23))
    except (ValueError, OverflowError, Warning):
        if len(text) <= _MAX_LENGTH and re.search(r"20\d\d", text):
            from fenshu.intake.downloads.month_names import time_in_any_language

            if time := time_in_any_language(text):
                return time
        raise ValueError("is not a date and time that fenshu can read") from None
    if early.date() != late.date():
        raise ValueError("lacks the year, the month or the day")
    if not 2000 <= early.year < 2100:
        raise ValueError("has no year of this century")
    return early if early == late else late.replace(minute=59, second=59)

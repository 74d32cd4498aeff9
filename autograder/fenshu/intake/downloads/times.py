"""Reads a date and time as people and learning systems write it."""

import re
import warnings
from datetime import datetime

from dateutil import parser

_YEAR_FIRST = re.compile(r"(\d{4})\s*[年년]\s*(\d+)\s*[月월]\s*(\d+)\s*[日일]\s*(?:\(.*?\))?")
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d{1,2})[./-](\d{1,2})[./-]\d{2,4}(?!\d)")
_HALF_OF_DAY = re.compile(r"(上午|下午)\s*([\d:]+)")


def read_time(text: str) -> datetime:
    """A date alone means the end of that day. A ValueError says why the text is no certain time."""
    text = _YEAR_FIRST.sub(r"\1-\2-\3 ", " ".join(text.split()))
    text = _HALF_OF_DAY.sub(lambda half: f"{half[2]} {'AM' if half[1] == '上午' else 'PM'}", text)
    # dateutil takes `UTC+8` for eight hours west, as POSIX does.
    text = re.sub(r"(?:UTC|GMT)(?=[+-])", "", text)
    if (
        (date := _YEAR_LAST.search(text))
        and max(numbers := {int(date[1]), int(date[2])}) <= 12
        and len(numbers) > 1
    ):
        raise ValueError("could have the day or the month first")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # An unknown zone is only warned of.
            # What the text leaves out comes from the default, so two defaults show it.
            early = parser.parse(text, default=datetime(2000, 1, 1))
            late = parser.parse(text, default=datetime(2004, 12, 28, 23))
    except (ValueError, OverflowError, Warning):
        raise ValueError("is not a date and time that fenshu can read") from None
    if early.date() != late.date():
        raise ValueError("lacks the year, the month or the day")
    return early if early == late else late.replace(minute=59, second=59)


def time_if_certain(text: str) -> datetime | None:
    try:
        return read_time(text)
    except ValueError:
        return None

"""Reads a date whose month is a word of any language, as in `lunes, 2 de marzo de 2026, 10:15`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from babel import Locale, localedata
from babel.core import get_global

_CLOCK = re.compile(r"(?<![\d.])(\d{1,2})(?:[:.]|\s?h\s?)(\d\d)(?:[:.](\d\d))?(?!\.?\d)")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_ZONE = re.compile(r"\b[A-Z]{3,5}\b")

Meaning = TypeVar("Meaning")


class _Words(Generic[Meaning]):
    """One language's months, weekdays or halves of the day."""

    def __init__(self, forms: Mapping[str, Any], meanings: Mapping[Any, Meaning]) -> None:
        self._meanings = {
            _simple(name): meanings[key]
            for widths in forms.values()
            for width in ("abbreviated", "wide")
            for key, name in widths.get(width, {}).items()
            if key in meanings and not _simple(name).isdecimal()
        }

    def taken_from(self, text: str) -> tuple[Meaning | None, str]:
        """Finds the longest of these words in the text. Gives its meaning, and the rest of the text."""
        name = max((word for word in self._meanings if f" {word} " in text), key=len, default="")
        return (self._meanings[name], text.replace(f" {name} ", " ", 1)) if name else (None, text)


class _Day(NamedTuple):
    day: date
    is_afternoon: bool | None


def time_in_any_language(text: str) -> datetime | None:
    """Gives None unless the languages that explain most of the text agree on it."""
    clock, year = _CLOCK.search(text), _YEAR.search(text)
    if not clock or not year or _ZONE.search(text, clock.end()):
        return None
    found = _day(int(year[0]), _simple(text.replace(clock[0], " ").replace(year[0], " ")))
    if found is None:
        return None
    hour, minute, second = map(int, clock.groups("0"))
    if found.is_afternoon is not None and hour <= 12:
        hour = hour % 12 + (12 if found.is_afternoon else 0)
    with suppress(ValueError):
        return datetime(found.day.year, found.day.month, found.day.day, hour, minute, second)
    return None


@cache
def _day(year: int, text: str) -> _Day | None:
    readings = list(_readings(year, f" {text} "))
    shortest = min((len(rest) for _, rest in readings), default=0)
    best = {day for day, rest in readings if len(rest) == shortest}
    return best.pop() if len(best) == 1 else None


def _readings(year: int, text: str) -> Iterator[tuple[_Day, str]]:
    """Yields each reading with what it leaves unexplained. `listopad` is October in Croatian and November in Czech."""
    for months, weekdays, halves in _languages():
        month, rest = months.taken_from(text)
        if month is None:
            continue
        weekday, rest = weekdays.taken_from(rest)
        # Moodle writes AM and PM in many languages that have words of their own.
        is_afternoon, rest = halves.taken_from(rest)
        if is_afternoon is None and (half := re.search(r" ([ap]) ?m ", rest)):
            is_afternoon, rest = half[1] == "p", rest.replace(half[0], " ")
        with suppress(ValueError):
            (number,) = re.findall(r"\d+", rest)
            day = date(year, month, int(number))
            if weekday in (None, day.weekday()):
                yield _Day(day, is_afternoon), rest


@cache
def _languages() -> list[tuple[_Words[int], _Words[int], _Words[bool]]]:
    """Lists the languages that are official somewhere. Loading them takes most of a second."""
    spoken = (
        language for territory in get_global("territory_languages").values() for language in territory.items()
    )
    codes = {code for code, use in spoken if use["official_status"]}
    numbers = {number: number for number in range(13)}
    return [
        (
            _Words(locale.months, numbers),
            _Words(locale.days, numbers),
            _Words(locale.day_periods, {"am": False, "pm": True}),
        )
        for locale in map(Locale.parse, filter(localedata.exists, codes))
    ]


def _simple(text: str) -> str:
    """Gives the words and numbers without case, punctuation or leading zeros, parted by single spaces."""
    pieces = re.findall(r"\d+|[^\s\d.,،'’()/-]+", text.casefold())
    return " ".join(str(int(piece)) if piece.isdecimal() else piece for piece in pieces)

"""`extensions.csv`, in which staff give students a later due time."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from fenshu.gradebook.staff_files import Names, filled_rows, staff_table
from fenshu.gradebook.tables import Sheet, SheetRow
from fenshu.grading.late import LateRule
from fenshu.intake.downloads.times import Order, readings_of, shared_orders

_COLUMNS = ("submission", "due")
# A spreadsheet leaves this form as it is.
_DATE_ADVICE = "Write it like 2026-03-09T23:59."
_MAX_USUAL_EXTENSION_DAYS = 120


class Extensions(NamedTuple):
    dates: dict[str, datetime]
    assumption: str = ""
    """How dates were read that could have the day or the month first, if the file does not say."""


class _Extension(NamedTuple):
    line: SheetRow
    key: str
    text: str
    readings: dict[Order, datetime]


def read_extensions(path: Path, keys: Iterable[str], rule: LateRule | None) -> Extensions:
    table, students = staff_table(path, _COLUMNS, _COLUMNS), Names("submission", keys)
    rows = []
    for line, row in filled_rows(table):
        try:
            key, text = students.find(row["submission"]), row["due"]
            rows.append(_Extension(line, key, text, _readings(text, rule)))
        except ValueError as error:
            raise table.problem(line, str(error)) from None
    order, assumption = _order(table, rows, rule)
    dates: dict[str, datetime] = {}
    for line, key, _, readings in rows:
        due = readings.get(order) or next(iter(readings.values()))
        if dates.setdefault(key, due) != due:
            raise table.problem(line, f"`{key}` already has another date above. Keep one.")
    return Extensions(dates, assumption)


def _order(table: Sheet, rows: Sequence[_Extension], rule: LateRule | None) -> tuple[Order, str]:
    """Gives the day-month order that other dates show, or else the only one that falls soon after the due time."""
    unclear = [row for row in rows if len({*row.readings.values()}) > 1]
    shown = shared_orders(row.readings for row in rows)
    if not unclear or len(shown) == 1:
        return next(iter(shown), "day"), ""
    likely = [
        order for order in shown if rule and all(_is_near(row.readings[order], rule) for row in unclear)
    ]
    line, _, text, readings = unclear[0]
    if len(likely) != 1:
        raise table.problem(line, f"`{text}` could have the day or the month first. {_DATE_ADVICE}")
    due = readings[likely[0]]
    return likely[0], (
        f"{table.path}, line {line.number}: `{text}` is read as {due.day} {due:%B %Y}, with the {likely[0]} first "
        "in every such date. The other order would not fall soon after the due time."
    )


def _readings(text: str, rule: LateRule | None) -> dict[Order, datetime]:
    try:
        readings = readings_of(text)
    except ValueError as error:
        raise ValueError(f"`{text}` {error}. {_DATE_ADVICE}") from None
    if rule and all(abs(reading.year - rule.due.year) > 1 for reading in readings.values()):
        raise ValueError(f"`{text}` seems to be years from the due time. {_DATE_ADVICE}")
    return readings


def _is_near(extension: datetime, rule: LateRule) -> bool:
    return 0 <= (extension.date() - rule.due.date()).days <= _MAX_USUAL_EXTENSION_DAYS

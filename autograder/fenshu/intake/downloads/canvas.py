"""Canvas: flat files named `<name>[_LATE]_<user id>_<attachment id>_<file name>`."""

import re
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from fenshu.intake.downloads.entries import Entry, without_clashes
from fenshu.intake.downloads.layout import Layout
from fenshu.intake.downloads.submission import Part, Student, Submission

_REST = r"_(?:(?P<attachment>[0-9]+)_(?P<file>.+)|(?P<page>text\.html|link\.html))"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)" + _REST)
_AFTER_NAME = re.compile(r"(?P<late>_LATE)?_(?P<id>[0-9]+)" + _REST)
_NOT_IN_A_NAME = re.compile(r"[A-Z.\s]")
# Otter's exports are named like `pixels_2025_10_31T09_30_00_000000.zip`.
_DATE = re.compile(r"_20[0-9]{2}_(0[1-9]|1[0-2])_[0-3][0-9][T_.]")
# Canvas hands in a second `helper.py` as `helper-1.py`, and a ninth as `helper-<uuid>.py`.
_REUPLOADED = re.compile(
    r"(?<=.)-([0-9]{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.[A-Za-z0-9]+)*$)"
)
_WORK = (".ipynb", ".py", ".zip")


class Reading(NamedTuple):
    """One way to take a file's name apart."""

    name: str | None
    """None under anonymous grading, whose ids mean nothing to the gradebook."""
    id: str
    late: bool
    attachment: int | None
    file: str


def read_canvas(entries: list[Entry]) -> Layout | None:
    readings = {entry: _readings(entry.name) if entry.kind == "file" else [] for entry in entries}
    # The pattern is loose, so a few of a student's own files may fit it by chance.
    work = [entry for entry in entries if entry.name.lower().endswith(_WORK)]
    if any(
        2 * sum(bool(readings[entry]) for entry in some) <= len(some) for some in (entries, work or entries)
    ):
        return None
    certain = [found[0].attachment for found in readings.values() if len(found) == 1 and found[0].attachment]
    usual = median(certain) if certain else 0
    by_student = defaultdict(list)
    for entry, found in readings.items():
        if found:
            reading = _likeliest(found, usual)
            by_student[reading.name, reading.id].append((entry, reading))
    strays = [entry for entry in entries if not readings[entry]]
    return Layout([_submission(files) for files in by_student.values()], [], strays)


def _readings(text: str) -> list[Reading]:
    if match := _ANONYMOUS.fullmatch(text):
        return [_reading(None, match)]
    found = []
    for underscore in re.finditer("_", text):
        end = underscore.start()
        if _NOT_IN_A_NAME.search(text, 0, end) or _DATE.match(text, end):
            break
        if match := _AFTER_NAME.fullmatch(text, end):
            found.append(_reading(text[:end], match))
    return found


def _reading(name: str | None, match: re.Match[str]) -> Reading:
    attachment = int(match["attachment"][:30]) if match["attachment"] else None
    return Reading(name, match["id"], bool(match["late"]), attachment, match["file"] or match["page"])


def _likeliest(readings: list[Reading], usual_attachment: float) -> Reading:
    """`team_2_51_907_a.py` has two readings, but one assignment's attachments are numbered close together."""
    for reading in readings:
        if reading.attachment and usual_attachment / 2 <= reading.attachment <= usual_attachment * 2:
            return reading
    return readings[0]


def _submission(files: list[tuple[Entry, Reading]]) -> Submission:
    first, who = files[0]
    oldest_first = sorted(files, key=lambda file: file[1].attachment or 0)
    parts = without_clashes(part for entry, reading in oldest_first for part in entry.parts(reading.file))
    return Submission(
        key=f"{'anon' if who.name is None else who.name}_{who.id}",
        place=first.place,
        parts=_with_first_names(parts),
        students=(Student(who.name or "", who.id),),
        late=any(reading.late for _, reading in files),
        canvas_id="" if who.name is None else who.id,
    )


def _with_first_names(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    claims = defaultdict(list)
    for part in parts:
        claims[_REUPLOADED.sub("", part.name)].append(part.name)
    # `data-1.csv` beside `data-2.csv` is a series. No import can name a module so, and the newest is meant.
    first_names = {
        names[-1]: first
        for first, names in claims.items()
        if first not in names and (len(names) == 1 or first.endswith(".py"))
    }
    return tuple(part._replace(first_name=first_names.get(part.name, "")) for part in parts)

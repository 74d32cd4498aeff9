"""Canvas: flat files named `<name>[_LATE]_<user id>_<attachment id>_<file name>`.

A quiz names them `<name><user id>_question_<question id>_<attachment id>_<file name>`.
"""

import re
from collections import defaultdict
from collections.abc import Set
from statistics import median
from typing import NamedTuple

from fenshu.intake.downloads.entries import Entry, without_clashes
from fenshu.intake.downloads.layout import Layout
from fenshu.intake.downloads.submission import Attachment, Part, Student, Submission

_REST = r"_(?:(?P<attachment>[0-9]+)_(?P<file>.+)|(?P<page>text\.html|link\.html))"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)" + _REST)
_AFTER_NAME = re.compile(r"(?P<late>_LATE)?_(?P<id>[0-9]+)" + _REST)
_QUIZ = re.compile(r"(?P<name>.*?)(?P<id>[0-9]+)_question")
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
    """The name is None under anonymous grading, whose ids mean nothing to the gradebook."""
    id: str
    late: bool
    attachment: int | None
    file: str
    is_of_a_quiz: bool = False


class Known(NamedTuple):
    """Holds the students and attachments that other files have settled, to resolve ambiguous names."""

    students: frozenset[tuple[str | None, str]] = frozenset()
    attachments: tuple[int, ...] = ()


def read_canvas(entries: list[Entry], known: Known) -> Layout | None:
    readings = {entry: _readings(entry.name) if entry.kind == "file" else [] for entry in entries}
    # A few of a student's own files may fit the pattern by chance, so most files must, and most of the work.
    work = [entry for entry in entries if entry.name.lower().endswith(_WORK)]
    for sample in (entries, work or entries):
        fitting = [entry for entry in sample if readings[entry]]
        if 2 * len(fitting) <= len(sample):
            return None
    return _layout(readings, known, are_loose=False)


def read_loose_canvas(entries: list[Entry], known: Known) -> Layout:
    """Reads files that were downloaded one by one. `hw_1_2_final.ipynb` is not one: its numbers are too small."""
    readings = {
        entry: [
            reading
            for reading in (_readings(entry.name) if entry.kind == "file" else [])
            if reading.late
            or (reading.name, reading.id) in known.students
            or (reading.attachment or 0) >= 100
        ]
        for entry in entries
    }
    return _layout(readings, known, are_loose=True)


def _layout(readings: dict[Entry, list[Reading]], known: Known, are_loose: bool) -> Layout:
    named = [found for found in readings.values() if found]
    certain = [found[0] for found in named if len(found) == 1] or _if_a_class([found[0] for found in named])
    students = known.students | {(reading.name, reading.id) for reading in certain}
    attachments = [*known.attachments, *(reading.attachment for reading in certain if reading.attachment)]
    usual = median(attachments) if attachments else 0
    by_upload = defaultdict(list)
    doubted = _run_together([found[0] for found in named if found[0].is_of_a_quiz])
    for entry, found in readings.items():
        if found:
            likely = _likely(found, students, usual)
            reading = (likely or found)[0]
            # Canvas calls a whole submission late, so a late file beside a punctual one is another upload.
            upload = reading.name, reading.id, reading.late
            by_upload[upload].append((entry, reading))
            if len(likely) != 1:
                doubted.add(upload)
    submissions = [
        _submission(version, upload in doubted)
        for upload, files in by_upload.items()
        for version in (_versions(files) if are_loose else [files])
    ]
    return Layout(submissions, [], [entry for entry, found in readings.items() if not found])


def _run_together(readings: list[Reading]) -> set[tuple[str | None, str, bool]]:
    """Finds the uploads to a quiz whose id seems to start with digits from the end of the student's name."""
    usual = median(len(reading.id) for reading in readings) if readings else 0
    return {
        (reading.name, reading.id, reading.late)
        for reading in readings
        if reading.id.startswith("0") or len(reading.id) > usual + 1
    }


def _if_a_class(readings: list[Reading]) -> list[Reading]:
    """Gives the readings back if they look like a class: distinct people, with ids below their attachments'."""
    people = {(reading.name, reading.id) for reading in readings}
    are_distinct = len({name for name, _ in people}) == len({id for _, id in people}) == len(people) > 2
    are_plausible = all(100 <= int(reading.id[:30]) < (reading.attachment or 0) for reading in readings)
    return readings if are_distinct and are_plausible else []


def _readings(text: str) -> list[Reading]:
    """Lists the ways to take a file's name apart. A student's name may hold underscores and digits too."""
    if match := _ANONYMOUS.fullmatch(text):
        return [_reading(None, match)]
    found: list[Reading] = []
    for underscore in re.finditer("_", text):
        end = underscore.start()
        if _NOT_IN_A_NAME.search(text, 0, end) or _DATE.match(text, end):
            break
        if match := _AFTER_NAME.fullmatch(text, end):
            reading = _reading(text[:end], match)
            if not found and (quiz := _QUIZ.fullmatch(text[:end])):
                return [reading._replace(name=quiz["name"], id=quiz["id"], is_of_a_quiz=True)]
            found.append(reading)
    return found


def _reading(name: str | None, match: re.Match[str]) -> Reading:
    attachment = int(match["attachment"][:18]) if match["attachment"] else None
    return Reading(name, match["id"], bool(match["late"]), attachment, match["file"] or match["page"])


def _likely(readings: list[Reading], students: Set[tuple[str | None, str]], usual: float) -> list[Reading]:
    """`team_2_51_907_a.py` has two readings, but one assignment's attachments are numbered close together."""
    return [reading for reading in readings if (reading.name, reading.id) in students] or [
        reading for reading in readings if reading.attachment and usual / 2 <= reading.attachment <= usual * 2
    ]


def _versions(files: list[tuple[Entry, Reading]]) -> list[list[tuple[Entry, Reading]]]:
    """Splits loose files into one upload each, if they are all versions of one notebook or zip."""
    names = {_REUPLOADED.sub("", reading.file) for _, reading in files}
    is_repeated = len(names) == 1 and names.pop().lower().endswith(_WORK)
    return [[file] for file in files] if is_repeated else [files]


def _submission(files: list[tuple[Entry, Reading]], is_id_in_doubt: bool) -> Submission:
    first, who = files[0]
    parts, attachment = parts_and_attachment(
        [(entry, Attachment(reading.attachment or 0, reading.file)) for entry, reading in files]
    )
    return Submission(
        key=f"{'anon' if who.name is None else who.name}_{who.id}",
        place=first.place,
        parts=parts,
        students=(Student(who.name or "", who.id),),
        system="anonymous_canvas" if who.name is None else "canvas",
        # A quiz does not say what is late, and takes no feedback files.
        late=None if who.is_of_a_quiz else who.late,
        attachment=None if who.is_of_a_quiz else attachment,
        is_id_in_doubt=is_id_in_doubt,
    )


def parts_and_attachment(files: list[tuple[Entry, Attachment]]) -> tuple[tuple[Part, ...], Attachment | None]:
    """Gives an upload's parts, and the file that stands for it. A typed page is no attachment, and has the id 0."""
    oldest_first = sorted(files, key=lambda file: file[1].id)
    parts = without_clashes(part for entry, file in oldest_first for part in entry.parts(file.name))
    attachments = [file for _, file in oldest_first if file.id]
    work = [file for file in attachments if file.name.lower().endswith(_WORK)] or attachments
    return _with_original_names(parts), work[-1] if work else None


def _with_original_names(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """Notes the name that each file had before Canvas numbered it."""
    claims = defaultdict(list)
    for part in parts:
        claims[_REUPLOADED.sub("", part.name)].append(part.name)
    # `data-1.csv` beside `data-2.csv` is a series. `helper-2.py` cannot be imported, so it is a new `helper.py`.
    original_names = {
        names[-1]: first
        for first, names in claims.items()
        if first not in names and (len(names) == 1 or first.endswith(".py"))
    }
    return tuple(part._replace(original_name=original_names.get(part.name, "")) for part in parts)

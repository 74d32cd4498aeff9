"""Blackboard: flat files named `<assignment>_<user>_attempt_<time>_<file name>`, with a receipt each."""

import os
import re
import zlib
from collections import defaultdict
from zipfile import BadZipFile

from fenshu.intake.downloads.entries import Entry, without_clashes
from fenshu.intake.downloads.layout import Layout
from fenshu.intake.downloads.submission import Student, Submission
from fenshu.intake.downloads.times import time_if_certain

# The word for an attempt is in the teacher's language.
_NAME = re.compile(
    r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?:\.txt|_(?P<file>.+))"
)
_RECEIPT = re.compile(r"[^:：\n]+[:：]\s*(?P<name>.*?)\s*\((?P<user>[^()\n]+)\)\s*$", re.MULTILINE)


def read_blackboard(entries: list[Entry]) -> Layout | None:
    attempts = defaultdict(list)
    strays = []
    names = {entry.name for entry in entries}
    for entry in entries:
        match = _NAME.fullmatch(entry.name) if entry.kind == "file" else None
        if match and ("_attempt_" in entry.name or f"{entry.name[: match.end('clock')]}.txt" in names):
            attempts[match["who"], match["day"], match["clock"]].append((entry, match["file"]))
        else:
            strays.append(entry)
    # A student's own log may be named like a receipt.
    if not any(name for files in attempts.values() for _, name in files):
        return None
    people = sorted({who for who, _, _ in attempts})
    # The assignment's title and a user name may both hold underscores, but every file shares the title.
    title = os.path.commonprefix(people).rpartition("_")[0]
    submissions = []
    for (who, day, clock), files in attempts.items():
        receipt = next((entry for entry, name in files if not name), None)
        student = _named_in(receipt, who) if receipt else None
        student = student or Student("", who[len(title) :].lstrip("_"))
        # Someone who only typed into the form has still handed in.
        work = [(entry, name) for entry, name in files if name] or [(files[0][0], "receipt.txt")]
        parts = without_clashes(part for entry, name in work for part in entry.parts(name))
        time = time_if_certain(f"{day} {clock.replace('-', ':')}")
        submissions.append(
            Submission(student.id, work[0][0].place, parts, (student,), "blackboard", time=time)
        )
    return Layout(submissions, [], strays)


def _named_in(receipt: Entry, who: str) -> Student | None:
    """Reads the student from a receipt, which starts `Name: <full name> (<user name>)`."""
    try:
        with receipt.open() as stream:
            match = _RECEIPT.match(stream.read(1000).decode("utf-8-sig", "replace"))
    except (BadZipFile, OSError, RuntimeError, zlib.error):
        return None
    return Student(match["name"], match["user"]) if match and who.endswith(f"_{match['user']}") else None

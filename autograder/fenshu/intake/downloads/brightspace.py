"""Brightspace: files or folders named `<user id>-<assignment id> - <name> - <time>[ - <file name>]`."""

import re
from collections import defaultdict

from fenshu.intake.downloads.entries import Entry, without_clashes
from fenshu.intake.downloads.layout import Layout
from fenshu.intake.downloads.submission import Ignored, Student, Submission
from fenshu.intake.downloads.times import times_if_certain

# A name may hold ` - ` itself, so the time is known by its year and by the clock that follows.
_NAME = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*?\b20\d\d\D(?:(?! - ).)*?\d\d(?:(?! - ).)*)"
    r"(?: - (?P<file>.+))?"
)
# A file's name cannot hold a colon, so 11:59 PM is written 1159 PM.
_CLOCK = re.compile(r"(?<!\d)(\d{1,2})[_.]?(\d\d)(?=\s*([AP]M)?$)")


def read_brightspace(entries: list[Entry]) -> Layout | None:
    layout = Layout([], [], [])
    attempts = defaultdict(list)
    for entry in entries:
        if match := _NAME.fullmatch(entry.name):
            attempts[Student(match["name"], match["id"]), match["time"]].append((entry, match["file"] or ""))
        elif entry.name == "index.html":
            layout.ignored.append(Ignored(entry.place, "Brightspace's list of the students' comments"))
        else:
            layout.strays.append(entry)
    times = times_if_certain(_CLOCK.sub(r"\1:\2", when) for _, when in attempts)
    for ((student, _), files), time in zip(attempts.items(), times):
        parts = without_clashes(part for entry, name in files for part in entry.parts(name))
        key = f"{student.name}_{student.id}"
        layout.submissions.append(
            Submission(key, files[0][0].place, parts, (student,), "brightspace", time=time)
        )
    return layout if attempts else None

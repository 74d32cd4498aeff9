"""Moodle: a folder `<name>_<id>_assignsubmission_file` each, or flat files with that prefix."""

import re
from collections import defaultdict

from fenshu.intake.downloads.entries import Entry, without_clashes
from fenshu.intake.downloads.layout import Layout
from fenshu.intake.downloads.submission import Ignored, Student, Submission

# A group has its name and id in the student's place, and the default group has no id.
_NAME = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?"
)


def read_moodle(entries: list[Entry]) -> Layout | None:
    layout = Layout([], [], [])
    by_student = defaultdict(list)
    typed = {}
    for entry in entries:
        match = _NAME.fullmatch(entry.name)
        if match is None:
            layout.strays.append(entry)
            continue
        student, file = Student(match["name"], match["id"] or ""), (entry, match["file"] or "")
        if match["plugin"] == "file":
            by_student[student].append(file)
        elif match["plugin"] == "onlinetext" and student not in typed:
            typed[student] = file
        else:
            layout.ignored.append(Ignored(entry.place, f"Moodle's {match['plugin']}, not an uploaded file"))
    for student, file in typed.items():
        if student in by_student:
            layout.ignored.append(Ignored(file[0].place, "Moodle's onlinetext, not an uploaded file"))
        else:  # They have still handed in, so they get a row.
            by_student[student].append(file)
    for student, files in by_student.items():
        key = f"{student.name}_{student.id}" if student.id else student.name
        parts = without_clashes(part for entry, name in files for part in entry.parts(name))
        layout.submissions.append(Submission(key, files[0][0].place, parts, (student,), "moodle"))
    return layout if len(layout.strays) < len(entries) else None

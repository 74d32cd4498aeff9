"""Tells an archive of several people's work, in no layout that we know, from one student's copies."""

import re
from collections.abc import Sequence
from contextlib import suppress

from fenshu.intake.files import File, is_archive, unpacked
from fenshu.intake.refusal import Rejected
from fenshu.intake.upload import Asked
from fenshu_student.notebook.handout import digest

# The words by which one person tells their own copies apart. A long number may be a student's.
_COPY_WORD = re.compile(
    r"(copy|of|old|older|new|final|draft|backup|bak|version|v|try|attempt|untitled|work|my|mine|answers?|"
    r"solutions?|solved|handout|blank|original|export|submission|notebook|checkpoint|helpers?|lib|main|"
    r"en|zh|tw|zip|tar|gz|ipynb|py|複製|副本|備份)?\d{0,2}"
)
_EXPORT_TIME = re.compile(r"\d{4}[_-]\d\d[_-]\d\d(T[\d_]+)?")


def one_file_of_each_person(files: Sequence[File], asked: Asked) -> list[str]:
    """The names of one worked file for each person whom a lone archive seems to name."""
    if len(files) != 1 or not is_archive(files[0]):
        return []
    names = "|".join(map(re.escape, asked.questions))
    definition = re.compile(rf"(?:def |class )({names})\b|({names}) ?=".encode())
    paths = []
    with suppress(Rejected):  # The grader will refuse it for that.
        for file in unpacked(files):
            if file.name.lower().endswith((".ipynb", ".py")):
                defined = {b"".join(found) for found in definition.findall(file.data)}
                if 2 * len(defined) > len(asked.questions) and digest(file.data) not in asked.files:
                    paths.append(file.name.removeprefix(f"{files[0].name}/"))
    words = {path: _telling_words(path, asked.id) for path in paths}
    shared = frozenset.intersection(*words.values()) if words else frozenset()
    people = {own - shared: path for path, own in words.items() if own - shared}
    # `1.ipynb` and `2.ipynb` differ only as copies do, but nobody keeps so many.
    return paths if len(paths) > 9 else sorted(people.values())


def _telling_words(path: str, assignment: str) -> frozenset[str]:
    words = re.findall(r"[^\W_]+", _EXPORT_TIME.sub("", path).lower().replace(assignment.lower(), " "))
    return frozenset(word for word in words if not _COPY_WORD.fullmatch(word))

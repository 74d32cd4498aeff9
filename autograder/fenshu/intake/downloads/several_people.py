"""Tells an archive of several people's work, in no layout that we know, from one student's copies."""

import itertools
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from fenshu.intake.documents import read_document
from fenshu.intake.files import File, is_archive, unpacked
from fenshu.intake.refusal import Rejected
from fenshu.intake.upload import Asked
from fenshu.intake.work import Work
from fenshu_student.notebook.handout import digest
from fenshu_student.source.splitting import Splitter

_MAX_COPIES = 9

# The words by which one person tells their own copies apart. A long number may be a student's.
_COPY_WORD = re.compile(
    r"(copy|of|old|older|new|final|draft|backup|bak|version|v|try|attempt|untitled|work|my|mine|answers?|"
    r"solutions?|solved|handout|blank|original|export|submission|notebook|checkpoint|helpers?|lib|main|"
    r"en|zh|tw|zip|tar|gz|ipynb|py|複製|副本|備份)?\d{0,2}"
)
_EXPORT_TIME = re.compile(r"\d{4}[_-]\d\d[_-]\d\d(T[\d_]+)?")


def one_file_of_each_person(files: Sequence[File], asked: Asked) -> list[str]:
    """Lists the names of one worked file for each person whom a lone archive seems to hold."""
    if len(files) != 1 or not is_archive(files[0]):
        return []
    names = "|".join(map(re.escape, asked.questions))
    definition = re.compile(rf"(?:def |class )({names})\b|({names}) ?=".encode())
    worked = {}
    with suppress(Rejected):  # The grader will refuse it for that.
        for file in unpacked(files):
            if file.name.lower().endswith((".ipynb", ".py")):
                defined = {b"".join(found) for found in definition.findall(file.data)}
                if 2 * len(defined) > len(asked.questions) and digest(file.data) not in asked.files:
                    worked[file.name.removeprefix(f"{files[0].name}/")] = file
    if len(worked) > _MAX_COPIES:
        return list(worked)
    return max(_by_names(list(worked), asked), _by_answers(worked, asked), key=len)


def _by_names(paths: Sequence[str], asked: Asked) -> list[str]:
    words = {path: _distinctive_words(path, asked.id) for path in paths}
    shared = frozenset.intersection(*words.values()) if words else frozenset()
    return sorted({own - shared: path for path, own in words.items() if own - shared}.values())


def _by_answers(worked: Mapping[str, File], asked: Asked) -> list[str]:
    """Finds three files that share few answers. One person's drafts share most, bar a single fresh start."""
    if len(worked) < 3:
        return []
    answers = {}
    for path, file in worked.items():
        with suppress(Rejected):
            if document := read_document(file, alone=False):
                work = Work(document, [document], asked.questions, Splitter())
                if 2 * len(work.answered) > len(asked.questions):
                    answers[path] = set(work.answer_code())
    for paths in itertools.combinations(sorted(answers), 3):
        pairs = itertools.combinations((answers[path] for path in paths), 2)
        if all(2 * len(one & other) <= min(len(one), len(other)) for one, other in pairs):
            return list(paths)
    return []


def _distinctive_words(path: str, assignment: str) -> frozenset[str]:
    words = re.findall(r"[^\W_]+", _EXPORT_TIME.sub("", path).lower().replace(assignment.lower(), " "))
    return frozenset(word for word in words if not _COPY_WORD.fullmatch(word))

"""Tells an archive of several people's work, in no layout that we know, from one student's copies."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from fenshu.intake.documents import read_document
from fenshu.intake.files import File, is_archive, unpacked
from fenshu.intake.refusal import Rejected
from fenshu.intake.upload import Asked
from fenshu.intake.work import Work
from fenshu_student.notebook.handout import digest
from fenshu_student.source.splitting import Splitter

_MAX_COPIES = 9

# One person tells their own copies apart by these words. A number of three digits or more may be a student's id.
_COPY_WORD = re.compile(
    r"(copy|of|old|older|new|final|draft|backup|bak|version|v|try|attempt|untitled|work|my|mine|answers?|"
    r"solutions?|solved|handout|blank|original|export|submission|notebook|checkpoint|helpers?|lib|main|"
    r"scratch|colab|script|code|utils?|tests?|en|zh|tw|zip|tar|gz|ipynb|py|複製|副本|備份)?\d{0,2}"
)
_EXPORT_TIME = re.compile(r"\d{4}[_-]\d\d[_-]\d\d(T[\d_]+)?")


def one_file_of_each_person(files: Sequence[File], asked: Asked) -> list[str]:
    """Lists the names of one worked file for each person whom a lone archive seems to hold."""
    names = "|".join(map(re.escape, asked.questions))
    definition = re.compile(rf"(?:def |class )({names})\b|({names}) ?=".encode())
    worked = {}
    for path, file in _in_lone_archive(files):
        if path.lower().endswith((".ipynb", ".py")):
            defined = {b"".join(found) for found in definition.findall(file.data)}
            if 2 * len(defined) > len(asked.questions) and digest(file.data) not in asked.files:
                worked[path] = file
    if len(worked) > _MAX_COPIES:
        return list(worked)
    return max(_by_names(list(worked), asked), _by_answers(worked, asked), key=len)


def possible_uploads(files: Sequence[File]) -> list[str]:
    """Lists the notebooks, scripts and PDFs in a lone archive. They may be one student's, or one student's each."""
    return [path for path, _ in _in_lone_archive(files) if path.lower().endswith((".ipynb", ".py", ".pdf"))]


def _in_lone_archive(files: Sequence[File]) -> Iterator[tuple[str, File]]:
    """Yields each file with its path in the archive. It yields nothing unless the upload is one archive."""
    if len(files) == 1 and is_archive(files[0]):
        with suppress(Rejected):  # The grader will report why it cannot be unpacked.
            for file in unpacked(files):
                yield file.name.removeprefix(f"{files[0].name}/"), file


def _by_names(paths: Sequence[str], asked: Asked) -> list[str]:
    """Finds the paths that differ by a word which may be a person's name or id."""
    words = {path: _distinctive_words(path, asked.id) for path in paths}
    shared = frozenset.intersection(*words.values()) if words else frozenset()
    return sorted({own - shared: path for path, own in words.items() if own - shared}.values())


def _by_answers(worked: Mapping[str, File], asked: Asked) -> list[str]:
    """Finds three files that share few answers. Two would not do, since one person may start again."""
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

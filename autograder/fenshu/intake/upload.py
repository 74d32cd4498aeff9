"""Finds the one piece of work in an upload, and the files around it."""

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from fenshu.intake.documents import MAX_CODE_KB, MAX_LINES, Document, read_document
from fenshu.intake.files import File, unpacked
from fenshu.intake.modules import find_modules, placed
from fenshu.intake.notebook_json import read_prose
from fenshu.intake.old_handouts import work_in
from fenshu.intake.refusal import Rejected
from fenshu.intake.work import Work, choose_work, mentions_a_question
from fenshu_student.notebook.handout import digest
from fenshu_student.source.cell import Cell
from fenshu_student.source.homes import files_of, holder_of
from fenshu_student.source.program import Lesson, Program, module_names
from fenshu_student.source.splitting import Splitter

MAX_CANDIDATES = 100
# Several copies of the largest notebook may be compared.
_MAX_COMPARED_CHARACTERS = 4 * MAX_CODE_KB * 1000
_MAX_NAME_BYTES, _MAX_PATH_BYTES = 255, 2000


@dataclass(frozen=True)
class Asked:
    """Holds what intake needs to know of the assignment."""

    id: str
    questions: tuple[str, ...]
    lesson: Lesson = Lesson()
    files: frozenset[str] = frozenset()
    """These are the digests of the files that ship beside the notebook."""


class Upload(NamedTuple):
    program: Program
    if_unanswered: Rejected | None = None
    """The upload is refused with this if running it shows no answer either."""
    unread_notebook: Rejected | None = None
    """This says why only the modules are graded, though the notebook has questions too."""


def read_upload(given: Iterable[File], asked: Asked) -> Upload:
    files = list(unpacked(given))
    in_notebook = (holder_of(name) for name in asked.questions if name not in asked.lesson.in_modules)
    asked = replace(asked, questions=tuple(dict.fromkeys(in_notebook)))
    return _with_modules(files, asked) if asked.lesson.in_modules else _in_one_document(files, asked)


def _with_modules(files: list[File], asked: Asked) -> Upload:
    """`asked` lists only the notebook's questions. Whatever is wrong with the notebook, the modules are graded."""
    notebooks, wanted = list(_own_notebooks(files, asked)), files_of(asked.lesson.homes)
    root, chosen = find_modules(files, notebooks, wanted)
    if not (chosen or asked.questions):
        raise Rejected("no_modules", names=", ".join(wanted))
    kept = {
        file.name: file.data
        for file in files
        if file.name.startswith(root) and _fits_a_file_system(file.name)
    }
    folder = root.rstrip("/") if _fits_a_file_system(root) else ""
    program = Program((), asked.lesson, kept, folder, language=notebooks[0].language if notebooks else "")
    unread = None
    if asked.questions:
        try:
            program = _in_one_document(files, asked).program
        except Rejected as refusal:
            if not chosen or refusal.reason == "ambiguous":
                raise
            unread = refusal
    # The package may have been uploaded apart from the notebook.
    package = {name.removeprefix(root): data for name, data in kept.items() if name.endswith(".py")}
    moved = {
        posixpath.join(program.folder, name): data for name, data in (package | placed(chosen, files)).items()
    }
    every = {**program.files, **{name: data for name, data in moved.items() if _fits_a_file_system(name)}}
    scripts = (name for name, data in every.items() if name in moved or digest(data) not in asked.files)
    return Upload(
        replace(program, files=every, modules=module_names(scripts, program.folder)), unread_notebook=unread
    )


def _own_notebooks(files: list[File], asked: Asked) -> Iterator[Document]:
    for file in files:
        with suppress(Rejected):
            document = read_document(file, alone=False) if ".ipynb" in file.name.lower() else None
            if document and document.assignment == asked.id:
                yield document


def _in_one_document(files: list[File], asked: Asked) -> Upload:
    own = [file for file in files if len(files) == 1 or digest(file.data) not in asked.files]
    documents, problems = _documents(own, files)
    if asked.lesson.landmarks:
        return Upload(_imported(documents, problems, files, own, asked))
    splitter = Splitter()
    works = [
        Work(document, documents, asked.questions, splitter) for document in _candidates(documents, asked)
    ]

    def upload(document: Document, if_unanswered: Rejected | None = None) -> Upload:
        return Upload(_program(document, files, own, asked.lesson, splitter), if_unanswered)

    if worked := [work for work in works if work.answered]:
        return upload(choose_work(worked).document)
    # The work may be in the file that could not be read, so a blank handout beside it is not graded as 0.
    if problems:
        raise problems[0]
    if blank := next((work for work in works if work.has_skeletons), None):
        return upload(blank.document)
    document = works[0].document if works else documents[0]
    refusal = _not_this_assignment(document, asked)
    if refusal.reason == "no_answers" and any(
        mentions_a_question(other, asked.questions) for other in documents
    ):
        return upload(document, refusal)
    raise refusal


def _not_this_assignment(document: Document, asked: Asked) -> Rejected:
    name = document.name.rpartition("/")[2]
    if document.assignment not in ("", asked.id):
        return Rejected("other_assignment", name=name, theirs=document.assignment, ours=asked.id)
    return Rejected("no_answers", name=name, ours=asked.id, example=asked.questions[0])


def _imported(
    documents: list[Document], problems: list[Rejected], files: list[File], own: list[File], asked: Asked
) -> Program:
    """Gives the work for an assignment that was imported from Otter or nbgrader."""
    data = {file.name: file.data for file in files}
    found = work_in(_candidates(documents, asked), data, asked.id, asked.lesson)
    notebooks = {landmark.notebook for landmark in asked.lesson.landmarks}
    # The work may be in the file that could not be read.
    if problems and (not found or (not found[0].document.assignment and len(found) < len(notebooks))):
        raise problems[0]
    if not found:
        raise _not_this_assignment(documents[0], asked)
    return replace(
        _program(found[0].document, files, own, asked.lesson, Splitter()),
        cells=tuple(cell for document, _ in found for cell in document.cells),
        pieces=tuple(piece for _, pieces in found for piece in pieces),
    )


def _documents(own: list[File], files: list[File]) -> tuple[list[Document], list[Rejected]]:
    documents, problems = [], []
    for file in own:
        try:
            if document := read_document(file, alone=len(files) == 1):
                documents.append(document)
        except Rejected as problem:
            if problem.reason != "too_much_code" or not file.name.lower().endswith((".txt", ".json")):
                problems.append(problem)
    if documents:
        return documents, problems
    if problems:
        raise problems[0]
    if not any(file.data.strip() for file in files):
        raise Rejected("empty")
    raise Rejected("no_code", names=", ".join(file.name.rpartition("/")[2] for file in files[:5]))


def _candidates(documents: list[Document], asked: Asked) -> list[Document]:
    """Lists the documents that may be the work, as opposed to a helper beside it."""
    packed = {name for document in documents for name in document.packed if name != document.name}
    own = [document for document in documents if document.name not in packed] or documents
    candidates = [
        document
        for document in own
        if document.is_notebook
        or (asked.lesson.landmarks and ".py" in document.name)
        or mentions_a_question(document, asked.questions)
    ]
    if len(candidates) > MAX_CANDIDATES:
        raise Rejected("ambiguous", names=", ".join(document.name for document in candidates[:5]))
    if sum(len(cell.source) for document in candidates for cell in document.cells) > _MAX_COMPARED_CHARACTERS:
        raise Rejected("too_much_code", limit=MAX_CODE_KB, lines=MAX_LINES)
    return candidates


def _program(
    document: Document, files: list[File], own: list[File], lesson: Lesson, splitter: Splitter
) -> Program:
    # The document itself is left out: a notebook may be very large, and a script may hide a package.
    beside = (file for file in files if file.name != document.name)
    kept = {file.name: file.data for file in beside if _fits_a_file_system(file.name)}
    folder = document.name.rpartition("/")[0]
    folder = folder if _fits_a_file_system(folder) else ""
    own_path = Cell("", f"__file__ = __import__('os').path.abspath({document.name.rpartition('/')[2]!r})")
    cells = document.cells if document.is_notebook else (own_path, *document.cells)
    scripts = (file.name for file in own if file.name in kept)
    prose = tuple(read_prose(document.texts)) if lesson.texts else ()
    return Program(
        cells,
        lesson,
        kept,
        folder,
        module_names(scripts, folder),
        document.language,
        splitter,
        prose,
        is_script=not (document.is_notebook or lesson.landmarks),
    )


def _fits_a_file_system(name: str) -> bool:
    try:
        data = name.encode("utf-8", "surrogateescape")
    except UnicodeError:
        return False
    return len(data) <= _MAX_PATH_BYTES and max(map(len, data.split(b"/"))) <= _MAX_NAME_BYTES

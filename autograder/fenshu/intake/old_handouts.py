"""Finds the work for an imported assignment, which may be several notebooks from the old tool's handout."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from fenshu.intake.documents import Document
from fenshu.intake.notebook_json import read_prose
from fenshu.intake.refusal import Rejected
from fenshu_student.source.cell import Cell, Landmark, Piece
from fenshu_student.source.landmarks import named, plain, recognised
from fenshu_student.source.program import Lesson, Program
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.writing import pieces_of

# A cell that names its question is stronger evidence than a header that every notebook of a course has.
_NAME_WEIGHT = 10


class Found(NamedTuple):
    document: Document
    pieces: list[Piece]


class _Grading(msgspec.Struct):
    grade_id: str | None = None


class _Metadata(msgspec.Struct):
    nbgrader: _Grading | None = None


class _Cell(msgspec.Struct):
    metadata: _Metadata | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def work_in(
    documents: Sequence[Document], data: Mapping[str, bytes], assignment: str, lesson: Lesson
) -> list[Found]:
    """Lists the work in the lesson's order, or nothing if none belongs to this assignment."""
    parts: dict[str, list[Landmark]] = defaultdict(list)
    for landmark in lesson.landmarks:
        parts[landmark.notebook].append(landmark)
    # Documents are grouped by the old notebook that they are copies of. Those under "" hold the whole lesson.
    copies: dict[str, list[Found]] = defaultdict(list)
    for document in documents:
        if document.assignment not in ("", assignment):
            continue
        pieces = _pieces(document, data[document.name])
        likeness = {name: _likeness(landmarks, pieces) for name, landmarks in parts.items()}
        part = max(parts, key=lambda name: (likeness[name], _is_named(document, name)))
        if document.assignment or (likeness[part] and len(parts) == 1):
            copies[""].append(Found(document, pieces))
        elif likeness[part]:
            copies[part].append(Found(document, [_in_notebook(piece, part, document) for piece in pieces]))
    given = {*map(plain, (*lesson.cells, *lesson.texts, *(landmark.text for landmark in lesson.landmarks)))}
    chosen = {
        name: _choose_copy(found, name or next(iter(parts)), lesson, given) for name, found in copies.items()
    }
    old = [chosen[name] for name in parts if name and name in chosen]
    if "" in chosen and (not old or _own(chosen[""], given)):
        return [chosen[""]]
    if old:
        return old
    for document in documents:
        if _defines_an_answer(document, lesson):
            return [Found(document, _pieces(document, data[document.name]))]
    return []


def _pieces(document: Document, data: bytes) -> list[Piece]:
    pieces = pieces_of(Program(document.cells, prose=tuple(read_prose(document.texts))))
    tags = {}
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
        cells = msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"), type=_Notebook).cells
        tags = {
            f"cell {number}": cell.metadata.nbgrader.grade_id or ""
            for number, cell in enumerate(cells, 1)
            if cell.metadata and cell.metadata.nbgrader
        }
    return [piece._replace(tag=tags.get(piece.place, "")) for piece in pieces]


def _likeness(landmarks: Sequence[Landmark], pieces: Sequence[Piece]) -> int:
    """Scores a document against a lesson: 0 unless a cell names a question, or a third of the cells match."""
    names, texts = len(named(landmarks, pieces)), len(recognised(landmarks, pieces))
    return _NAME_WEIGHT * names + texts if names or 3 * texts >= len(landmarks) else 0


def _in_notebook(piece: Piece, part: str, document: Document) -> Piece:
    name = document.name.rpartition("/")[2]
    return piece._replace(place=f"{piece.place} of {name}" if document.is_notebook else name, notebook=part)


def _is_named(document: Document, part: str) -> bool:
    return document.name.rpartition("/")[2] == part


def _own(found: Found, given: set[str]) -> set[str]:
    """Gives the cells that the student wrote or changed."""
    return {plain(piece.text) for piece in found.pieces} - given - {""}


def _choose_copy(copies: list[Found], part: str, lesson: Lesson, given: set[str]) -> Found:
    """Chooses among copies of one notebook the one that holds all the work, or else the one with the handout's name."""
    copies = [copy for copy in copies if copy.document.is_notebook] or copies
    best = max(copies, key=lambda copy: len(_own(copy, given)))
    skeletons = {plain(landmark.text) for landmark in lesson.landmarks if landmark.role == "answer"}
    # The old tool's handout has cells that ours lacks, so a blank one is known by its skeletons.
    worked = [copy for copy in copies if not skeletons <= {plain(piece.text) for piece in copy.pieces}]
    worked = worked or [best]
    for candidates in ([copy for copy in worked if _is_named(copy.document, part)], worked):
        for found in candidates:
            if all(_own(other, given) <= _own(found, given) for other in candidates):
                return found
    raise Rejected("ambiguous", names=", ".join(copy.document.name for copy in worked[:5]))


def _defines_an_answer(document: Document, lesson: Lesson) -> bool:
    """Says whether a file that has none of the lesson's cells defines what a skeleton does."""
    splitter = Splitter()
    skeletons = (Cell("", landmark.text) for landmark in lesson.landmarks if landmark.role == "answer")
    wanted = {
        name
        for cell in skeletons
        for statement in splitter.split(cell)
        if not statement.is_import
        for name in statement.binds
    }
    return not document.assignment and any(
        statement.binds & wanted for cell in document.cells for statement in splitter.split(cell)
    )

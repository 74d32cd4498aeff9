"""Finds the work for an imported assignment, which may be several notebooks from the old tool's handout."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

import msgspec

from fenshu.intake.documents import Document
from fenshu.intake.notebook_json import read_prose
from fenshu.intake.refusal import Rejected
from fenshu_student.source.cell import Cell, Landmark, Piece
from fenshu_student.source.landmarks import named, plain, recognised
from fenshu_student.source.program import Lesson, Program
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.writing import pieces_of

# A cell that names its question says more than a header that every notebook of a course has.
_WORTH_OF_A_NAME = 10

Found = tuple[Document, list[Piece]]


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
    rivals: dict[str, list[Found]] = defaultdict(list)
    for document in (each for each in documents if each.assignment in ("", assignment)):
        pieces = _pieces(document, data[document.name])
        likeness = {name: _likeness(landmarks, pieces) for name, landmarks in parts.items()}
        part = max(parts, key=lambda name: (likeness[name], _is_named(document, name)))
        if document.assignment or (likeness[part] and len(parts) == 1):
            rivals[""].append((document, pieces))
        elif likeness[part]:
            rivals[part].append((document, [_in_notebook(each, part, document) for each in pieces]))
    given = {*map(plain, (*lesson.cells, *lesson.texts, *(each.text for each in lesson.landmarks)))}
    chosen = {
        name: _the_one(found, name or next(iter(parts)), lesson, given) for name, found in rivals.items()
    }
    old = [chosen[name] for name in parts if name and name in chosen]
    if "" in chosen and (not old or _own(chosen[""], given)):
        return [chosen[""]]
    return old or [(each, _pieces(each, data[each.name])) for each in documents if _answers(each, lesson)][:1]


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
    return [each._replace(tag=tags.get(each.place, "")) for each in pieces]


def _likeness(landmarks: Sequence[Landmark], pieces: Sequence[Piece]) -> int:
    """Gives 0 unless it has a cell that names a question, or a third of the lesson's cells."""
    names, texts = len(named(landmarks, pieces)), len(recognised(landmarks, pieces))
    return _WORTH_OF_A_NAME * names + texts if names or 3 * texts >= len(landmarks) else 0


def _in_notebook(piece: Piece, part: str, document: Document) -> Piece:
    name = document.name.rpartition("/")[2]
    return piece._replace(place=f"{piece.place} of {name}" if document.is_notebook else name, notebook=part)


def _is_named(document: Document, part: str) -> bool:
    return document.name.rpartition("/")[2] == part


def _own(found: Found, given: set[str]) -> set[str]:
    return {plain(each.text) for each in found[1]} - given - {""}


def _the_one(rivals: list[Found], part: str, lesson: Lesson, given: set[str]) -> Found:
    """Chooses among copies of one notebook the one that holds all the work, or else the one with the handout's name."""
    rivals = [each for each in rivals if each[0].is_notebook] or rivals
    best = max(rivals, key=lambda each: len(_own(each, given)))
    skeletons = {plain(each.text) for each in lesson.landmarks if each.role == "answer"}
    # The old tool's handout has cells that ours lacks, so a blank one is known by its skeletons.
    worked = [each for each in rivals if not skeletons <= {plain(piece.text) for piece in each[1]}] or [best]
    for candidates in ([each for each in worked if _is_named(each[0], part)], worked):
        for found in candidates:
            if all(_own(other, given) <= _own(found, given) for other in candidates):
                return found
    raise Rejected("ambiguous", names=", ".join(each[0].name for each in worked[:5]))


def _answers(document: Document, lesson: Lesson) -> bool:
    """Says whether a file that has none of the lesson's cells defines what a skeleton does."""
    splitter = Splitter()
    skeletons = (Cell("", each.text) for each in lesson.landmarks if each.role == "answer")
    wanted = {
        name
        for cell in skeletons
        for each in splitter.split(cell)
        if not each.is_import
        for name in each.binds
    }
    return not document.assignment and any(
        each.binds & wanted for cell in document.cells for each in splitter.split(cell)
    )

"""Finds what a student wrote for a written question: their own cells between its prompt and its check."""

import posixpath
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote

from fenshu_student.source.cell import Piece, Prose
from fenshu_student.source.program import Program

MARKER = "<!-- answer to {} -->"
PLACEHOLDERS = {
    "text": {"en": "*Write your answer here.*", "zh-TW": "*請在這裡作答。*"},
    "figure": {"en": "# Draw your figure here.", "zh-TW": "# 請在這裡畫圖。"},
}
"""Stored notebooks hold these very words, so they stand in no catalogue, where they could be reworded."""
MAX_CHARACTERS = 50_000
_MAX_LINKED_BYTES = 10_000_000
_ANY_MARKER = re.compile(MARKER.format(r"\w+"))
_INLINE_PICTURE = re.compile(r"data:image/\w+;base64,([A-Za-z0-9+/=]+)")
# The target of a Markdown link, of a link's definition, or of an HTML picture.
_LINKED_PICTURE = re.compile(
    r"""(?:\]\(|\]:|\bsrc ?=) ?["'<]?([^\n"'<>\[\]]{1,300}?\.(?:png|jpe?g))\b""", re.IGNORECASE
)
_POINTS = re.compile(r"\A\*\*[^*\n\d]*\d[^*\n]{0,30}\*\* (?=\S)")
_ANY_CHECK = re.compile(r"^grader\.(check|summary|export)\(", re.MULTILINE)


class Writing(NamedTuple):
    text: str = ""
    """The text is Markdown, with each code cell as a block of code."""
    pictures: tuple[bytes, ...] = ()
    """These pictures were pasted into the text, or are files of the upload that it links."""
    places: tuple[str, ...] = ()
    """These are the places of the answer's code cells."""

    @property
    def is_blank(self) -> bool:
        return not (self.text or self.pictures)


def prose_of(number: int, text: str, attachments: Any) -> Prose:
    """JupyterLab attaches a pasted picture to its cell, and Colab writes it into the text."""
    kinds = attachments.values() if isinstance(attachments, dict) else ()
    encoded = [data for kind in kinds if isinstance(kind, dict) for data in kind.values()]
    pictures = []
    for data in (*encoded, *_INLINE_PICTURE.findall(text)):
        with suppress(ValueError, TypeError):
            pictures.append(b64decode("".join(data)))
    return Prose(
        f"cell {number}", _INLINE_PICTURE.sub("picture", text).replace("\r\n", "\n"), tuple(pictures)
    )


def writing_for(question: str, program: Program) -> Writing:
    pieces = [] if question in program.written else _pieces(program)
    given = {*map(_without_points, program.lesson.texts), *map(str.strip, program.lesson.cells)}
    marker, check = MARKER.format(question), re.compile(rf"""grader\.check\(["']{question}["']""")
    starts = [at for at, piece in enumerate(pieces) if marker in piece.text]
    checks = [at for at, piece in enumerate(pieces) if piece.is_code and check.search(piece.text)]
    borders = [
        at
        for at, piece in enumerate(pieces)
        if (_ANY_CHECK if piece.is_code else _ANY_MARKER).search(piece.text)
    ]
    if starts:
        spans = [
            range(start, next((at for at in borders if at > start), len(pieces) - 1) + 1) for start in starts
        ]
    else:  # The prompt was deleted. Without the check too, any text of the student's own may be the answer.
        spans = [range(max((at + 1 for at in borders if at < stop), default=0), stop) for stop in checks]
    prose = [piece for piece in pieces if not piece.is_code]
    found = [pieces[at] for span in spans for at in span] if spans else prose
    own = [
        piece._replace(text=_own_text(piece, marker, given))
        for piece in program.written.get(question, found)
        if _belongs(piece, marker, given)
    ]
    texts = (f"```python\n{piece.text}\n```" if piece.is_code else piece.text for piece in own if piece.text)
    text = "\n\n".join(texts)[:MAX_CHARACTERS]
    pictures = (*(picture for piece in own for picture in piece.pictures), *_linked_pictures(text, program))
    return Writing(text, pictures, tuple(piece.place for piece in own if piece.is_code))


def pieces_of(program: Program) -> list[Piece]:
    code = [Piece(cell.place, cell.source, True) for cell in program.cells]
    if not all(piece.place.startswith("cell ") for piece in code):
        return code
    prose = (Piece(cell.place, cell.text, False, cell.pictures) for cell in program.prose)
    return sorted([*code, *prose], key=lambda piece: int(piece.place[5:]))


def _pieces(program: Program) -> list[Piece]:
    if not all(cell.place.startswith("cell ") for cell in program.cells):
        # A script that was exported from a notebook has its text as comments, or as strings from Colab.
        blocks = re.split(
            r"\n\s*\n(?=# In\[|\"\"\"|grader\.)", "\n".join(cell.source for cell in program.cells)
        )
        prose = (re.sub(r'(?m)^# In\[.*|^# ?|^"""|"""$', "", block) for block in blocks)
        return [
            Piece("", text, bool(_ANY_CHECK.search(text)))
            for text in prose
            if _ANY_MARKER.search(text) or _ANY_CHECK.search(text)
        ]
    return pieces_of(program)


def _linked_pictures(text: str, program: Program) -> Iterator[bytes]:
    """A link that leads nowhere still finds the only file of its name, since uploads often lose their folders."""
    paths = []
    for target in dict.fromkeys(_LINKED_PICTURE.findall(text)):
        path = posixpath.normpath(posixpath.join(program.folder, unquote(target).replace("\\", "/")))
        name = posixpath.basename(path).casefold()
        alike = [other for other in program.files if posixpath.basename(other).casefold() == name]
        if path in program.files:
            paths.append(path)
        elif len(alike) == 1 and "://" not in target:
            paths += alike
    room = _MAX_LINKED_BYTES
    for path in dict.fromkeys(paths):
        if len(data := program.files[path]) <= room:
            room -= len(data)
            yield data


def _without_points(text: str) -> str:
    """An instruction starts with its question's points, which may have changed since the handout went out."""
    return _POINTS.sub("", text.strip())


def _belongs(piece: Piece, marker: str, given: set[str]) -> bool:
    is_anothers = marker not in piece.text and _ANY_MARKER.search(piece.text)
    return not is_anothers and _without_points(piece.text) not in given


def _own_text(piece: Piece, marker: str, given: set[str]) -> str:
    """Strips the prompt and the placeholder, since a student may type into their cell and leave them there."""
    before, text = piece.text.split(marker, 1) if marker in piece.text else ("", piece.text)
    before = before.strip()
    prompts = (cell.partition(marker)[0].strip() for cell in given if marker in cell)
    if not any(before.endswith(prompt) for prompt in prompts):
        text = f"{before}\n{text}"
    for placeholder in (wording for kind in PLACEHOLDERS.values() for wording in kind.values()):
        text = text.replace(placeholder, "")
    return _ANY_CHECK.split(text)[0].strip() if piece.is_code else text.strip()

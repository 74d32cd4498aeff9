"""Recognises the cells of an imported lesson in a submission, whichever tool's handout it began as."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from fenshu_student.source.cell import Landmark, Piece
from fenshu_student.source.writing import MARKER

_CHECK = re.compile(r"""^[^#\n]*\bgrader\.check\(\s*["']([^"'\n]+)["']""", re.MULTILINE)
# Otter adds these to the text around a question.
_OTTERS_OWN = re.compile(r"<!-- END QUESTION -->|<!--\s*BEGIN QUESTION[^>]{0,2000}>|_Points:_ [\d.]+")
_MIN_LIKENESS = 0.6
_MAX_COMPARED = 40


def plain(text: str) -> str:
    return " ".join(_OTTERS_OWN.sub("", text).split())


def checked_in(piece: Piece) -> list[str]:
    return _CHECK.findall(piece.text) if piece.is_code and "grader.check" in piece.text else []


def named(landmarks: Sequence[Landmark], pieces: Sequence[Piece]) -> dict[int, int]:
    """Gives the piece for each landmark that one names: by nbgrader's id, by a check, or by our prompt."""
    # If several cells have one id, the last counts, as in nbgrader.
    tagged = {piece.tag: at for at, piece in enumerate(pieces) if piece.tag}
    checks = {name: at for at, piece in reversed([*enumerate(pieces)]) for name in checked_in(piece)}
    found: dict[int, int | None] = {}
    for number, landmark in enumerate(landmarks):
        found[number] = tagged.get(landmark.was)
        if landmark.role == "test":
            found[number] = checks.get(landmark.name, checks.get(landmark.was, found[number]))
        elif landmark.role == "written" and found[number] is None:
            prompt = MARKER.format(landmark.name)
            found[number] = next((at for at, piece in enumerate(pieces) if prompt in piece.text), None)
    return {number: at for number, at in found.items() if at is not None}


def recognised(landmarks: Sequence[Landmark], pieces: Sequence[Piece]) -> dict[int, int]:
    """Finds the named pieces, and then those whose text is untouched."""
    found = named(landmarks, pieces)
    taken = set(found.values())
    wanted = [
        (at, (_is_code(landmark), plain(landmark.text)))
        for at, landmark in enumerate(landmarks)
        if at not in found
    ]
    keys = {key for _, key in wanted if key[1]}
    every = ((at, (piece.is_code, plain(piece.text))) for at, piece in enumerate(pieces) if at not in taken)
    offered = [(at, key) for at, key in every if key in keys]
    matcher = SequenceMatcher(None, [key for _, key in wanted], [key for _, key in offered], autojunk=False)
    for first, other, size in matcher.get_matching_blocks():
        for (number, _), (at, _) in zip(wanted[first : first + size], offered[other : other + size]):
            # Many skeletons are alike, so one that was left blank could be taken for another.
            if landmarks[number].role != "answer":
                found[number] = at
    return found


def resembling(
    landmarks: Sequence[Landmark], pieces: Sequence[Piece], found: dict[int, int]
) -> dict[int, int]:
    """Finds, for each of the lesson's cells that is not `found`, an edited copy in its place."""
    known, more = dict(found), {}
    for number, landmark in enumerate(landmarks):
        if number in known or landmark.role in ("answer", "written") or not (words := _words(landmark.text)):
            continue
        for at in gap(known, number, number, len(pieces))[:_MAX_COMPARED]:
            others = _words(pieces[at].text)
            is_alike = len(words & others) >= _MIN_LIKENESS * len(words | others)
            if is_alike and pieces[at].is_code == _is_code(landmark) and at not in known.values():
                known[number] = more[number] = at
                break
    return more


def gap(found: dict[int, int], first: int, last: int, count: int) -> range:
    """Gives the pieces between the landmarks that were found on either side of these."""
    above = max((number for number in found if number < first), default=None)
    start = 0 if above is None else found[above] + 1
    below = (at for number, at in found.items() if number > last and at >= start)
    return range(start, min(below, default=count))


def _is_code(landmark: Landmark) -> bool:
    return landmark.role != "markdown"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", plain(text)))

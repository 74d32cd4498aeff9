"""A marker's comment on one line of a student's code, and where it stands once that code has changed."""

import itertools
from collections.abc import Sequence

import msgspec

from fenshu.gradebook.records import short_digest


class Anchor(msgspec.Struct, frozen=True):
    """A line of the code that is shown for an answer."""

    files: str
    """The id of the upload."""
    code: str
    """The digest of all the code that was shown."""
    position: int
    line: str
    block: str
    """The digest of the top-level statement around the line. It is empty if the code had that statement twice."""
    offset: int
    """The position of the line in that statement."""

    @classmethod
    def at(cls, files: str, code: str, position: int) -> "Anchor":
        lines = lines_of(code)
        blocks = _blocks(lines)
        start = max(start for start in blocks if start <= position)
        block = blocks[start] if [*blocks.values()].count(blocks[start]) == 1 else ""
        return cls(files, short_digest(code), position, lines[position].strip(), block, position - start)

    def position_in(self, code: str) -> int | None:
        """An equal line may mean something else elsewhere, so only an unchanged statement keeps its comment."""
        if short_digest(code) == self.code:
            return self.position
        starts = [start for start, block in _blocks(lines_of(code)).items() if block == self.block]
        return starts[0] + self.offset if len(starts) == 1 else None


class LineComment(msgspec.Struct, frozen=True):
    question: str
    anchor: Anchor
    text: str
    marker: str


def lines_of(code: str) -> list[str]:
    return [line.rstrip() for line in code.rstrip().split("\n")]


def _blocks(lines: Sequence[str]) -> dict[int, str]:
    """Gives each statement's digest by its first line. An answer's code has a blank line between statements."""
    starts = [at for at, line in enumerate(lines) if at == 0 or (line[:1].strip() and not lines[at - 1])]
    return {
        start: short_digest("\n".join(lines[start:end]).rstrip())
        for start, end in itertools.pairwise([*starts, len(lines)])
    }

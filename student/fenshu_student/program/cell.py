"""A piece of a student's code, and where it stands."""

from typing import NamedTuple


class Cell(NamedTuple):
    place: str
    """`cell 3`, or a script's name."""
    source: str
    first_line: int = 1
    """Where `source` begins within its place."""


class Prose(NamedTuple):
    """A Markdown or raw cell."""

    place: str
    text: str
    pictures: tuple[bytes, ...] = ()

"""A piece of a student's code, and where it stands."""

from typing import NamedTuple


class Cell(NamedTuple):
    place: str
    """A place is `cell 3` or the name of a script."""
    source: str
    first_line: int = 1
    """Where `source` begins within its place."""


class Prose(NamedTuple):
    """A Markdown or raw cell."""

    place: str
    text: str
    pictures: tuple[bytes, ...] = ()


class Piece(NamedTuple):
    """A cell of either kind, in the order of its notebook."""

    place: str
    text: str
    is_code: bool
    pictures: tuple[bytes, ...] = ()
    tag: str = ""
    """The id that nbgrader gave it."""
    notebook: str = ""
    """Which of the old tool's notebooks it stands in, if there were several."""


class Landmark(NamedTuple):
    """A cell of an imported lesson, by which a submission's cells are recognised."""

    role: str
    """`markdown`, `code`, `answer`, `test` or `written`."""
    text: str
    """The text in the handout. For a test, it is the code whose definitions stay in the notebook."""
    name: str = ""
    """The question that it belongs to."""
    was: str = ""
    """Its id in the old tool."""
    notebook: str = ""
    by_hand: bool = False
    """For a test: whether a person marks its exercise instead."""

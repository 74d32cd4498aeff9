"""All that the code beside an answer is told of a question. It holds no expected value."""

from typing import NamedTuple


class Task(NamedTuple):
    name: str
    subject: str
    """A key of `kernel.subjects.SUBJECTS`."""
    max_numbers: int
    """A larger result is not sent."""
    forbidden: tuple[str, ...] = ()
    must_call: tuple[str, ...] = ()
    in_place: tuple[int, ...] = ()
    """The positions of the arguments that are judged after the call, in place of what it returns."""
    draws: int = 0
    """How often a random answer is called for each case."""
    is_ordered: bool = True
    is_strict: bool = False
    """For the reference: a value that would lose meaning on the way is not sent."""
    wants_picture: bool = False
    """It gives a PNG of its figure, in place of the figure's data."""
    spared: tuple[str, ...] = ()
    """The names whose code is never edited in a search for the line at fault."""

    @property
    def runs_code(self) -> bool:
        """Says whether using the answer may change anything. A variable is only read."""
        return self.subject != "variable"

"""All that the code beside an answer is told of a question. It holds no expected value."""

from typing import NamedTuple


class Task(NamedTuple):
    name: str
    subject: str
    """A key of `running.subjects.SUBJECTS`."""
    most_numbers: int
    """A larger result is not sent."""
    forbidden: tuple[str, ...] = ()

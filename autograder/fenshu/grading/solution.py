"""What grading may run of the author's solution, always in a worker that holds none of the student's code."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class Solution(NamedTuple):
    functions: Callable[[], Iterable[str]] = tuple
    """Gives the statements of the functions and classes that may stand in for a student's."""
    steps: Sequence[tuple[str, str]] = ()
    """The solution notebook's code, each after the question that it answers, if any."""

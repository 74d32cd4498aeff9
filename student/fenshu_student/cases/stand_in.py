"""How the reference takes the place of a student's function or class, once that has failed."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

MethodKind = Literal["method", "static", "property"]


class StandIn(NamedTuple):
    arity: int = 0
    """The number of a function's parameters."""
    methods: Mapping[str, MethodKind] = {}
    """A class's public methods."""
    imitates: bool = False
    """Whether it takes and gives values as the student's own version does, and not as the reference does."""
    example: tuple[Any, ...] | None = None
    """The arguments of a public case, on which the student's own function shows how it does that."""

    def answers(self, method: str) -> bool:
        """A call of the function itself names no method."""
        return method in self.methods if method else bool(self.arity)


class Caller(NamedTuple):
    """One relay, as the reference knows it. What one caller leaves there is out of every other's reach."""

    number: int
    questions: tuple[str, ...]
    """These are the ones that the reference answers for it."""

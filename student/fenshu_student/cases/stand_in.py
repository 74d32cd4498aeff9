"""How the reference takes the place of a student's function or class, once that has failed."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

MethodKind = Literal["method", "static", "property"]


class StandIn(NamedTuple):
    arity: int = 0
    """The number of a function's parameters."""
    methods: Mapping[str, MethodKind] = {}
    """A class's public methods."""
    example: tuple[Any, ...] | None = None
    """With the arguments of a public case, it takes and gives containers as the student's own function does."""

    def answers(self, method: str) -> bool:
        """A call of the function itself names no method."""
        return method in self.methods if method else bool(self.arity)


class Caller(NamedTuple):
    """One relay, as the reference knows it. What one caller leaves there is out of every other's reach."""

    number: int
    questions: tuple[str, ...]
    """These are the ones that the reference answers for it."""

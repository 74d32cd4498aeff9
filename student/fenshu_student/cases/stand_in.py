"""How the reference takes the place of a student's function or class, once that has failed."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

MethodKind = Literal["method", "static", "property"]


class StandIn(NamedTuple):
    arity: int = 0
    """The number of a function's parameters."""
    methods: Mapping[str, MethodKind] = {}
    """A class's public methods."""

    def answers(self, method: str) -> bool:
        """A call of the function itself names no method."""
        return method in self.methods if method else bool(self.arity)


class Caller(NamedTuple):
    """One relay, as the reference knows it. What one caller leaves there is out of every other's reach."""

    number: int
    questions: tuple[str, ...]
    """These are the ones that the reference answers for it."""

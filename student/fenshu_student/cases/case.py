"""Cases, and the groups in which they earn points."""

from typing import Any, NamedTuple

from fenshu_student.language import Text

PUBLIC = "public"


class Fact(NamedTuple):
    """What a case shows. `says` may hold `{got}`; `value` is right to `decimals` places."""

    says: Text
    value: Any = None
    decimals: int = 0


class Case(NamedTuple):
    arguments: tuple[Any, ...]
    expected: Any
    """It never travels to a worker. Under a judge it is only a shape: zeros stand in for the numbers."""
    layout: str = "C"
    """See `values.walk.laid_out`."""
    fact: Fact | None = None


class Group(NamedTuple):
    id: str
    title: Text
    weight: float
    start: int
    stop: int

    @property
    def cases(self) -> range:
        return range(self.start, self.stop)

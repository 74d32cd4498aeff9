"""Cases, and the groups in which they earn points."""

from typing import Any, NamedTuple

from fenshu_student.language import Text
from fenshu_student.values.code import Code

PUBLIC = "public"


class Fact(NamedTuple):
    """What a case shows. `says` may hold `{got}`; `value` is right to `decimals` places."""

    says: Text
    value: Any = None
    decimals: int = 0


class EditedRun(NamedTuple):
    """How to run an answer while looking for the line at fault."""

    edits: tuple[int, ...]
    rounds: int
    """How often its loops may go round."""
    survey: str = ""
    """With `path` or `full`, it tells where the call goes, in place of the result."""
    parts: tuple[tuple[Any, ...], ...] = ()
    """The keys of a wrong part and then of the right ones. With them, it tells where the wrong one comes from."""


class Case(NamedTuple):
    arguments: tuple[Any, ...]
    expected: Any
    """It is never sent to a worker. Under a judge it is only a shape: zeros stand in for the numbers."""
    layout: str = "C"
    """See `values.walk.laid_out`."""
    fact: Fact | None = None
    use: Code | None = None
    """Takes the answer and the arguments, and gives the value to judge. By default the answer is called."""
    raises: str = ""
    """The exception that is expected in place of a value."""
    is_traced: bool = False
    """Whether the steps that the answer takes are counted."""
    is_form: bool = False
    """Whether `expected` is only the form that the value must have."""
    edited_run: EditedRun | None = None

    @property
    def is_of_gradient(self) -> bool:
        """Says whether it judges the gradient that flows back through the answer, in place of the result."""
        inner = self.use.values.values() if self.use else ()
        return any(
            type(part) is Code and part.expression.endswith("torch_uses.gradient_of") for part in inner
        )


class CaseGroup(NamedTuple):
    id: str
    title: Text
    weight: float
    start: int
    stop: int

    @property
    def cases(self) -> range:
        return range(self.start, self.stop)


def case_from(fields: tuple[Any, ...]) -> Case:
    case = Case(*fields)
    return case._replace(fact=Fact(*case.fact) if case.fact else None)

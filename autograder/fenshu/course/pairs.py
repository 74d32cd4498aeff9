"""A forward pass and its backward pass, between which the cache is the student's own business."""

from collections.abc import Sequence
from dataclasses import dataclass

from fenshu.course.arguments import Argument
from fenshu.course.declarations import require
from fenshu.course.inputs import Inputs
from fenshu.course.questions import Question


@dataclass(frozen=True, kw_only=True)
class Forward(Question):
    """A `Question` that returns `(out, cache)`. Only `out` is judged."""


@dataclass(frozen=True, kw_only=True)
class Backward(Question):
    """A `Question` that takes `(dout, cache)`.

    Its inputs are `dout`, and then those of the forward pass. The rule against changing an argument covers the
    arrays that reach it through the cache. In the second run it gets the reference's cache only if the student's
    forward pass is blank or does not compile.
    """

    of: Forward
    """The variable of its `Forward`."""
    dout: Argument | None = None
    """A description of `dout`. Or give `inputs`, a generator of `dout` and the forward pass's arguments."""
    gradients: Sequence[str] = ()
    """The names of what it returns, in order. Each earns an equal share."""

    def __post_init__(self) -> None:
        require(isinstance(self.of, Forward), "`of` must be the variable of a Forward(...), without quotes.")
        require(not isinstance(self.gradients, str), 'write `gradients` as a list: gradients=["dx", "dw"].')
        if self.inputs is None:
            given = self.of.inputs
            require(
                self.dout and isinstance(given, Inputs),
                "give `dout=Array(...)`. If a generator draws the forward pass's inputs, give `inputs=` instead: "
                "a generator of `dout` and then those.",
            )
            assert self.dout and isinstance(given, Inputs)
            object.__setattr__(self, "inputs", Inputs({"dout": self.dout, **given.arguments}, given.sizes))
            if (valid := self.of.valid) and not self.valid:
                object.__setattr__(self, "valid", lambda dout, *arguments: valid(*arguments))
        if len(self.gradients) > 1 and not self.parts:
            object.__setattr__(self, "parts", dict.fromkeys(self.gradients, 1))
        super().__post_init__()

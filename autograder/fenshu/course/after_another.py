"""A `use` that tries a class after another object of it was used. It ships as source, and students see it."""

from collections.abc import Callable, Sequence
from typing import Any


def after_another_object(use: Any, earlier: Sequence[Any]) -> Callable[..., Any]:
    def after_another(answer: Any, *inputs: Any) -> Any:
        use(answer, *earlier)
        return use(answer, *inputs)

    return after_another

"""The one `use` that fenshu writes for an author. It travels as source, as theirs do, and students see it."""

from collections.abc import Callable, Sequence
from typing import Any


def after_another_object(use: Any, earlier: Sequence[Any]) -> Callable[..., Any]:
    def after_another(answer: Any, *inputs: Any) -> Any:
        use(answer, *earlier)
        return use(answer, *inputs)

    return after_another

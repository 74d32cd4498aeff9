"""Answers a submission's calls, in the reference's own worker."""

from collections.abc import Collection
from inspect import getattr_static
from typing import Any

from fenshu_student.kernel.exchange import Exchange
from fenshu_student.replay import protocol


class ReferenceEnd(Exchange):
    def __init__(
        self, namespace: dict[str, Any], end: protocol.WorkerEnd, questions: Collection[str]
    ) -> None:
        """It serves one caller, for whom it answers these questions."""
        super().__init__(end)
        self._namespace, self._questions = namespace, questions

    def function_named(self, name: str, arguments: int) -> Any:
        """The trusted side has checked the name."""
        question, _, method = name.partition(".")
        answer = self._namespace[question]
        if method and isinstance(found := getattr_static(answer, method), property):
            return found.fget if arguments == 1 else found.fset
        return getattr(answer, method) if method else answer

    def class_name(self, value: Any) -> str:
        is_ours = type(value).__module__ == "__main__" and hasattr(value, "__dict__")
        return type(value).__name__ if is_ours else ""

    def class_named(self, name: str) -> type:
        # An object of a later class would give away that question's answers.
        if name not in self._questions or not isinstance(found := self._namespace[name], type):
            raise TypeError(f"the grader cannot stand in for `{name}`")
        return found

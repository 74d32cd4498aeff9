"""Draws a question's cases."""

import inspect
from collections.abc import Callable, Iterator
from hashlib import sha256
from typing import Any

import numpy as np

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import blaming
from fenshu.course.questions import Group
from fenshu.release.cases.answers import Answers
from fenshu_student.cases.case import Case
from fenshu_student.values.walk import as_arrays, laid_out

_ATTEMPTS_PER_CASE = 60
_LAYOUTS = ("strided", "F", "F C", "strided F")


class CaseSource:
    """Draws the cases of one question, never the same one twice."""

    def __init__(self, assignment: Assignment, answers: Answers) -> None:
        self.name, self.question, self.answers = answers.name, answers.question, answers
        self._signature = assignment.signature(self.name)
        self._seed = "/".join(filter(None, [assignment.id, self.name, str(assignment.settings.seed)]))

    def draw(
        self, purpose: str, group: Group, sizes: list[int], attempts: int = _ATTEMPTS_PER_CASE
    ) -> Iterator[Case]:
        """Draws one case for each size, as far as the generator has new ones. Each purpose has its own seed."""
        rng = self.rng_for(purpose)
        for number, size in enumerate(sizes):
            layout = _LAYOUTS[number % len(_LAYOUTS)] if group.non_contiguous else "C"
            for attempt in range(attempts):
                # Small sizes run out of new cases, so the size creeps up.
                case = self.unsolved(group, rng, min(size + attempt // 10, max(size, group.sizes[1])), layout)
                if self.answers.is_new(case) and self.belongs(case.arguments, group):
                    case = self.answers.solved(case)
                    if not self.answers.depends_on_rounding(case):
                        yield case
                        break

    def rng_for(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(list(sha256(f"{self._seed}/{purpose}".encode()).digest()))

    def unsolved(self, group: Group, rng: np.random.Generator, size: int, layout: str = "C") -> Case:
        assert group.generate
        with blaming(self.question.place, f"the generator of `{self.name}`", "Correct the generator."):
            drawn = group.generate(rng, size) if _required(group.generate) > 1 else group.generate(rng)
            arguments = drawn if isinstance(drawn, tuple) else (drawn,)
            return self.answers.case_of(arguments, self.question.place, group.use, layout)

    def belongs(self, arguments: tuple[Any, ...], group: Group) -> bool:
        """Says whether a case lies within the contract, and in no other group's corner."""
        groups = self.question.groups.values()
        corners = [other.where for other in groups if isinstance(other, Group) and other.where]
        has_other_arguments = group.use and group.generate is not self.question.inputs
        if (
            self.question.valid
            and not has_other_arguments
            and not self._holds(self.question.valid, "valid", arguments)
        ):
            return False
        if group.where:
            return self._holds(group.where, "where", arguments)
        return bool(group.use) or not any(self._holds(corner, "where", arguments) for corner in corners)

    def _holds(self, condition: Callable[..., bool], keyword: str, arguments: tuple[Any, ...]) -> bool:
        with blaming(
            self.question.place, f"`{keyword}` of `{self.name}`", "It takes the function's arguments."
        ):
            # A case may leave out an argument that has a default, and the condition may still ask for it.
            left_out = self._signature[len(arguments) : _required(condition)]
            return bool(
                condition(*laid_out(as_arrays(arguments)), *(parameter.default for parameter in left_out))
            )


def _required(function: Callable[..., Any]) -> int:
    return sum(
        parameter.default is parameter.empty for parameter in inspect.signature(function).parameters.values()
    )


def size_schedule(group: Group, count: int) -> list[int]:
    """Gives mostly small sizes, so that a failure has a readable example, but reaches the group's greatest size."""
    low, high = group.sizes
    return [round(low + (high - low) * share**2) for share in np.linspace(1, 0, count)[::-1]]

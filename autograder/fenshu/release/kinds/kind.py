"""What every kind of question must be able to do at release. A new kind is a subclass, listed in `lookup.py`."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from fenshu.course.assignment import Assignment
from fenshu.course.lesson import LessonCell
from fenshu.release.verify.proof import Proof
from fenshu.release.verify.trials import Trials
from fenshu_student.cases.case import PUBLIC
from fenshu_student.cases.checks import Checks

Declared = TypeVar("Declared")
Stored = TypeVar("Stored", bound=Checks)


class Kind(ABC, Generic[Declared, Stored]):
    """Builds, proves and presents one question. The defaults suit an answer that is a variable."""

    def __init__(self, assignment: Assignment, name: str, question: Declared) -> None:
        self.assignment, self.name, self.question = assignment, name, question

    @abstractmethod
    def build(self, trials: Trials) -> Stored:
        """Makes its checks."""

    @abstractmethod
    def instruction(self, checks: Stored, language: str) -> str:
        """Says in the handout how to answer, and states every rule that the grader enforces."""

    def prove(self, checks: Stored, trials: Trials) -> Proof:
        """Tries the checks that `build` gave on the author's right and wrong answers."""
        return Proof(checks.id, checks.points)

    @property
    def has_a_cell(self) -> bool:
        """Says whether the notebook has a cell of its own for the answer."""
        return True

    def blank_cell(self, language: str) -> LessonCell:
        return LessonCell("code", f"{self.name} = None")

    def solved_cell(self, language: str) -> LessonCell:
        return LessonCell(
            "code", "\n".join(statement.text.source for statement in self.assignment.solution[self.name])
        )

    def answer_for_staff(self, checks: Stored) -> str:
        """Gives the right answer, if it is short enough for the class report."""
        return ""

    def is_given_away(self, checks: Stored, shipped: Stored, notebook: str) -> bool:
        """Says whether a handout shows the answer, in the checks that it ships or in its notebook's text."""
        return False

    def otter_points(self, checks: Stored) -> dict[str, float]:
        """Gives each group's points, which must add up exactly."""
        return {PUBLIC: 0, "answer": checks.points}


def points_by_weight(checks: Checks) -> dict[str, float]:
    """Shares out the points in multiples of 1/1024, with the rest on the last group, so Otter's sums are exact."""
    shares = {group.id: round(checks.points * group.weight * 1024) / 1024 for group in checks.groups[:-1]}
    return shares | {checks.groups[-1].id: checks.points - sum(shares.values())}

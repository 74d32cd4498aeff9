"""A function that draws. It is judged by what its figure shows."""

from dataclasses import dataclass

from fenshu_student.cases.task import Task
from fenshu_student.questions.function import FunctionChecks


@dataclass(frozen=True, kw_only=True)
class FigureChecks(FunctionChecks):
    KIND = "figure"
    is_slow = True

    @property
    def picture_task(self) -> Task:
        return self.task._replace(wants_picture=True, max_numbers=1 << 20)

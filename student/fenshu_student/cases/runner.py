"""What an attempt needs of the place where an answer runs: the notebook's kernel, or a worker."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from fenshu_student.cases.case import Case
from fenshu_student.cases.checks import Causes, Checks
from fenshu_student.cases.observation import Observation
from fenshu_student.cases.task import Task


class Run(NamedTuple):
    observations: list[Observation]
    """One for each case, in order. They end early after one that was stopped."""
    seconds: float


class Runner(Protocol):
    @property
    def causes(self) -> Causes: ...

    def has_answer(self, checks: Checks) -> bool: ...

    def uses_matplotlib(self, checks: Checks) -> bool:
        """Says whether the answer seems to use matplotlib."""

    def run(self, checks: Checks, cases: range, seconds: float, limit: float) -> Run:
        """The cases get `seconds`, which is what remains of the `limit` that feedback names."""

    def run_task(self, task: Task, cases: Sequence[Case], seconds: float) -> Run:
        """Runs cases that are not graded, as for a picture. The values may be as large as the task allows."""

    def names_reached(self, checks: Checks) -> set[str]:
        """Lists the global names that the answer may use."""

    def close(self) -> None:
        """Drops what the cases have left behind, where that can be done. The runner can still be used."""

"""Runs the solution notebook one question at a time, in a worker that holds none of the student's code."""

from collections.abc import Sequence
from typing import Any

from fenshu_student.cases.checks import Awaited
from fenshu_student.cases.observation import Observation, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.replay import protocol, wire
from fenshu_student.replay.observer import Observer
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.workers import Workers
from fenshu_student.values import codec


class SolutionRun:
    def __init__(self, workers: Workers, steps: Sequence[tuple[str, str]], deadline: Deadline) -> None:
        self._workers, self._left, self._deadline = workers, list(steps), deadline
        self._worker = workers.start_apart()

    def finish(self, question: str) -> bool:
        """Runs on to the end of a question's cell, and says whether that cell went without an error."""
        went_well = True
        while any(name == question for name, _ in self._left):
            name, source = self._left.pop(0)
            self._allow()
            if not wire.run_reference(self._worker, source) and name == question:
                went_well = False
        return went_well

    def assign(self, name: str, value: Any) -> None:
        self._allow()
        self._worker.request("assign")
        self._worker.send(protocol.DATA, codec.dumps({name: value}))

    def observe(self, task: Task, case: bytes) -> Observation:
        self._allow()
        observer, in_use = Observer(self._workers.limits.memory_mb), self._workers.bytes_in_use(self._worker)
        (seen,) = observer.observe(self._worker, task, case, [Awaited(task.max_numbers)], in_use)
        return seen

    def pickled(self, name: str, max_bytes: int) -> bytes:
        self._allow()
        return wire.pickled(self._worker, name, max_bytes)

    def close(self) -> None:
        self._workers.end(self._worker)

    def _allow(self) -> None:
        self._worker.allow(Stopped("timeout", self._workers.limits.cell_seconds), self._deadline)

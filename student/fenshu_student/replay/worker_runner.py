"""Runs one answer in a worker, as the notebook stood at one position."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from fenshu_student.cases.case import Case
from fenshu_student.cases.checks import Awaited, Causes, Checks
from fenshu_student.cases.observation import Observation, Stopped
from fenshu_student.cases.packing import pack_cases
from fenshu_student.cases.runner import Run
from fenshu_student.cases.task import Task
from fenshu_student.replay.observer import Observer
from fenshu_student.replay.playback import QUERY_LIMIT, Playback
from fenshu_student.replay.process import Lost, Worker
from fenshu_student.source.imports_over import compared_with


class WorkerRunner:
    """The cases run in a copy of the shell, so that they cannot spoil other answers. A lost copy is made again."""

    def __init__(self, playback: Playback, position: int) -> None:
        self.playback, self.position = playback, position
        self._workers = playback.workers
        self._copy: Worker | None = None
        self._needs_threads = False
        self._copies_made = 0
        self._observer = Observer(self._workers.limits.memory_mb)

    @property
    def causes(self) -> Causes:
        return self.playback.causes

    @property
    def has_first_copy(self) -> bool:
        """Says whether all the cases so far have run in one copy, which still holds what they left."""
        return self._copies_made == 1 and self._copy in self._workers.alive

    def has_answer(self, checks: Checks) -> bool:
        plan = self.playback.plan
        is_at_check = self.position == plan.checked_at.get(checks.id)
        libraries = compared_with(plan.program.statements, checks.id, is_at_check)
        with suppress(Lost):
            return bool(self.playback.ask(self._worker(), bool, "has_answer", checks.task, libraries))
        return True  # Running it will say what went wrong.

    def names_reached(self, checks: Checks) -> set[str]:
        with suppress(Lost):
            names = self.playback.ask(self._worker(), list, "names_reached", checks.id)
            return {name for name in names if type(name) is str}
        return set()

    def uses_matplotlib(self, checks: Checks) -> bool:
        return self.playback.plan.program.plots_in(checks.id)

    def run(self, checks: Checks, cases: range, seconds: float, limit: float) -> Run:
        awaited = checks.awaited[cases.start : cases.stop]
        return self._run(checks.task, checks.packed(cases), awaited, seconds, limit)

    def run_task(self, task: Task, cases: Sequence[Case], seconds: float) -> Run:
        return self._run(task, pack_cases(cases), [Awaited(task.max_numbers)] * len(cases), seconds, seconds)

    def close(self) -> None:
        if self._copy:
            self._workers.end(self._copy)

    def _run(self, task: Task, cases: bytes, awaited: list[Awaited], seconds: float, limit: float) -> Run:
        seen: list[Observation] = []
        worker = None
        try:
            with self._running(task) as worker:
                worker.allow(Stopped("timeout", limit), self.playback.deadline, seconds)
                seen += self._observer.observe(
                    worker, task, cases, awaited, self._workers.bytes_in_use(worker)
                )
        except Lost as lost:
            if lost.was_asleep and self.position in self.playback.with_threads and not self._needs_threads:
                # It may be waiting for a pool that a cell started, whose threads only the shell itself has.
                self._needs_threads = True
                return self._run(task, cases, awaited, seconds, limit)
            seen[len(awaited) - 1 :] = [lost.stop]
        return Run(seen, worker.spent if worker else seconds)

    @contextmanager
    def _running(self, task: Task) -> Iterator[Worker]:
        """Gives the copy, or the shell itself where a value is only read or no copy can serve."""
        if self.playback.deadline.has_passed:
            raise Lost(self.playback.deadline.stop)
        if task.runs_code and not self._needs_threads and self._copy not in self._workers.alive:
            self._copy = self._workers.copy_for_cases(self.playback.shell_at(self.position))
            self._copies_made += 1
        worker = self._worker()
        with self._workers.running(worker):
            worker.allow(QUERY_LIMIT, self.playback.deadline)
            yield worker
        if self._needs_threads:
            self.playback.discard_shell()

    def _worker(self) -> Worker:
        if self._copy and self._copy in self._workers.alive:
            return self._copy
        return self.playback.shell_at(self.position)

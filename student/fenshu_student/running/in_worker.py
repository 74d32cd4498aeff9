"""Runs one answer in a worker of its own, as the notebook stood at one position."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from fenshu_student.cases.case import Case
from fenshu_student.cases.checks import Causes, Checks, pack_arguments
from fenshu_student.cases.observation import Observation, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.running import wire
from fenshu_student.running.observer import Observer
from fenshu_student.running.playback import Playback
from fenshu_student.running.process import Lost, Worker
from fenshu_student.running.relay import Relay
from fenshu_student.running.runner import Run
from fenshu_student.running.subjects import SUBJECTS

_LOOKING = Stopped("timeout", 5)


class InWorker:
    """The worker stays from one run to the next, and is made again if it was lost."""

    def __init__(
        self, playback: Playback, position: int, relay: Relay | None = None, shared: Worker | None = None
    ) -> None:
        """With a `relay`, the reference answers the calls to some of the student's other functions.

        `shared` is a copy in which the answer stands just as it does at the position. It serves while it lasts.
        """
        self.playback, self.position, self.relay = playback, position, relay
        self._workers = playback.workers
        self._copy = self._shared = shared
        self._needs_threads = False
        self._observer = Observer(self._workers.limits.memory_mb, relay)

    @property
    def causes(self) -> Causes:
        return self.playback.causes

    def has_answer(self, checks: Checks) -> bool:
        with suppress(Lost), self._looking() as shell:
            return bool(wire.ask(shell, bool, "has_answer", *checks.task))
        return True  # Running it will say what went wrong.

    def digest(self, checks: Checks) -> str:
        """A self-contained answer has one digest wherever it stands alike. Any other has an empty one."""
        if self._workers.CAN_COPY and checks.may_share_a_worker:
            with suppress(Lost), self._looking() as shell:
                return str(wire.ask(shell, str, "digest", checks.id))
        return ""

    def names_reached(self, checks: Checks) -> set[str]:
        with suppress(Lost), self._looking() as shell:
            return {name for name in wire.ask(shell, list, "names_reached", checks.id) if type(name) is str}
        return set()

    def draws(self, checks: Checks) -> bool:
        return self.playback.plan.draws(checks.id)

    def run(self, checks: Checks, cases: range, seconds: float, limit: float) -> Run:
        sizes = checks.expected_sizes[cases.start : cases.stop]
        return self._run(checks.task, checks.packed(cases), sizes, seconds, limit)

    def run_task(self, task: Task, cases: Sequence[Case], seconds: float) -> Run:
        return self._run(task, pack_arguments(cases), [task.most_numbers] * len(cases), seconds, seconds)

    def _run(
        self, task: Task, arguments: bytes, expected_sizes: list[int], seconds: float, limit: float
    ) -> Run:
        seen: list[Observation] = []
        worker = None
        try:
            with self._answering(task) as worker:
                worker.allow(Stopped("timeout", limit), self.playback.deadline, seconds)
                seen += self._observer.observe(worker, task, arguments, expected_sizes)
        except Lost as lost:
            if lost.was_asleep and self.position in self.playback.with_threads and not self._needs_threads:
                # It may be waiting for a pool that a cell started, whose threads only the shell itself has.
                self._needs_threads, self._copy = True, None
                return self._run(task, arguments, expected_sizes, seconds, limit)
            seen[len(expected_sizes) - 1 :] = [lost.stop]
        return Run(seen, max(0.0, seconds - (worker.allowance - worker.spent)) if worker else seconds)

    def close(self) -> None:
        if self._copy and self._copy is not self._shared:
            self._workers.end(self._copy)

    @contextmanager
    def _looking(self) -> Iterator[Worker]:
        """A worker to put a question to, which runs none of the answer."""
        is_kept = self._copy is not None and self._copy in self._workers.alive
        worker = self._copy if self._copy and is_kept else self.playback.shell_at(self.position)
        with self._workers.running(worker):
            worker.allow(_LOOKING, self.playback.deadline)
            yield worker

    @contextmanager
    def _answering(self, task: Task) -> Iterator[Worker]:
        if self.playback.deadline.has_passed:
            raise Lost(self.playback.deadline.stop)
        if self._copy is not None and self._copy in self._workers.alive:
            with self._workers.running(self._copy):
                yield self._copy
            return
        shell = self.playback.shell_at(self.position)
        if SUBJECTS[task.subject].runs_code and not self._needs_threads:
            self._copy = self._workers.copy_for_cases(shell)
        worker = self._copy or self.playback.shell_at(self.position)
        with self._workers.running(worker):
            worker.allow(_LOOKING, self.playback.deadline)
            if self.relay and self.relay is not self.playback.relay:
                worker.request("replace", dict(self.relay.arities))
            yield worker
        if worker is not self._copy and (self.relay or self._needs_threads):
            self.playback.discard_shell()

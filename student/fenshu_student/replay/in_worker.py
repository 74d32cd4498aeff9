"""Runs one answer in a worker, as the notebook stood at one position."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy

from fenshu_student.cases.case import Case
from fenshu_student.cases.checks import Awaited, Causes, Checks
from fenshu_student.cases.observation import Observation, Stopped
from fenshu_student.cases.packing import pack_cases
from fenshu_student.cases.runner import Run
from fenshu_student.cases.task import Task
from fenshu_student.kernel.subjects import SUBJECTS
from fenshu_student.replay.observer import Observer
from fenshu_student.replay.playback import LOOKING, Playback
from fenshu_student.replay.process import Lost, Worker
from fenshu_student.replay.relay import Relay
from fenshu_student.replay.shell_finder import ShellFinder
from fenshu_student.source.imports_over import ImportsOver


class InWorker:
    """An answer gets a copy of the shell, which stays from one run to the next and is made again if lost.

    A self-contained answer leaves no trace, so the shell itself serves it.
    """

    def __init__(self, playback: Playback, position: int, relay: Relay | None = None) -> None:
        """With a `relay`, the reference answers the calls to some of the student's other functions."""
        self.playback, self.position, self.relay = playback, position, relay
        self._workers = playback.workers
        self._copy: Worker | None = None
        self._leaves_no_trace = self._needs_threads = False
        self._finder, self._served_at = ShellFinder(playback, position), position
        self._observer = Observer(self._workers.limits.memory_mb, relay)

    def apart(self, relay: Relay | None) -> "InWorker":
        """Gives the same answer in a copy of its own."""
        other = InWorker(self.playback, self.position, relay)
        other._finder = copy(self._finder)
        return other

    @property
    def causes(self) -> Causes:
        return self.playback.causes

    def use_shell_if_self_contained(self, checks: Checks) -> str:
        """Gives the digest of such an answer, and an empty one for any other."""
        if self._workers.CAN_COPY and checks.runs_only_the_answer:
            self._finder.take_digest(checks.task)
            self._leaves_no_trace = bool(self._finder.digest)
        return self._finder.digest

    def has_answer(self, checks: Checks) -> bool:
        ask, plan = self.playback.ask, self.playback.plan
        imports = ImportsOver(plan.program.statements, checks.id)
        unwanted = imports.unwanted(self.position == plan.checked_at.get(checks.id))
        with suppress(Lost):
            if unwanted and ask(self._at_hand(), bool, "is_from_a_library", checks.id, unwanted):
                return False
            return bool(self._finder.digest or ask(self._at_hand(), bool, "has_answer", checks.task))
        return True  # Running it will say what went wrong.

    def names_reached(self, checks: Checks) -> set[str]:
        with suppress(Lost):
            names = self.playback.ask(self._at_hand(), list, "names_reached", checks.id)
            return {name for name in names if type(name) is str}
        return set()

    def uses_matplotlib(self, checks: Checks) -> bool:
        return self.playback.plan.uses_matplotlib(checks.id)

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
            with self._answering(task) as worker:
                worker.allow(Stopped("timeout", limit), self.playback.deadline, seconds)
                seen += self._observer.observe(
                    worker, task, cases, awaited, self._workers.bytes_in_use(worker)
                )
        except Lost as lost:
            if self._gave_up_the_shortcut(lost.stop):
                return self._run(task, cases, awaited, seconds, limit)
            if lost.was_asleep and self.position in self.playback.with_threads and not self._needs_threads:
                # It may be waiting for a pool that a cell started, whose threads only the shell itself has.
                self._needs_threads, self._copy = True, None
                return self._run(task, cases, awaited, seconds, limit)
            seen[len(awaited) - 1 :] = [lost.stop]
        return Run(seen, max(0.0, seconds - (worker.allowance - worker.spent)) if worker else seconds)

    def _gave_up_the_shortcut(self, stop: Stopped) -> bool:
        """After a stop the answer gets copies, made at its own position. Says whether that may end otherwise."""
        may_differ = self._served_at != self.position or (self._leaves_no_trace and not stop.is_timeout)
        self._finder.forget_digest()
        self._leaves_no_trace, self._served_at = False, self.position
        return may_differ

    @contextmanager
    def _answering(self, task: Task) -> Iterator[Worker]:
        if self.playback.deadline.has_passed:
            raise Lost(self.playback.deadline.stop)
        if kept := self._living_copy:
            with self._workers.running(kept):
                yield kept
            return
        shell, self._served_at = self._finder.shell(), self.playback.position
        if SUBJECTS[task.subject].runs_code and not (self._leaves_no_trace or self._needs_threads):
            self._copy = self._workers.copy_for_cases(shell)
        worker = self._copy or self._finder.shell()
        with self._workers.running(worker):
            worker.allow(LOOKING, self.playback.deadline)
            if self.relay and self.relay is not self.playback.relay:
                worker.request("replace", dict(self.relay.stand_ins))
            yield worker
        if worker is not self._copy and (self.relay or self._needs_threads):
            self.playback.discard_shell()

    def _at_hand(self) -> Worker:
        return self._living_copy or self._finder.shell()

    @property
    def _living_copy(self) -> Worker | None:
        return self._copy if self._copy in self._workers.alive else None

"""Plays a plan in a shell, and gives a worker that stands at any position of it."""

import time
from collections.abc import Iterator
from typing import Any

from fenshu_student.cases.observation import Cause, Raised, Stopped
from fenshu_student.replay import protocol, wire
from fenshu_student.replay.process import Deadline, Lost, Worker, crashed
from fenshu_student.replay.workers import WORTH_INSPECTING_SECONDS, Workers
from fenshu_student.source.causes import causes_in
from fenshu_student.source.homes import holder_of
from fenshu_student.source.plan import Plan

# After this much work a copy of the shell is kept as a checkpoint, so that nothing slow has to run twice.
_CHECKPOINT_SECONDS = 0.2
_MAX_CHECKPOINTS = 24
QUERY_LIMIT = Stopped("timeout", 5)
"""The limit on a request that runs none of the submission."""


class Playback:
    """A step that is stopped is left out whole, so what follows never depends on how far it had got."""

    def __init__(self, workers: Workers, plan: Plan, deadline: Deadline, share_of_time: float) -> None:
        """New steps may begin during `share_of_time`. The rest is kept for the cases."""
        self.workers, self.plan, self.deadline = workers, plan, deadline
        self.troubles: dict[int, Raised | Stopped] = {}
        self.with_threads: set[int] = set()
        """The positions at which the notebook has threads of its own, which a copy would lack."""
        self._steps_deadline = deadline.early(share_of_time)
        self._checkpoints: dict[int, Worker] = {}
        self._shell: Worker | None = None
        self._position = self._furthest = 0
        self._seconds_since_checkpoint = 0.0
        self.is_quick = workers.CAN_COPY
        """Whether it takes next to no time to come back to any position that has been passed."""

    @property
    def causes(self) -> dict[str, Cause]:
        """Gives for each name the last statement that failed to define it, or the one in its cell that led to that."""
        causes: dict[str, Cause] = {}
        first_in: dict[str, Raised | Stopped] = {}
        for step, trouble in sorted(self.troubles.items()):
            text = self.plan.steps[step].text
            first = first_in.setdefault(text.place, trouble)
            statements = self.plan.program.splitter.split(text)
            follows = isinstance(trouble, Raised) and any(
                causes.keys() & statement.reads for statement in statements
            )
            causes |= causes_in(statements, first if follows else trouble)
        methods = (home.question for home in self.plan.program.lesson.homes if not home.file)
        return causes | {name: causes[holder_of(name)] for name in methods if holder_of(name) in causes}

    def trouble_beside(self, name: str) -> Raised | Stopped | None:
        """Gives the first trouble in a cell that sets the name, which may have left it with an earlier value."""
        program = self.plan.program
        places = {statement.text.place for statement in program.statements if name in statement.binds}
        for step, trouble in sorted(self.troubles.items()):
            if self.plan.steps[step].text.place in places and not program.is_script:
                return trouble
        return None

    def shell_at(self, position: int) -> Worker:
        """Gives one of the playback's own workers, which may move on when another position is asked for."""
        if self._checkpoints.get(position) in self.workers.alive:
            return self._checkpoints[position]
        while True:
            if (
                self._shell not in self.workers.alive
                or self._position > position
                or any(self._position < kept <= position for kept in self._checkpoints)
            ):
                self._restart(position)
            assert self._shell
            if self._position == position:
                return self._shell
            if self.deadline.has_passed:
                raise Lost(self.deadline.stop)
            self._advance(self._shell, position)

    def ask(self, worker: Worker, kind: type, action: str, *arguments: Any) -> Any:
        """Asks the shell, or a copy of it, about what the cells have defined."""
        with self.workers.running(worker):
            worker.allow(QUERY_LIMIT, self.deadline)
            return wire.ask(worker, kind, action, *arguments)

    def leave_out(self, place: str, stop: Stopped) -> None:
        """Skips steps that are known to be stopped, so that no time is spent on finding that out again."""
        self.troubles |= {at: stop for at, step in enumerate(self.plan.steps) if step.text.place == place}

    def discard_shell(self) -> None:
        if self._shell:
            self.workers.end(self._shell)

    def _restart(self, position: int) -> None:
        """Replaces the shell with a copy of the last checkpoint up to the position, or with a new one."""
        if self._shell in self.workers.alive and self._can_keep and self._position not in self._checkpoints:
            assert self._shell
            self._keep(self._shell)
        else:
            self.discard_shell()
        self._seconds_since_checkpoint = 0.0
        for kept in sorted((kept for kept in self._checkpoints if kept <= position), reverse=True):
            if shell := self.workers.copy(self._checkpoints[kept]):
                self._shell, self._position = shell, kept
                return
            self.workers.end(self._checkpoints.pop(kept))
        self._shell, self._position = self.workers.start(), 0

    def _advance(self, shell: Worker, position: int) -> None:
        """Runs steps until the position, a checkpoint or the loss of the shell."""
        step = self._position
        try:
            with self.workers.running(shell):
                for step in self._steps_to(position):
                    self._run(shell, step)
        except Lost as lost:
            self.troubles[step] = lost.stop
            return
        if self._needs_checkpoint:
            self._seconds_since_checkpoint = 0.0
            if copy := self.workers.copy(shell):
                self._keep(copy)

    def _keep(self, worker: Worker) -> None:
        self._checkpoints[self._position] = worker
        if len(self._checkpoints) > _MAX_CHECKPOINTS:
            self.workers.end(self._checkpoints.pop(min(self._checkpoints)))

    @property
    def _can_keep(self) -> bool:
        return self.workers.CAN_COPY and self._position not in self.with_threads

    @property
    def _needs_checkpoint(self) -> bool:
        return self._seconds_since_checkpoint > _CHECKPOINT_SECONDS and self._can_keep

    def _steps_to(self, position: int) -> Iterator[int]:
        """Yields the steps to run. The position moves past each once it has run."""
        while self._position < position and not self._needs_checkpoint:
            step = self._position
            follows_a_failure = self.plan.steps[step].continues and step - 1 in self.troubles
            if follows_a_failure:
                self.troubles[step] = self.troubles[step - 1]
            elif step >= self._furthest and self._steps_deadline.has_passed:
                self.troubles[step] = self._steps_deadline.stop
            if step in self.with_threads:
                self.with_threads.add(step + 1)
            if not (follows_a_failure or isinstance(self.troubles.get(step), Stopped)):
                yield step
            self._position += 1
            self._furthest = max(self._furthest, self._position)

    def _run(self, shell: Worker, number: int) -> None:
        limits, step, started = self.workers.limits, self.plan.steps[number], time.monotonic()
        stop = Stopped("cell_timeout", max(limits.cell_seconds, limits.seconds))
        if number < self._furthest:  # It has finished once, so bad luck must not drop it now.
            shell.allow(stop, self.deadline, 2 * stop.limit)
        else:
            shell.allow(stop, self._steps_deadline)
        shell.request(*step.request or ("run", step.text, step.number, step.ends_cell))
        kind, payload = shell.receive()
        if kind == protocol.NO_MEMORY:
            raise Lost(Stopped("out_of_memory", limits.memory_mb))
        if kind == protocol.RAISED:
            self.troubles[number] = wire.raised(payload)
            kind, payload = shell.receive()
        if kind != protocol.REPLY:
            raise crashed()
        if wire.record(payload, bool):
            self.with_threads.add(number + 1)
        else:
            self.with_threads.discard(number + 1)
        self._seconds_since_checkpoint += (took := time.monotonic() - started)
        self.is_quick &= self._seconds_since_checkpoint <= _CHECKPOINT_SECONDS
        if took > WORTH_INSPECTING_SECONDS:
            self.workers.inspect(shell)

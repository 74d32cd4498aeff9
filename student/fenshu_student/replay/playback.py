"""Plays a plan in a shell, and gives workers that stand at any position of it."""

import time
from collections.abc import Iterator
from typing import Any

from fenshu_student.cases.observation import Cause, Raised, Stopped
from fenshu_student.replay import protocol, wire
from fenshu_student.replay.process import Deadline, Lost, Worker, crashed
from fenshu_student.replay.relay import Relay
from fenshu_student.replay.workers import WORTH_INSPECTING_SECONDS, Workers
from fenshu_student.source.causes import causes_in
from fenshu_student.source.plan import Plan

# After this much work a copy of the shell is kept, so that nothing slow has to run twice.
_WORTH_KEEPING_SECONDS = 0.2
_MAX_CHECKPOINTS = 24
LOOKING = Stopped("timeout", 5)
"""This is the limit on a request that runs none of the submission."""


class Playback:
    """A step that is stopped is left out whole, so what follows never depends on how far it had got."""

    def __init__(
        self,
        workers: Workers,
        plan: Plan,
        deadline: Deadline,
        share_of_time: float,
        relay: Relay | None = None,
    ) -> None:
        """New steps may begin during `share_of_time`. The rest is kept for the questions.

        With a `relay`, the cells themselves get the reference in place of some functions.
        """
        self.relay = relay
        self.right_values: dict[int, dict[str, bytes]] = {}
        """The variables to set after a step, as the solution's worker pickled them."""
        self.workers, self.plan, self.deadline = workers, plan, deadline
        self.troubles: dict[int, Raised | Stopped] = {}
        self.with_threads: set[int] = set()
        """The positions at which the notebook has threads of its own, which a copy would lack."""
        self._closing = deadline.early(share_of_time)
        self._checkpoints: dict[int, Worker] = {}
        self._shell: Worker | None = None
        self._position = self._furthest = 0
        self._unkept_seconds = 0.0

    def branch(self, plan: Plan, share_of_time: float) -> "Playback":
        """Plays another plan, without running again the steps that the two begin with."""
        other = Playback(self.workers, plan, self.deadline, share_of_time)
        pairs = enumerate(zip(self.plan.steps[: self._furthest], plan.steps))
        other._furthest = next((i for i, (a, b) in pairs if a != b), min(self._furthest, len(plan.steps)))
        other.troubles = {step: each for step, each in self.troubles.items() if step < other._furthest}
        other.with_threads = {at for at in self.with_threads if at <= other._furthest}
        other._checkpoints = {at: each for at, each in self._checkpoints.items() if at <= other._furthest}
        return other

    @property
    def causes(self) -> dict[str, Cause]:
        """Gives for each name the last statement that failed to define it, or the one in its cell that led to that."""
        causes: dict[str, Cause] = {}
        first_in: dict[str, Raised | Stopped] = {}
        for step, trouble in sorted(self.troubles.items()):
            text = self.plan.steps[step].text
            first = first_in.setdefault(text.place, trouble)
            statements = self.plan.program.splitter.split(text)
            follows = isinstance(trouble, Raised) and any(causes.keys() & each.reads for each in statements)
            causes |= causes_in(statements, first if follows else trouble)
        return causes

    def trouble_beside(self, name: str) -> Raised | Stopped | None:
        """Gives the first trouble in a cell that sets the name, which may have left it with an earlier value."""
        steps = self.plan.steps
        places = {step.text.place for at, step in enumerate(steps) if name in self.plan.bound_by(at)}
        for at, trouble in sorted(self.troubles.items()):
            if steps[at].text.place in places:
                return trouble
        return None

    @property
    def position(self) -> int:
        """Says where the shell stands, or stood when it was lost."""
        return self._position

    def shell_at(self, position: int) -> Worker:
        """Gives the playback's own worker, which moves on when another position is asked for."""
        while True:
            if self._shell not in self.workers.alive or self._position > position:
                self._rewind(position)
            assert self._shell
            if self._position == position:
                return self._shell
            if self.deadline.has_passed:
                raise Lost(self.deadline.stop)
            self._advance(self._shell, position)

    def ask(self, worker: Worker, kind: type, action: str, *arguments: Any) -> Any:
        """Asks the shell, or a copy of it, about what the cells have defined."""
        with self.workers.running(worker):
            worker.allow(LOOKING, self.deadline)
            return wire.ask(worker, kind, action, *arguments)

    def leave_out(self, place: str, stop: Stopped) -> None:
        """Skips steps that are known to be stopped, so that no time is spent on finding that out again."""
        self.troubles |= {at: stop for at, step in enumerate(self.plan.steps) if step.text.place == place}

    def discard_shell(self) -> None:
        if self._shell:
            self.workers.end(self._shell)

    def _rewind(self, position: int) -> None:
        self.discard_shell()
        self._unkept_seconds = 0.0
        for at in sorted((at for at in self._checkpoints if at <= position), reverse=True):
            if shell := self.workers.copy(self._checkpoints[at]):
                self._shell, self._position = shell, at
                return
        self._shell, self._position = self.workers.start(), 0

    def _advance(self, shell: Worker, position: int) -> None:
        """Runs steps until the position, a checkpoint or the loss of the shell."""
        step = self._position
        try:
            with self.workers.running(shell):
                for step in self._due(position):
                    self._run(shell, step)
        except Lost as lost:
            self.troubles[step] = lost.stop
            return
        if self._is_worth_keeping and (copy := self.workers.copy(shell)):
            self._checkpoints[self._position] = copy
            if len(self._checkpoints) > _MAX_CHECKPOINTS:
                self.workers.end(self._checkpoints.pop(min(self._checkpoints)))
        if self._is_worth_keeping:
            self._unkept_seconds = 0.0

    @property
    def _is_worth_keeping(self) -> bool:
        return self._unkept_seconds > _WORTH_KEEPING_SECONDS and self._position not in self.with_threads

    def _due(self, position: int) -> Iterator[int]:
        """Yields the steps to run. The position moves past each once it has run."""
        while self._position < position and not self._is_worth_keeping:
            number, step = self._position, self.plan.steps[self._position]
            if step.continues and number - 1 in self.troubles:
                self.troubles[number] = self.troubles[number - 1]
            elif number >= self._furthest and self._closing.has_passed:
                self.troubles[number] = self._closing.stop
            if number in self.with_threads:
                self.with_threads.add(number + 1)
            is_wanted = step.retries is None or _missed_a_name(self.troubles.get(step.retries))
            is_barred = isinstance(self.troubles.get(number), Stopped) or (
                step.continues and number - 1 in self.troubles
            )
            if is_wanted and not is_barred:
                yield number
            self._position += 1
            self._furthest = max(self._furthest, self._position)

    def _run(self, shell: Worker, number: int) -> None:
        limits, started = self.workers.limits, time.monotonic()
        stop = Stopped("cell_timeout", max(limits.cell_seconds, limits.seconds))
        if number < self._furthest:  # It has finished once, so bad luck must not drop it now.
            shell.allow(stop, self.deadline, 2 * stop.limit)
        else:
            shell.allow(stop, self._closing)
        shell.request("run", self.plan.steps[number].text, self.plan.steps[number].number)
        while (frame := shell.receive())[0] == protocol.CALL and self.relay:
            self.relay.answer(shell, frame[1])
        kind, payload = frame
        if kind == protocol.NO_MEMORY:
            raise Lost(Stopped("out_of_memory", limits.memory_mb))
        if kind == protocol.RAISED:
            self.troubles[number] = wire.raised(payload)
            kind, payload = shell.receive()
        if kind != protocol.REPLY:
            raise crashed()
        (self.with_threads.add if wire.record(payload, bool) else self.with_threads.discard)(number + 1)
        if self.relay:
            bound = self.plan.bound_by(number)
            shell.request(
                "replace", {name: each for name, each in self.relay.stand_ins.items() if {name, "*"} & bound}
            )
        if number in self.right_values:
            shell.request("restore", self.right_values[number])
        self._unkept_seconds += (took := time.monotonic() - started)
        if took > WORTH_INSPECTING_SECONDS:
            self.workers.inspect(shell)


def _missed_a_name(trouble: Raised | Stopped | None) -> bool:
    return isinstance(trouble, Raised) and bool(trouble.missing)

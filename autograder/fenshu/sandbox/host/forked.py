"""Workers that are forked from a fork server and copy themselves by forking. Linux only."""

import os
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path

from fenshu.sandbox.host.fork_client import ForkClient
from fenshu.sandbox.host.memory import Footprint, exceeds
from fenshu.sandbox.host.processes import group_of, process_ids
from fenshu_student.cases.observation import Stopped
from fenshu_student.replay import protocol, wire
from fenshu_student.replay.folder import Folder
from fenshu_student.replay.limits import Limits
from fenshu_student.replay.process import TICK, Deadline, Lost, Worker, crashed
from fenshu_student.replay.workers import CannotStart, Workers

# Past either of these, workers that wait are ended. One that is needed again is made again.
_MAX_WORKERS = 100
_MEMORY_SHARE = 1.25
_FORKING = Stopped("timeout", 10)


class ForkedWorkers(Workers):
    """Only the one worker that is being watched ever runs. The rest of its group is stopped."""

    CAN_COPY = True

    def __init__(self, folder: Folder, given: Path, limits: Limits, fork_server: ForkClient) -> None:
        super().__init__(folder, given, limits)
        self._fork_server = fork_server
        self._group_of: dict[Worker, int] = {}
        self._members: dict[int, set[int]] = {}
        """For each process group, every process in it that we have asked for."""
        self._footprints: dict[Worker, Footprint] = {}
        self._copies_for_cases: dict[Worker, int] = {}
        """For each copy that runs cases, the bytes that it had in use when it was made."""
        self._running: Worker | None = None
        self._is_forking = False
        self._counted_at = time.monotonic()

    def copy(self, worker: Worker) -> Worker | None:
        ours, theirs = socket.socketpair()
        copy = Worker(worker.pid, ours, self.inspect)
        copy.allow(_FORKING, Deadline.after(600))
        try:
            with theirs, self.running(worker):
                self._is_forking = True
                worker.request("copy")
                socket.send_fds(worker.connection, [b"."], [theirs.fileno()])
                theirs.close()
                copy.pid, group = wire.reply(copy, int), self._group_of[worker]
                if copy.pid in self._members[group] or group_of(copy.pid) != group:
                    raise crashed()
                self._admit(copy, group, self._footprints[worker].forked(copy.pid))
                copy.image = self._save() or {}
        except (Lost, OSError):
            self.end(copy)
            ours.close()
            return None
        finally:
            self._is_forking = False
        return copy if copy in self.alive else None

    def copy_for_cases(self, worker: Worker) -> Worker | None:
        if copy := self.copy(worker):
            self._copies_for_cases[copy] = self._footprints[copy].bytes_in_use
            copy.request("forbid_forks")
        return copy

    def bytes_in_use(self, worker: Worker) -> int:
        footprint = self._footprints[worker]
        # A copy is not measured again, so that what an answer keeps there counts against its later cases.
        if worker not in self._copies_for_cases:
            footprint.measure()
        return self._copies_for_cases.get(worker, footprint.bytes_in_use)

    def inspect(self, worker: Worker) -> None:
        super().inspect(worker)
        if worker in self.alive:
            self._footprints[worker].measure()
            self._make_room(worker)
        if self._running and time.monotonic() - self._counted_at >= TICK:
            self._refuse_strays(self._group_of[self._running])

    def _launch(self) -> Worker:
        pid, connection = self._fork_server.fork()
        worker = Worker(pid, connection, self.inspect)
        self._members[pid] = set()
        self._admit(worker, pid, Footprint(pid))
        try:
            kind, complaint = worker.receive()
        except Lost as lost:
            raise CannotStart("a worker did not start") from lost
        if kind != protocol.REPLY:
            raise CannotStart(complaint.decode(errors="replace"))
        self._footprints[worker].measure()
        return worker

    def _admit(self, worker: Worker, group: int, footprint: Footprint) -> None:
        self.alive.add(worker)
        self._members[group].add(worker.pid)
        self._group_of[worker], self._footprints[worker] = group, footprint

    def _resume(self, worker: Worker) -> None:
        self._running = worker
        self._signal(worker, signal.SIGCONT)

    def _pause(self, worker: Worker) -> None:
        self._fork_server.pause(self._group_of[worker])

    def _kill(self, worker: Worker) -> None:
        self._signal(worker, signal.SIGKILL)
        group = self._group_of.pop(worker)
        del self._footprints[worker]
        was_running = worker is self._running
        if was_running:
            self._running = None
        if group not in self._group_of.values():
            del self._members[group]
            self._fork_server.end(group)
        elif was_running:
            self._fork_server.pause(group)

    def _signal(self, worker: Worker, number: int) -> None:
        # A copy that has ended is reaped at once, and its id may go to anyone.
        if group_of(worker.pid) == self._group_of[worker]:
            with suppress(ProcessLookupError):
                os.kill(worker.pid, number)

    def _make_room(self, inspected: Worker) -> None:
        max_bytes = _MEMORY_SHARE * (self.limits.memory_mb << 20)
        while len(self.alive) > _MAX_WORKERS or exceeds(self._footprints.values(), max_bytes):
            waiting = [worker for worker in self._footprints if worker not in (inspected, self._running)]
            if not waiting:
                return
            # A copy that ran cases is quicker to make again than a checkpoint.
            copies = [worker for worker in waiting if worker in self._copies_for_cases]
            self.end(copies[0] if copies else waiting[0])

    def _refuse_strays(self, group: int) -> None:
        """Ends the whole group if it holds a process that we did not ask for."""
        self._counted_at = time.monotonic()
        unknown = {pid for pid in process_ids() if group_of(pid) == group} - self._members[group]
        expected = 1 if self._is_forking else 0
        if len(unknown) > expected:
            for worker, its_group in list(self._group_of.items()):
                if its_group == group:
                    self.end(worker)
            raise crashed()

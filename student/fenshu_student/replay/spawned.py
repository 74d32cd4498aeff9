"""Workers that are each a new interpreter, with no sandbox. They serve rehearsals, macOS and Windows."""

import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from fenshu_student.cases.observation import Stopped
from fenshu_student.replay import interpreter, wire
from fenshu_student.replay.folder import Folder
from fenshu_student.replay.launcher import Launcher
from fenshu_student.replay.limits import Limits
from fenshu_student.replay.process import Lost, Worker
from fenshu_student.replay.workers import Workers


class SpawnedWorkers(Workers):
    def __init__(self, folder: Folder, given: Path, limits: Limits, launcher: Launcher) -> None:
        super().__init__(folder, given, limits)
        self._launcher = launcher
        self._processes: dict[Worker, subprocess.Popen[bytes]] = {}
        self._idle_bytes = 0

    def inspect(self, worker: Worker) -> None:
        super().inspect(worker)
        if self._idle_bytes and _resident_bytes(worker) > self._idle_bytes + (self.limits.memory_mb << 20):
            raise Lost(Stopped("out_of_memory", self.limits.memory_mb))

    def _launch(self) -> Worker:
        process, connection = self._launcher.take()
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        worker = Worker(process.pid, connection, self.inspect)
        self._processes[worker] = process
        self.alive.add(worker)
        # On Windows, a virtual environment's python.exe only starts the real one.
        worker.pid = wire.reply(worker, int)
        self._idle_bytes = _resident_bytes(worker)
        return worker

    def _hand_over(self, worker: Worker) -> None:
        try:
            super()._hand_over(worker)
        except PermissionError:
            # Windows cannot remove a file that another worker has left open. That worker is made again if need be.
            for other in self.alive - {worker}:
                self.end(other)
            super()._hand_over(worker)

    def _kill(self, worker: Worker) -> None:
        interpreter.end(self._processes.pop(worker))


def _resident_bytes(worker: Worker) -> int:
    import psutil

    with suppress(psutil.Error):
        return int(psutil.Process(worker.pid).memory_info().rss)
    return 0

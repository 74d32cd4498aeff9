"""Workers that are each a new interpreter, with no sandbox. They serve rehearsals, macOS and Windows."""

import json
import secrets
import socket
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import fenshu_student
from fenshu_student.cases.observation import Stopped
from fenshu_student.replay import interpreter, wire
from fenshu_student.replay.folder import Folder
from fenshu_student.replay.limits import Limits
from fenshu_student.replay.process import Lost, Worker
from fenshu_student.replay.setup import Setup
from fenshu_student.replay.workers import CannotStart, Workers


class SpawnedWorkers(Workers):
    def __init__(
        self,
        folder: Folder,
        given: Path,
        limits: Limits,
        python: str,
        setup: Setup,
        variables: Mapping[str, str],
    ) -> None:
        super().__init__(folder, given, limits)
        self._python, self._setup, self._variables = python, setup, variables
        self._processes: dict[Worker, subprocess.Popen[bytes]] = {}
        self._idle_bytes = 0

    def inspect(self, worker: Worker) -> None:
        super().inspect(worker)
        if self._idle_bytes and _resident_bytes(worker) > self._idle_bytes + (self.limits.memory_mb << 20):
            raise Lost(Stopped("out_of_memory", self.limits.memory_mb))

    def _launch(self) -> Worker:
        token = secrets.token_hex(16)
        # A pipe that nobody reads would block a worker with much to say, on Windows after 4 kB.
        with socket.create_server(("127.0.0.1", 0)) as server, tempfile.TemporaryFile() as complaints:
            arguments = json.dumps(self._setup), str(server.getsockname()[1])
            words = interpreter.command(
                self._python, [fenshu_student], "fenshu_student.kernel.start", *arguments
            )
            variables = {**self._variables, "FENSHU_TOKEN": token}
            process = interpreter.start_clean(words, self._folder.root.parent, variables, complaints)
            server.settimeout(0.5)
            try:
                while process.poll() is None:
                    with suppress(TimeoutError):
                        connection, _ = server.accept()
                        if connection.recv(len(token)) == token.encode():
                            return self._adopt(process, connection)
                        connection.close()
            except BaseException:
                interpreter.end(process)
                raise
            complaints.seek(0)
            raise CannotStart(complaints.read().decode(errors="replace").strip())

    def _adopt(self, process: "subprocess.Popen[bytes]", connection: socket.socket) -> Worker:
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

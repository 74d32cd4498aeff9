"""Workers that are each a new interpreter, with no sandbox. They serve rehearsals, macOS and Windows."""

import json
import secrets
import socket
import subprocess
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
        with socket.create_server(("127.0.0.1", 0)) as server:
            arguments = json.dumps(self._setup), str(server.getsockname()[1])
            words = interpreter.command(
                self._python, [fenshu_student], "fenshu_student.kernel.start", *arguments
            )
            variables = {**self._variables, "FENSHU_TOKEN": token}
            process = interpreter.start_clean(words, self._folder.root.parent, variables)
            server.settimeout(0.5)
            while process.poll() is None:
                with suppress(TimeoutError):
                    connection, _ = server.accept()
                    if connection.recv(len(token)) == token.encode():
                        return self._adopt(process, connection)
                    connection.close()
        raise CannotStart(interpreter.last_words(process))

    def _adopt(self, process: "subprocess.Popen[bytes]", connection: socket.socket) -> Worker:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        worker = Worker(process.pid, connection, self.inspect)
        self._processes[worker] = process
        self.alive.add(worker)
        # On Windows, a virtual environment's python.exe only starts the real one.
        worker.pid = wire.reply(worker, int)
        self._idle_bytes = _resident_bytes(worker)
        return worker

    def _kill(self, worker: Worker) -> None:
        import psutil

        process = self._processes.pop(worker)
        if process.poll() is None:
            with suppress(psutil.Error):
                psutil.Process(worker.pid).kill()
        process.kill()
        process.wait()
        assert process.stderr
        process.stderr.close()


def _resident_bytes(worker: Worker) -> int:
    import psutil

    with suppress(psutil.Error):
        return int(psutil.Process(worker.pid).memory_info().rss)
    return 0

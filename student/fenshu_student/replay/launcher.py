"""Starts the interpreters that serve as workers where nothing is forked."""

import json
import os
import secrets
import socket
import subprocess
import tempfile
from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import fenshu_student
from fenshu_student.replay import interpreter
from fenshu_student.replay.setup import Setup
from fenshu_student.replay.workers import CannotStart


class Launcher:
    def __init__(self, python: str, setup: Setup, variables: Mapping[str, str], ahead: int = 0) -> None:
        """It keeps `ahead` more interpreters starting, since a start takes longer than most of a release's runs."""
        self._python, self._setup, self._variables, self._ahead = python, setup, variables, ahead
        self._starting: deque[_Starting] = deque()

    def take(self) -> tuple["subprocess.Popen[bytes]", socket.socket]:
        """Gives an interpreter that has run nothing, and the connection to it. The caller ends it."""
        while len(self._starting) <= self._ahead:
            self._starting.append(_Starting(self._python, self._setup, self._variables))
        with closing(self._starting.popleft()) as taken:
            try:
                return taken.process, taken.connection()
            except BaseException:
                interpreter.end(taken.process)
                raise

    def close(self) -> None:
        while self._starting:
            spare = self._starting.pop()
            interpreter.end(spare.process)
            spare.close()


class _Starting:
    def __init__(self, python: str, setup: Setup, variables: Mapping[str, str]) -> None:
        self._token = secrets.token_hex(16)
        with ExitStack() as stack:
            self._server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            # A pipe that nobody reads would block a worker with much to say, on Windows after 4 kB.
            self._complaints = stack.enter_context(tempfile.TemporaryFile())
            arguments = json.dumps(setup), str(self._server.getsockname()[1]), str(os.getpid())
            words = interpreter.command(python, [fenshu_student], "fenshu_student.kernel.start", *arguments)
            variables = {**variables, "FENSHU_TOKEN": self._token}
            self.process = interpreter.start_clean(
                words, Path(setup.root).parent, variables, self._complaints
            )
            self._open = stack.pop_all()

    def close(self) -> None:
        self._open.close()

    def connection(self) -> socket.socket:
        self._server.settimeout(0.5)
        while self.process.poll() is None:
            with suppress(TimeoutError):
                connection, _ = self._server.accept()
                if connection.recv(len(self._token)) == self._token.encode():
                    return connection
                connection.close()
        self._complaints.seek(0)
        raise CannotStart(self._complaints.read().decode(errors="replace").strip())

"""Starts a fork server, and asks it to start, pause and end groups of workers."""

import json
import os
import signal
import socket
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import fenshu
import fenshu_student
from fenshu.sandbox import control
from fenshu.sandbox.config import SandboxConfig
from fenshu.sandbox.host.processes import process_ids, session_of
from fenshu_student.replay import interpreter
from fenshu_student.replay.setup import Setup
from fenshu_student.replay.workers import CannotStart


class ForkClient:
    def __init__(
        self, python: str, setup: Setup, config: SandboxConfig, variables: Mapping[str, str]
    ) -> None:
        # This kind of socket delivers a message whole or not at all.
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            arguments = json.dumps([setup, config]), str(theirs.fileno())
            words = interpreter.command(
                python, [fenshu, fenshu_student], "fenshu.sandbox.worker.fork_server", *arguments
            )
            self._server = interpreter.start_clean(
                words, Path(config.folder), variables, pass_fds=[theirs.fileno()]
            )
        self._replies_due = 0
        self._last_words = ""

    def fork(self) -> tuple[int, socket.socket]:
        """Starts a worker, which leads a process group of its own."""
        ours, theirs = socket.socketpair()
        with theirs:
            return self._ask(control.FORK, 0, [theirs.fileno()]), ours

    def pause(self, group: int) -> None:
        """Returns once the stop signal has been sent, so that it cannot arrive after a later resume."""
        self._ask(control.PAUSE, group)

    def end(self, group: int) -> None:
        """Returns once no process of the group is left."""
        self._ask(control.END, group)

    def close(self) -> None:
        """Waits for the server to end its workers and exit. If it was killed, this ends them instead."""
        self._socket.close()
        if self._server.returncode is None:
            # The server is reaped last, so that its id cannot go to another session meanwhile.
            os.waitid(os.P_PID, self._server.pid, os.WEXITED | os.WNOWAIT)
            self._kill_survivors()
            self._last_words = interpreter.last_words(self._server)

    def _ask(self, action: bytes, group: int, descriptors: Sequence[int] = ()) -> int:
        request = control.REQUEST.pack(action, group)
        try:
            if descriptors:
                socket.send_fds(self._socket, [request], descriptors)
            else:
                self._socket.send(request)
            self._replies_due += 1
            while self._replies_due:  # Ctrl-C may have left the reply to an earlier request unread.
                reply = self._socket.recv(control.REPLY.size)
                self._replies_due -= 1
        except OSError:
            reply = b""
        if len(reply) != control.REPLY.size:
            self.close()
            raise CannotStart(self._last_words or "the fork server has ended")
        (answer,) = control.REPLY.unpack(reply)
        if answer == control.REFUSED:
            raise ValueError(f"The fork server refuses to signal process group {group}.")
        return answer

    def _kill_survivors(self) -> None:
        """Kills, one by one, the processes left in the server's session, which no sandboxed worker can leave."""
        session = self._server.pid
        killed = {session}
        while survivors := {pid for pid in process_ids() if session_of(pid) == session} - killed:
            for pid in survivors:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            killed |= survivors

"""The trusted end of a nursery."""

import json
import socket
from collections.abc import Mapping
from pathlib import Path

import fenshu
import fenshu_student
from fenshu.sandbox.blueprint import Blueprint
from fenshu_student.replay import interpreter
from fenshu_student.replay.setup import Setup
from fenshu_student.replay.workers import CannotStart


class Forker:
    def __init__(self, python: str, setup: Setup, blueprint: Blueprint, variables: Mapping[str, str]) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            arguments = json.dumps([setup, blueprint]), str(theirs.fileno())
            words = interpreter.command(
                python, [fenshu, fenshu_student], "fenshu.sandbox.worker.fork_server", *arguments
            )
            self._nursery = interpreter.start_clean(
                words, Path(blueprint.folder), variables, pass_fds=[theirs.fileno()]
            )
        self._is_up = False

    def fork(self) -> tuple[int, socket.socket]:
        """Starts a worker, which leads a process group of its own."""
        if not self._is_up:
            self._reply()
            self._is_up = True
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [bytes(4)], [theirs.fileno()])
        return self._reply(), ours

    def end(self, group: int) -> None:
        """Returns once no process of the group is left."""
        self._control.sendall(group.to_bytes(4, "little"))
        self._reply()

    def close(self) -> None:
        self._control.close()
        with self._nursery:
            self._nursery.wait()

    def _reply(self) -> int:
        reply = self._control.recv(4)
        if not reply:
            raise CannotStart(interpreter.last_words(self._nursery))
        return int.from_bytes(reply, "little")

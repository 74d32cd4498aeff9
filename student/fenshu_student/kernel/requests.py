"""Serves the trusted side's requests: each public method is one. It sends values, never verdicts."""

import gc
import os
import random
import socket
import sys
import threading
from contextlib import AbstractContextManager, nullcontext
from dataclasses import astuple
from typing import Any, NoReturn

from fenshu_student.cases.observation import Observation, Raised, Returned
from fenshu_student.cases.packing import unpack_in_worker
from fenshu_student.cases.task import Task
from fenshu_student.kernel import modules
from fenshu_student.kernel.bookmarks import Bookmarks
from fenshu_student.kernel.calling import observing
from fenshu_student.kernel.editor import Editor
from fenshu_student.kernel.second_run import SecondRun
from fenshu_student.kernel.shell import Shell
from fenshu_student.replay import protocol
from fenshu_student.source.cell import Cell
from fenshu_student.source.homes import Home
from fenshu_student.source.imports_over import Origin
from fenshu_student.values.codec import dumps

# The submission's own `os.fork` only raises.
_fork = getattr(os, "fork", None)


class Bounds:
    """The limits that a worker moves at the trusted side's request. A worker without a sandbox has none."""

    def forbid_forks(self) -> None:
        pass

    def memory_above(self, bytes_in_use: int) -> AbstractContextManager[None]:
        return nullcontext()


class Requests:
    def __init__(self, shell: Shell, connection: socket.socket, bounds: Bounds) -> None:
        self._shell, self._end, self._bounds = shell, protocol.WorkerEnd(connection), bounds
        self._bookmarks = Bookmarks()
        self._second_run: SecondRun | None = None
        self._editors: dict[Task, Editor] = {}

    def serve(self) -> NoReturn:
        try:
            self._reply(os.getpid())
            while True:
                action, *arguments = unpack_in_worker(self._end.receive(protocol.REQUEST))
                self._bookmarks.go_back()
                getattr(self, action)(*arguments)
        finally:
            os._exit(1)

    def enter(self, folder: str) -> None:
        os.chdir(folder)
        self._reply(True)

    def run(self, cell: Cell, count: int, ends_cell: bool) -> None:
        error = self._shell.run_step(cell, count, ends_cell)
        if isinstance(error, MemoryError):
            self._end.send(protocol.NO_MEMORY)
        elif error is not None:
            self._send(self._shell.own_code.describe(error))
        self._end_step()

    def excuse_modules(self, names: list[str]) -> None:
        modules.excuse(names)
        self._end_step()

    def find_modules(self, paths: dict[str, str]) -> None:
        sys.meta_path.insert(0, modules.MovedModules(self._shell.work_folder, paths))
        self._end_step()

    def set_homes(self, homes: list[Home]) -> None:
        self._shell.answers.homes = {home.question: home for home in homes}
        self._end_step()

    def load_modules(self) -> None:
        self._shell.answers.load()
        self._end_step()

    def begin_second_run(self) -> None:
        self._second_run = SecondRun(self._shell)
        self._shell.run_modules_by_statement()
        self._end_step()

    def in_second_run(self, action: str, *arguments: Any) -> None:
        getattr(self._second_run, action)(*arguments)
        self._end_step()

    def copy(self) -> None:
        """Forks. The copy replies over the socket that follows this request."""
        assert _fork
        (descriptor,) = socket.recv_fds(self._end.connection, 1, 1)[1]
        draws = random.getstate()
        self._bookmarks.share_open_files()
        waiting, holding = os.pipe()
        if _fork():
            for unused in (descriptor, waiting, holding):
                os.close(unused)
            return
        # The parent is paused once the copy replies. If it still held the socket, the copy's end would go unseen.
        os.close(holding)
        os.read(waiting, 1)
        os.close(waiting)
        random.setstate(draws)  # Python has just reseeded it.
        self._end.connection.close()
        self._end.connection = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptor)
        self._reply(os.getpid())

    def forbid_forks(self) -> None:
        self._bounds.forbid_forks()

    def has_answer(self, task: Task, libraries: list[Origin]) -> None:
        """A function from one of `libraries` is no answer."""
        is_given = self._shell.answers.is_given(task)
        self._reply(is_given and not self._shell.is_from_a_library(task.name, libraries))

    def names_reached(self, name: str) -> None:
        names = self._shell.answers.names_reached(name)
        self._reply(sorted(names)[:2000])

    def observe(self, bytes_in_use: int, task: Task) -> None:
        with self._bounds.memory_above(bytes_in_use):
            cases = unpack_in_worker(self._end.receive(protocol.DATA))
            scope = self._shell.answers.scope(task.name)
            with observing(task, scope, self._shell.own_code, self._editors) as observe:
                for case in cases:
                    self._send(observe(*case), task.max_numbers, task.is_strict)
                    # Large arrays never prompt Python to look for garbage, so a cycle of them would pile up.
                    gc.collect(1)
        self._reply(True)

    def _end_step(self) -> None:
        """Replies with whether the notebook now has threads of its own. tqdm's only watches progress bars."""
        self._editors.clear()
        if self._second_run:
            self._second_run.after_step()
        self._reply(sum(type(thread).__name__ != "TMonitor" for thread in threading.enumerate()) > 1)

    def _send(self, seen: Observation, max_numbers: int = 0, is_strict: bool = False) -> None:
        if isinstance(seen, Returned):
            if seen.changed or seen.steps or seen.called:
                self._end.send(protocol.MEASURES, dumps((seen.changed, seen.steps, seen.called)))
            self._end.send(protocol.VALUE, dumps(seen.value, max_numbers, is_strict))
        elif isinstance(seen, Raised):
            self._end.send(protocol.RAISED, dumps(astuple(seen)))
        else:
            self._end.send(protocol.NO_MEMORY)

    def _reply(self, value: Any) -> None:
        self._bookmarks.note()
        self._end.send(protocol.REPLY, dumps(value))

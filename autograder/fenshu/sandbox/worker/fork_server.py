"""The clean interpreter that workers are forked from. It never sees a reference, a case or a submission."""

import gc
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

from fenshu.sandbox.blueprint import Blueprint
from fenshu.sandbox.worker.closed_folders import reach_past_closed_folders
from fenshu.sandbox.worker.wall import Wall, adopt_orphans
from fenshu_student.kernel import start
from fenshu_student.kernel.shell import Shell
from fenshu_student.replay import protocol
from fenshu_student.replay.setup import Setup


def main(plans: str, control: str) -> None:
    setup_fields, blueprint_fields = json.loads(plans)
    setup, blueprint = Setup(*setup_fields), Blueprint(*blueprint_fields)
    shell = start.prepare(setup)
    wall = Wall(blueprint, setup)
    if blueprint.user:
        reach_past_closed_folders()
        shell.own_code.add_libraries(sys.path)
    adopt_orphans()
    gc.freeze()  # A worker that looked through all this for garbage would copy every page of it.
    try:
        _fork_on_request(socket.socket(fileno=int(control)), shell, setup, wall)
    finally:
        # The trusted side may have been killed before it could.
        with suppress(RecursionError):
            shutil.rmtree(blueprint.folder, ignore_errors=True)
    os._exit(0)  # The shell's own way out is slow, and has nothing to save.


def _fork_on_request(control: socket.socket, shell: Shell, setup: Setup, wall: Wall) -> None:
    """A request with a socket starts a worker. One without ends that worker and all its copies."""
    nursery, groups = os.getpid(), set[int]()
    try:
        control.sendall(bytes(4))
        while True:
            request, descriptors, _, _ = socket.recv_fds(control, 4, 1)
            if not request:
                return
            if not descriptors:
                pid = int.from_bytes(request, "little")
                _end(pid)
                groups.remove(pid)
            elif pid := os.fork():
                os.setpgid(pid, pid)
                os.close(descriptors[0])
                groups.add(pid)
            else:
                control.close()
                _work(socket.socket(fileno=descriptors[0]), shell, setup, wall, nursery)
            control.sendall(pid.to_bytes(4, "little"))
    finally:
        for pid in groups:
            _end(pid)


def _end(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-group, 0)


def _work(connection: socket.socket, shell: Shell, setup: Setup, wall: Wall, nursery: int) -> NoReturn:
    try:
        wall.enclose(nursery)
        start.serve(shell, setup, connection, wall)
    except Exception:
        protocol.WorkerEnd(connection).send(protocol.RAISED, traceback.format_exc().encode())
    finally:
        os._exit(1)

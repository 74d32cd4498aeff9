"""The clean interpreter that workers are forked from. It never sees a reference, a case or a submission.

It is the only process that signals a worker's process group.
"""

import gc
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from fenshu.sandbox import control
from fenshu.sandbox.config import SandboxConfig
from fenshu.sandbox.worker.closed_folders import reach_past_closed_folders
from fenshu.sandbox.worker.confinement import Confinement, adopt_orphans
from fenshu_student.kernel import shipped, start
from fenshu_student.kernel.shell import Shell
from fenshu_student.replay import protocol
from fenshu_student.replay.setup import Setup


def main(settings: str, descriptor: str) -> None:
    setup_fields, config_fields = json.loads(settings)
    setup, config = Setup(*setup_fields), SandboxConfig(*config_fields)
    shell = start.prepare(setup)
    if config.shipped:
        shipped.prepare(Path(config.shipped), shell.work_folder, setup.importable)
    confinement = Confinement(config, setup)
    if config.user:
        reach_past_closed_folders()
        shell.own_code.add_libraries(sys.path)
    adopt_orphans()
    gc.freeze()  # A worker that looked through all this for garbage would copy every page of it.
    try:
        _serve(socket.socket(fileno=int(descriptor)), shell, setup, confinement)
    finally:
        # The grader may have been killed before it could remove the folder.
        with suppress(RecursionError):
            shutil.rmtree(config.folder, ignore_errors=True)
    os._exit(0)  # The shell's own way out is slow, and has nothing to save.


def may_signal(group: int, started: Collection[int]) -> bool:
    """To the kernel, group 0 means the caller's own, and group 1 means every process."""
    return group in started and group >= 2 and group != os.getpgrp()


def _serve(client: socket.socket, shell: Shell, setup: Setup, confinement: Confinement) -> None:
    """Answers requests until the client closes its socket, and then ends every worker."""
    server = os.getpid()
    # A group's leader is not reaped while the group is in this set, so its id cannot go to another process.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    started: set[int] = set()
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(client, control.REQUEST.size, 1)
            if not request:
                return
            action, group = control.REQUEST.unpack(request)
            if action == control.FORK:
                group = os.fork()
                if group == 0:
                    client.close()
                    _work(socket.socket(fileno=descriptors[0]), shell, setup, confinement, server)
                os.setpgid(group, group)
                os.close(descriptors[0])
                started.add(group)
            elif not may_signal(group, started):
                group = control.REFUSED
            elif action == control.PAUSE:
                _signal(group, signal.SIGSTOP)
            else:
                started.remove(group)
                _end(group)
            client.send(control.REPLY.pack(group))
    finally:
        for group in started:
            _end(group)


def _signal(group: int, number: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, number)


def _end(group: int) -> None:
    _signal(group, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-group, 0)


def _work(
    connection: socket.socket, shell: Shell, setup: Setup, confinement: Confinement, server: int
) -> NoReturn:
    try:
        confinement.apply(server)
        start.serve(shell, setup, connection, confinement)
    except Exception:
        protocol.WorkerEnd(connection).send(protocol.RAISED, traceback.format_exc().encode())
    finally:
        os._exit(1)

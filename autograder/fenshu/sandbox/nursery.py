"""The clean interpreter that workers come from. It never sees a reference, a case or a submission."""

import gc
import importlib
import os
import shutil
import signal
import socket
import sys
import tempfile
import traceback
from typing import Any, NoReturn

import numpy as np

from fenshu.sandbox import channel, imports
from fenshu.sandbox.inert import silence_the_console
from fenshu.sandbox.worker import Worker

# Imported here once, and not in every worker.
_COMMON = "collections copy functools heapq itertools math operator typing numpy.linalg numpy.ma numpy.typing"


def main(plan: dict[str, Any], standard_path: list[str]) -> None:
    if "port" in plan:
        _prepare(plan, standard_path)
        connection = socket.create_connection(("127.0.0.1", plan["port"]))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(plan["token"].encode())
        _work(connection, plan["scratch"])
    try:
        _fork_on_request(plan, standard_path)
    finally:
        # The judge may have been killed before it could.
        shutil.rmtree(plan["folder"], ignore_errors=True)


def _prepare(plan: dict[str, Any], standard_path: list[str]) -> imports.ListedPackages:
    listed = imports.ListedPackages(plan["packages"])
    sys.path[:] = standard_path
    sys.meta_path.insert(0, imports.inert_packages(real=plan["packages"]))
    sys.meta_path.append(listed)
    for name in [*_COMMON.split(), *plan["preload"]]:
        importlib.import_module(name)
    np.ones((64, 64)) @ np.ones((64, 64))  # BLAS takes its buffers now, outside the memory limit.
    sys.dont_write_bytecode = True
    return listed


def _fork_on_request(plan: dict[str, Any], standard_path: list[str]) -> None:
    from fenshu.sandbox.wall import Wall

    if plan["wall"] != "none":
        for name in ("pyseccomp", "landlock"):
            importlib.import_module(name)
    listed = _prepare(plan, standard_path)
    wall = Wall(plan["wall"], plan["user"], plan["memory_mb"], plan["scratch"], plan["readable"])
    scratch = imports.reach_past_closed_folders(listed, plan["scratch"]) if plan["user"] else plan["scratch"]
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = None
    gc.freeze()
    control, parent = socket.socket(fileno=plan["control"]), os.getpid()
    workers: set[int] = set()
    try:
        control.sendall(bytes(4))
        while True:
            request, descriptors, _, _ = socket.recv_fds(control, 4, 1)
            if not request:
                return
            if not descriptors:
                pid = int.from_bytes(request, "little")
                _end(pid)
                workers.remove(pid)
            elif pid := os.fork():
                os.close(descriptors[0])
                workers.add(pid)
            else:
                control.close()
                _work(socket.socket(fileno=descriptors[0]), scratch, lambda: wall.enclose(parent))
            control.sendall(pid.to_bytes(4, "little"))
    finally:
        for pid in workers:
            _end(pid)


def _end(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def _work(connection: socket.socket, scratch: str, enclose: Any = lambda: None) -> NoReturn:
    end = channel.WorkerEnd(connection)
    try:
        try:
            nothing = os.open(os.devnull, os.O_RDWR)
            for standard in (0, 1, 2):
                os.dup2(nothing, standard)
            enclose()
            sys.path.append(scratch)
            silence_the_console()
        except Exception:
            end.send(channel.READY, traceback.format_exc().encode())
            raise
        Worker(end).serve()
    finally:
        os._exit(1)

"""Turns a clean interpreter into a worker."""

import _thread
import importlib
import json
import os
import socket
import sys
import tempfile
from contextlib import suppress
from typing import NoReturn

import numpy as np

import fenshu_student
from fenshu_student.kernel import pytorch, rehearsing, spelling, unattended
from fenshu_student.kernel.grader import QuietGrader
from fenshu_student.kernel.modules import OnlyListed, installed_folders
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.requests import Bounds, Requests
from fenshu_student.kernel.shell import Shell
from fenshu_student.replay.folder import HOME, WORK
from fenshu_student.replay.setup import Setup
from fenshu_student.source.cell import Cell

# These are imported once here, and not in every copy. A lesson's own modules use the last three.
_COMMON = """
    collections copy functools heapq itertools math operator typing numpy.linalg numpy.ma numpy.typing
    multiprocessing.queues fenshu_student.language fenshu_student.time_limit fenshu_student.notebook.showing
"""


def prepare(setup: Setup) -> Shell:
    """Does all that can be done before the sandbox is entered, and before any fork."""
    spelling.forgive(os.path.join(setup.root, WORK), os.path.join(setup.root, HOME))
    shell = Shell.create(OwnCode(sys.path), os.path.join(setup.root, WORK))
    for name in _COMMON.split():
        importlib.import_module(name)
    if "torch" in setup.importable:
        with suppress(ImportError):
            pytorch.prepare()
            # Cases name this module, and on Gradescope a worker cannot read the grader's files.
            importlib.import_module("fenshu_student.cases.torch_uses")
    for name in setup.preload:
        with suppress(ImportError):  # The cell that imports it will say so.
            importlib.import_module(name)
    np.ones((64, 64)) @ np.ones((64, 64))  # BLAS takes its buffers now, outside the memory limit.
    shell.run_step(Cell("", "None"))
    vars(fenshu_student)["Grader"] = QuietGrader
    sys.dont_write_bytecode = True
    tempfile.tempdir = home = os.path.join(setup.root, HOME)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home))
    return shell


def serve(shell: Shell, setup: Setup, connection: socket.socket, bounds: Bounds) -> NoReturn:
    sys.meta_path.insert(0, OnlyListed(setup.importable, shell.own_code))
    # As in a kernel, the working folder comes after the standard library and before installed packages.
    sys.path.insert(len(sys.path) - len(installed_folders()), "")
    sys.argv[:] = ["ipykernel_launcher.py"]
    unattended.prepare()
    unattended.silence()
    unattended.seed()
    Requests(shell, connection, bounds).serve()


def main(setup_json: str, port: str, launcher: str) -> NoReturn:
    """Starts a worker that is an interpreter of its own."""
    _end_with(int(launcher))
    setup = Setup(*json.loads(setup_json))
    shell = prepare(setup)
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(os.environ.pop("FENSHU_TOKEN").encode())
    if setup.rehearsed_memory_mb:
        rehearsing.keep_to(setup.root, setup.rehearsed_memory_mb)
    serve(shell, setup, connection, Bounds())


def _end_with(pid: int) -> None:
    """If a kernel is killed during an export, nothing else is left to stop a cell that loops."""
    import psutil

    launcher = psutil.Process(pid)

    def watch() -> None:
        launcher.wait()
        os._exit(1)

    # `threading` does not list this thread, so it is not taken for one of the notebook's.
    _thread.start_new_thread(watch, ())

"""Workers where nothing is forked."""

import os
import subprocess
import sys

import psutil
import pytest

from fenshu_student.replay import interpreter
from fenshu_student.replay.folder import Folder
from fenshu_student.replay.launcher import Launcher
from fenshu_student.replay.limits import Limits
from fenshu_student.replay.setup import Setup
from fenshu_student.replay.spawned import SpawnedWorkers
from fenshu_student.replay.workers import CannotStart
from fenshu_student.source.program import Program
from running import survivors


def workers_behind(launcher, folder):
    """On Windows, too, a virtual environment's Python is only a launcher."""
    python, private = folder / "python", folder / "private"
    python.write_text(f"#!/bin/sh\n{launcher}\n")
    python.chmod(0o755)
    private.mkdir()
    setup = Setup(str(private), (), ())
    workers = SpawnedWorkers(
        Folder(private, folder / "kept"), folder / "given", Limits(), Launcher(str(python), setup, {})
    )
    workers.furnish(Program(()))
    return workers


def test_a_worker_that_cannot_start_is_heard_however_much_it_says(tmp_path):
    with pytest.raises(CannotStart, match="no NumPy$"):
        workers_behind("seq 50000 >&2; echo no NumPy >&2", tmp_path).start()


def test_a_worker_that_holds_a_file_is_ended_before_another_gets_the_folder(tmp_path, monkeypatch):
    with workers_behind(f'"{sys.executable}" "$@"; exit', tmp_path) as workers:
        first, unlink = workers.start(), os.unlink
        (tmp_path / "private/work/log.txt").touch()

        def as_on_windows(path):
            if first in workers.alive:
                raise PermissionError
            unlink(path)

        monkeypatch.setattr(os, "unlink", as_on_windows)
        second = workers.start()
        assert workers.alive == {second} and not (tmp_path / "private/work/log.txt").exists()


KERNEL = """
import sys
from pathlib import Path
from fenshu_student.replay.folder import Folder
from fenshu_student.replay.launcher import Launcher
from fenshu_student.replay.limits import Limits
from fenshu_student.replay.setup import Setup
from fenshu_student.replay.spawned import SpawnedWorkers
from fenshu_student.source.cell import Cell
from fenshu_student.source.program import Program

folder = Folder(Path("private").resolve(), Path("kept"))
folder.root.mkdir()
workers = SpawnedWorkers(folder, Path("given"), Limits(), Launcher(sys.executable, Setup(str(folder.root), ()), {}))
workers.furnish(Program(()))
worker = workers.start()
worker.request("run", Cell("", "import time\\nend = time.time() + 100\\nwhile time.time() < end: pass"), 1, True)
print(worker.pid, flush=True)
input()
"""


def test_a_looping_worker_ends_when_the_kernel_that_started_it_is_killed(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", KERNEL], cwd=tmp_path, **pipes) as kernel:
        worker = psutil.Process(int(kernel.stdout.readline()))
        kernel.kill()
    assert not survivors([worker])


def test_what_a_launcher_started_ends_with_it():
    with subprocess.Popen(["sh", "-c", "sleep 100 & echo started; wait"], stdout=subprocess.PIPE) as launcher:
        launcher.stdout.readline()
        interpreter.end(launcher)
        # The pipe closes only when the last process that holds it has ended.
        assert launcher.communicate(timeout=60)[0] == b""

"""Runs the product's commands as a user does."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


def run(*command, cwd=None, check=True, timeout=400, **environment):
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | environment
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=timeout
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def fenshu(*arguments, **options):
    return run(BIN / "fenshu", *arguments, **options)


def survivors(processes, seconds=30):
    """Waits for processes that a test started to end. Kills those that do not, and gives them."""
    deadline = time.monotonic() + seconds
    while (left := [*filter(_is_alive, processes)]) and time.monotonic() < deadline:
        time.sleep(0.05)
    for process in left:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    return left


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def copy_of_mini_course(folder):
    return Path(shutil.copytree(ROOT / "tests" / "support" / "mini_course", folder / "course"))

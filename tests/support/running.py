"""Runs the product's commands as a user does."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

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


def copy_of_mini_course(folder):
    return Path(shutil.copytree(ROOT / "tests" / "support" / "mini_course", folder / "course"))

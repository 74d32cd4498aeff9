"""The folder of one environment, and the notes in it that say whether it is finished."""

import os
from pathlib import Path

from fenshu.environment.cache import key
from fenshu.environment.pins import Pins

STAMP = "fenshu-stamp.txt"
"""This file is written last. It names the pins that the folder holds."""
WHY = "fenshu-why.txt"
"""This file is there while the folder is not the release's environment, and says why."""


def name_for(pins: Pins) -> str:
    return f"python{pins.python}-{key(pins.requirements)}"


def note(prefix: Path, name: str) -> str:
    try:
        return (prefix / name).read_text(encoding="utf-8")
    except OSError:
        return ""


def executable_in(prefix: Path) -> Path:
    """On Windows, a venv and a conda environment keep the executable in different places."""
    if os.name != "nt":
        return prefix / "bin" / "python"
    return prefix / "Scripts" / "python.exe" if (prefix / "pyvenv.cfg").exists() else prefix / "python.exe"


def prefix_of(executable: Path) -> Path:
    return executable.parent.parent if executable.parent.name in ("bin", "Scripts") else executable.parent


def is_finished(prefix: Path, pins: Pins) -> bool:
    """A venv stops working when the Python that it links to is removed."""
    return note(prefix, STAMP) == name_for(pins) and os.access(executable_in(prefix), os.X_OK)

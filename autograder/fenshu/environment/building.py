"""Builds an environment in a folder: all of it, or nothing."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fenshu.environment.cache import is_root, make_folder
from fenshu.environment.interpreter import RUNNING
from fenshu.environment.pins import Pins
from fenshu.environment.prefix import STAMP, WHY, executable_in, name_for
from fenshu.environment.pytorch import CONDA_NAMES, from_conda
from fenshu.environment.tools import ToolFailed, Tools, announce

# This proves that the environment works, and leaves matplotlib's list of fonts behind.
_FIRST_RUN = """
import importlib.util
for name in ("numpy", "IPython", "matplotlib", "torch", "torchvision"):
    if importlib.util.find_spec(name):
        __import__("matplotlib.font_manager" if name == "matplotlib" else name)
"""


def build(pins: Pins, prefix: Path) -> None:
    """Replaces whatever is in `prefix`. Raises OSError if that cannot be done."""
    announce(f"Building the release's environment in {prefix}. It is kept for later runs.")
    with _fresh(prefix) as tools:
        versions = pins.versions()
        if pytorch := from_conda(versions):
            _get_pytorch(pins.python, pytorch, prefix, tools)
        else:
            _get_python(pins.python, prefix, tools)
        _fill(prefix, [f"{name}=={versions[name]}" for name in versions if name not in pytorch], tools)
    (prefix / WHY).write_text(name_for(pins), encoding="utf-8")
    (prefix / WHY).replace(prefix / STAMP)
    announce("  The environment is ready.")


def build_nearest(pins: Pins, prefix: Path, why: str) -> None:
    """Builds on the running Python, with each pinned version that installs there, and the newest otherwise.

    PyTorch is left out.
    """
    with _fresh(prefix) as tools:
        _make_venv(prefix, tools)
        versions = pins.versions()
        options = ("--python", executable_in(prefix), *tools.without_pytorch())
        _fill(prefix, tools.resolve(versions, versions, *options), tools)
    (prefix / WHY).write_text(why, encoding="utf-8")


@contextmanager
def _fresh(prefix: Path) -> Iterator[Tools]:
    """An environment cannot be moved, so it is built in place, closed to others until it is whole."""
    if prefix.exists():
        shutil.rmtree(prefix)
    make_folder(prefix.parent)
    prefix.mkdir(0o700)
    try:
        (prefix / WHY).write_text("its build was interrupted", encoding="utf-8")
        # Downloads go inside the environment, so that a killed run leaves nothing that the next does not remove.
        (prefix / "downloads").mkdir()
        yield Tools(prefix / "downloads")
        shutil.rmtree(prefix / "downloads")
        for path in (*prefix.rglob("*"), prefix):
            if not path.is_symlink():
                path.chmod(0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644)
    except BaseException:
        shutil.rmtree(prefix, ignore_errors=True)
        raise


def _get_python(version: str, prefix: Path, tools: Tools) -> None:
    base = Path(sys.base_prefix).resolve()
    # Root's workers run as another user, who could not read a Python that lies in root's home.
    is_hidden = is_root() and not all(
        folder.stat().st_mode & stat.S_IXOTH for folder in (base, *base.parents)
    )
    if version != RUNNING or is_hidden:
        announce(f"  Fetching Python {version} from conda-forge...")
        try:
            tools.conda(f"fetching Python {version}", "install", version, prefix)
            return
        except ToolFailed:
            if version != RUNNING:
                raise
    _make_venv(prefix, tools)


def _get_pytorch(python: str, versions: dict[str, str], prefix: Path, tools: Tools) -> None:
    announce(f"  Fetching Python {python} and PyTorch's CPU build from conda-forge...")
    packages = (f"{CONDA_NAMES[name]}=={version}" for name, version in versions.items())
    tools.conda("fetching PyTorch", "install", python, prefix, *packages)


def _make_venv(prefix: Path, tools: Tools) -> None:
    announce(f"  Using this machine's Python {RUNNING}...")
    # The new venv must outlive any venv that fenshu itself runs in.
    base = Path(sys.base_prefix, "bin", f"python{RUNNING}")
    python = base if base.exists() else os.path.realpath(sys.executable)
    tools.run("making a venv", python, "-I", "-m", "venv", "--without-pip", prefix)


def _fill(prefix: Path, requirements: list[str], tools: Tools) -> None:
    python = executable_in(prefix)
    announce(f"  Installing {len(requirements)} packages...")
    tools.install(requirements, "--python", python, "--compile-bytecode")
    announce("  Trying them out...")
    tools.run(
        "importing the packages", python, "-I", "-c", _FIRST_RUN, MPLCONFIGDIR=str(prefix / "matplotlib")
    )

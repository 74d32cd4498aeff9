"""A source of walled workers for one assignment, with the scratch folder that they work in."""

import importlib.util
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fenshu.errors import UserError
from fenshu.sandbox import canary, channel
from fenshu.sandbox.launch import CannotStart, Forker, Spawner, search_path
from fenshu.sandbox.limits import Limits
from fenshu.sandbox.process import WorkerProcess

MOST_SCRATCH_MB = 64
MOST_SCRATCH_FILES = 1000

NO_WALL = """\
This machine cannot wall submissions off from your files, so nothing was graded.
  ({why})
Ways forward:
  - upload the bundle to Gradescope, which has a wall of its own;
  - grade on Linux 5.13 or later with Landlock and libseccomp (WSL 2 or a virtual machine will do);
  - if you trust every submission as you trust your own code, run `fenshu grade --no-wall`."""


@dataclass(frozen=True)
class Environment:
    """What an assignment gives its workers."""

    limits: Limits = Limits()
    packages: tuple[str, ...] = ()
    """Top-level modules that students may import, besides NumPy."""
    their_dependencies: tuple[str, ...] = ()
    preload: tuple[str, ...] = ()
    files: Path | None = None
    """What ships beside the notebook."""
    secrets: tuple[Path, ...] = ()
    """Files that the canary check must find closed."""


def has_landlock() -> bool:
    if sys.platform != "linux":
        return False
    import ctypes

    import landlock

    try:
        ctypes.set_errno(0)
        return bool(landlock.landlock_abi_version())
    except (landlock.LandlockError, ValueError):
        return False


class Sandbox:
    """`wall` is `landlock` (an allow-list of files), `users` (file modes, for a container) or `none`."""

    def __init__(self, environment: Environment, wall: str, forks: bool = sys.platform == "linux") -> None:
        self.environment, self.wall, self._forks = environment, wall, forks
        self._cleanup = ExitStack()

    def __enter__(self) -> "Sandbox":
        if self.wall == "landlock" and not has_landlock():
            why = "Landlock is not available" if sys.platform == "linux" else "it does not run Linux"
            raise UserError(NO_WALL.format(why=why))
        with ExitStack() as cleanup:
            self.folder = Path(tempfile.mkdtemp(prefix="fenshu-")).resolve()
            cleanup.callback(shutil.rmtree, self.folder, ignore_errors=True)
            plan = self._furnish()
            self._launcher = Forker(plan) if self._forks else Spawner(plan)
            cleanup.callback(self._launcher.close)
            if self.wall != "none":
                try:
                    canary.prove(self)
                except (CannotStart, canary.Breach) as problem:
                    raise UserError(NO_WALL.format(why=str(problem).strip().split("\n")[-1])) from problem
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def launch(self, clean: bool = True) -> WorkerProcess:
        """A new worker. Unless another is still running, it finds nothing that an earlier one left."""
        if clean:
            self._clear_scratch()
        worker = WorkerProcess(*self._launcher.launch(), self._is_too_big)
        try:
            kind, complaint = worker.receive()
            if kind != channel.READY or complaint:
                raise CannotStart(complaint.decode(errors="replace"))
        except BaseException as error:
            worker.close()
            if isinstance(error, Exception) and not isinstance(error, CannotStart):
                raise CannotStart(f"a worker did not start: {error}") from error
            raise
        return worker

    def _furnish(self) -> dict[str, Any]:
        self.scratch, self._given = self.folder / "scratch", self.folder / "given"
        self.scratch.mkdir(mode=0o700)
        self._given.mkdir()
        if self.environment.files and self.environment.files.is_dir():
            shutil.copytree(self.environment.files, self._given, dirs_exist_ok=True)
        for path in (self._given, *self._given.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        # An id that no account has, and that differs between the jobs of a batch.
        user = 61000 + os.getpid() % 4000 if self.wall != "none" and os.geteuid() == 0 else None
        if user:
            self.folder.chmod(0o711)
            os.chown(self.scratch, user, user)
        packages = self._locate_packages()
        bundled_libraries = [libs for path in packages.values() for libs in Path(path).parent.glob("*.libs")]
        ours = ["fenshu", "fenshu_student", "numpy", *(["landlock", "pyseccomp"] if self._forks else [])]
        return {
            "path": search_path(*(spec.origin for name in ours if (spec := importlib.util.find_spec(name)))),
            "folder": str(self.folder),
            "scratch": str(self.scratch),
            "wall": self.wall,
            "user": user,
            "memory_mb": self.environment.limits.memory_mb,
            "packages": packages,
            "preload": self.environment.preload,
            "readable": [*packages.values(), *map(str, bundled_libraries), str(self._given)],
        }

    def _locate_packages(self) -> dict[str, str]:
        paths = {}
        for name in ("numpy", *self.environment.packages, *self.environment.their_dependencies):
            if spec := importlib.util.find_spec(name):
                paths[name] = next(iter(spec.submodule_search_locations or [spec.origin or ""]))
            elif name in self.environment.packages:
                raise UserError(
                    f"This assignment lets students import `{name}`. Install it here, then grade."
                )
        return paths

    def _clear_scratch(self) -> None:
        for entry in os.scandir(self.scratch):
            (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
        if os.name == "nt":
            shutil.copytree(self._given, self.scratch, dirs_exist_ok=True)
        else:
            for name in os.listdir(self._given):
                os.symlink(f"../given/{name}", self.scratch / name)

    def _is_too_big(self, process: Any) -> bool:
        if not self._forks and process.memory_info().rss > (self.environment.limits.memory_mb + 200) << 20:
            return True
        entries, size = list(os.scandir(self.scratch)), 0
        for entry in entries[:MOST_SCRATCH_FILES]:
            with suppress(FileNotFoundError):
                size += entry.stat(follow_symlinks=False).st_size
        return len(entries) > MOST_SCRATCH_FILES or size > MOST_SCRATCH_MB << 20

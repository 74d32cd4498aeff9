"""A source of sandboxed workers for one assignment, with the private folder that they work in."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fenshu.environment.interpreter import Python, python_for
from fenshu.environment.pins import BASE, Pins
from fenshu.environment.prefix import prefix_of
from fenshu.errors import UserError
from fenshu.sandbox.config import SandboxConfig
from fenshu.sandbox.host import self_test
from fenshu.sandbox.host.fork_client import ForkClient
from fenshu.sandbox.host.forked import ForkedWorkers
from fenshu.sandbox.host.remedies import refusal
from fenshu.sandbox.host.user_ids import reserved_user_id
from fenshu.sandbox.worker.closed_folders import is_closed
from fenshu_student.replay.folder import Folder
from fenshu_student.replay.launcher import Launcher
from fenshu_student.replay.limits import Limits
from fenshu_student.replay.setup import PLOTTING, Setup, preloads
from fenshu_student.replay.spawned import SpawnedWorkers
from fenshu_student.replay.workers import CannotStart, Workers
from fenshu_student.source.program import Program


@dataclass(frozen=True)
class Equipment:
    """What an assignment gives its workers."""

    limits: Limits
    pins: Pins | None
    """None for a bundle of format 1, which is graded on whichever Python runs fenshu."""
    importable: tuple[str, ...]
    """Top-level modules, besides the standard library."""
    preload: tuple[str, ...] = ()
    files: Path | None = None
    """What ships beside the notebook."""
    secrets: tuple[Path, ...] = ()
    """Files that the self-test must find closed."""
    prepares_files: bool = False
    """Whether the shipped modules are got ready first, which pays if most programs import them."""

    def python(self, build: bool) -> Python:
        return python_for(self.pins, build) if self.pins else Python(sys.executable)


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


def open_temporary_folder() -> str:
    """Under root the workers are another user, who must be able to get there."""
    usual = tempfile.gettempdir()
    if sys.platform == "linux" and os.geteuid() == 0 and is_closed(f"{usual}/fenshu"):
        return "/tmp"
    return usual


class Sandbox:
    """`isolation` is `landlock` (an allow-list of files), `users` (file modes, for a container) or `none`."""

    def __init__(
        self,
        equipment: Equipment,
        isolation: str,
        forks: bool = sys.platform == "linux",
        meanwhile: Callable[[], object] = lambda: None,
        ahead: int = 0,
    ) -> None:
        """`meanwhile` is work to do while the first workers' Python starts.

        Where nothing is forked, `ahead` workers are started before they are needed.
        """
        self.equipment, self.isolation, self._forks, self._meanwhile = equipment, isolation, forks, meanwhile
        self.python = equipment.python(build=False)
        self._fork_servers: dict[tuple[str, ...], ForkClient] = {}
        self._launchers: dict[tuple[str, ...], Launcher] = {}
        self._ahead = ahead
        self._user: int | None = None

    def __enter__(self) -> "Sandbox":
        if self.isolation == "landlock" and not has_landlock():
            why = "Landlock is not available" if sys.platform == "linux" else "it does not run Linux"
            raise UserError(refusal(why))
        with ExitStack() as self._cleanup:
            if self.isolation != "none" and os.geteuid() == 0:
                self._user = self._cleanup.enter_context(reserved_user_id())
            self._lay_out()
            self._use_batch_scheduling()
            if self.isolation != "none":
                try:
                    with self.workers_for(Program(())) as workers:
                        self._meanwhile()
                        self_test.prove(
                            workers, self.isolation, self.folder / "self-test", self.equipment.secrets
                        )
                except (CannotStart, self_test.Breach) as problem:
                    raise UserError(refusal(str(problem).strip().split("\n")[-1])) from problem
            cleanup = self._cleanup.pop_all()
        self._cleanup = cleanup
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def workers_for(self, program: Program) -> Workers:
        limits, importable = self.equipment.limits, self._importable
        preload = preloads(program, self._always_preloaded)
        setup = Setup(str(self._private.root), importable, preload)
        if not self._forks:
            if preload not in self._launchers:
                self._launchers[preload] = Launcher(
                    self.python.executable, setup, self._variables, self._ahead
                )
                self._cleanup.callback(self._launchers[preload].close)
            return SpawnedWorkers(self._private, self._given, limits, self._launchers[preload])
        if preload not in self._fork_servers:
            readable = [str(self._given), *self._variables.values()]
            config = SandboxConfig(
                self.isolation,
                self._user,
                str(self.folder),
                readable,
                limits.memory_mb,
                limits.total_seconds,
                str(self._given) if self.equipment.prepares_files else "",
            )
            self._fork_servers[preload] = ForkClient(self.python.executable, setup, config, self._variables)
            self._cleanup.callback(self._fork_servers[preload].close)
        return ForkedWorkers(self._private, self._given, limits, self._fork_servers[preload])

    @cached_property
    def _always_preloaded(self) -> tuple[str, ...]:
        """If the shipped modules load matplotlib anyway, one fork server serves the notebooks that plot too."""
        modules = self._given.rglob("*.py") if self._forks and self.equipment.prepares_files else ()
        draws = any(b"matplotlib" in path.read_bytes() for path in modules)
        return self.equipment.preload + (PLOTTING if draws else ())

    @cached_property
    def _importable(self) -> tuple[str, ...]:
        """Other versions of the release's packages may have other dependencies."""
        pins = self.equipment.pins
        if pins and not self.python.differences:
            return self.equipment.importable
        from fenshu.environment.installed import installed_versions, modules_of, with_dependencies

        present = (pins or BASE).versions().keys() & installed_versions().keys()
        return (*self.equipment.importable, *sorted(modules_of(with_dependencies(sorted(present)).values())))

    def _lay_out(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="fenshu-", dir=open_temporary_folder())).resolve()
        self._cleanup.callback(self._remove)
        self._given, fonts = self.folder / "given", self.folder / "matplotlib"
        self._private = Folder(self.folder / "private", self.folder / "kept", self._user)
        self._private.root.mkdir(mode=0o700)
        # The environment has matplotlib's list of fonts ready, which takes seconds to make.
        for source, copy in (
            (self.equipment.files, self._given),
            (prefix_of(Path(self.python.executable)) / "matplotlib", fonts),
        ):
            if source and source.is_dir():
                shutil.copytree(source, copy)
            else:
                copy.mkdir()
            for path in (copy, *copy.rglob("*")):
                path.chmod(0o755 if path.is_dir() else 0o644)
        self._variables = {"MPLCONFIGDIR": str(fonts)}
        if self._user:
            self.folder.chmod(0o711)
            os.chown(self._private.root, self._user, self._user)

    def _use_batch_scheduling(self) -> None:
        """Keeps this process from preempting a worker at every result, which costs a third of the time."""
        with suppress(AttributeError, OSError):
            before = os.sched_getscheduler(0), os.sched_getparam(0)
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            self._cleanup.callback(os.sched_setscheduler, 0, *before)

    def _remove(self) -> None:
        # On Windows a virus scanner may hold a file, which must not undo the work that was done.
        with suppress(FileNotFoundError, PermissionError):
            self._private.empty()
        shutil.rmtree(self.folder, ignore_errors=True)

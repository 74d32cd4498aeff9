"""The kernel's side of the sandbox: another user, resource limits, Landlock and seccomp. Linux only."""

import ctypes
import os
import resource
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fenshu.sandbox.config import SandboxConfig
from fenshu.sandbox.worker import system_calls
from fenshu.sandbox.worker.allowed_files import landlock_rules
from fenshu_student.cases.observation import MAX_WRITTEN_MB
from fenshu_student.kernel.requests import Bounds
from fenshu_student.replay.limits import MAX_MEMORY_SHARE
from fenshu_student.replay.setup import Setup

MAX_OPEN_FILES = 64
MAX_THREADS = 256

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER = 1, 4, 36
_PR_SET_NO_NEW_PRIVS, _PR_SET_THP_DISABLE = 38, 41

_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


class Confinement(Bounds):
    """The fork server prepares this once, and applies it to each new worker. A worker's copies inherit it."""

    def __init__(self, config: SandboxConfig, setup: Setup) -> None:
        self._config, self._memory = config, config.memory_mb << 20
        self._landlock = landlock_rules(setup, config.readable) if config.isolation == "landlock" else None
        has_filters = config.isolation != "none"
        self._filters = (system_calls.allow_list(), system_calls.no_fork()) if has_filters else None

    def apply(self, fork_server: int) -> None:
        user = self._config.user
        # All of the worker's copies stay in this group, so that one signal stops or ends them all.
        os.setpgid(0, 0)
        for number in (signal.SIGCHLD, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        self._limit_resources()
        if user:
            os.setgroups([])
            os.setresgid(user, user, user)
            os.setresuid(user, user, user)
        _control(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != fork_server:
            os._exit(1)
        with suppress(OSError):  # With huge pages, a page fault would not tell how much memory it took.
            _control(_PR_SET_THP_DISABLE, 1)
        if self._landlock:
            ctypes.set_errno(0)  # The library takes a stale errno for a failure.
            self._landlock.apply()
        if self._filters:
            _control(_PR_SET_DUMPABLE, 0)
            _control(_PR_SET_NO_NEW_PRIVS, 1)
            _control(system_calls.PR_SET_SECCOMP, 2, ctypes.addressof(self._filters[0]))

    def forbid_forks(self) -> None:
        if self._filters:
            _control(system_calls.PR_SET_SECCOMP, 2, ctypes.addressof(self._filters[1]))

    @contextmanager
    def memory_above(self, bytes_in_use: int) -> Iterator[None]:
        """An answer gets memory of its own, on top of what the cells hold."""
        usual, ceiling = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (min(bytes_in_use + self._memory, ceiling), ceiling))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_AS, (usual, ceiling))

    def _limit_resources(self) -> None:
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        _limit(resource.RLIMIT_AS, in_use + self._memory, in_use + int(MAX_MEMORY_SHARE * self._memory))
        _limit(resource.RLIMIT_FSIZE, MAX_WRITTEN_MB << 20)
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
        # This ends a runaway copy even if everything that watches it has been killed.
        _limit(resource.RLIMIT_CPU, int(self._config.total_seconds) + 60)
        # An ordinary user's count takes in everything else that they run.
        _limit(resource.RLIMIT_NPROC, MAX_THREADS if self._config.user else 8192)


def adopt_orphans() -> None:
    """Copies outlive their worker, and a container may have nobody else to reap them."""
    with suppress(OSError):  # An older gVisor lacks it, and reaps them itself.
        _control(_PR_SET_CHILD_SUBREAPER, 1)


def _limit(which: int, soft: int, hard: int | None = None) -> None:
    ceiling = resource.getrlimit(which)[1]
    if hard is None:
        hard = soft
    if ceiling != resource.RLIM_INFINITY:
        soft, hard = min(soft, ceiling), min(hard, ceiling)
    resource.setrlimit(which, (soft, hard))


def _control(option: int, first: int, second: int = 0) -> None:
    if _prctl(option, first, second, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}): {os.strerror(ctypes.get_errno())}")

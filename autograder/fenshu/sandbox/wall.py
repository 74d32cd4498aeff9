"""The kernel's side of the sandbox: another user, resource limits, Landlock and seccomp. Linux only."""

import ctypes
import errno
import fcntl
import os
import re
import resource
import signal
import sys
import tempfile
import termios
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_CLONE_THREAD = 0x10000
MOST_FILE_BYTES = 8 << 20
MOST_OPEN_FILES = 64
MOST_THREADS = 64

# Everything else fails with EPERM: sockets, new processes, signals, tracing, links, file modes, folders.
_ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 recvfrom sendto lseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
    unlink unlinkat rename renameat renameat2 ftruncate fsync
    mmap mprotect munmap mremap madvise brk mbind
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm getitimer setitimer pause restart_syscall
    select pselect6 poll ppoll nanosleep clock_nanosleep futex sched_yield sched_getaffinity
    clock_gettime clock_getres gettimeofday time times getrusage sysinfo uname getrandom getrlimit
    getpid gettid getppid getuid geteuid getgid getegid set_robust_list rseq exit exit_group
"""

_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


class _Filter(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


class Wall:
    """Prepared once, and raised around each worker after its fork."""

    def __init__(
        self, kind: str, user: int | None, memory_mb: int, scratch: str, readable: Iterable[str]
    ) -> None:
        self._user, self._memory = user, memory_mb << 20
        self._landlock = _landlock(scratch, readable) if kind == "landlock" else None
        self._seccomp = _seccomp() if kind != "none" else None

    def enclose(self, parent: int) -> None:
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        for limit, most in (
            (resource.RLIMIT_AS, in_use + self._memory),
            (resource.RLIMIT_FSIZE, MOST_FILE_BYTES),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
            # An ordinary user's count takes in everything else that they run.
            (resource.RLIMIT_NPROC, MOST_THREADS if self._user else 8192),
        ):
            hard = resource.getrlimit(limit)[1]
            most = most if hard == resource.RLIM_INFINITY else min(most, hard)
            resource.setrlimit(limit, (most, most))
        if self._user:
            os.setgroups([])
            os.setresgid(self._user, self._user, self._user)
            os.setresuid(self._user, self._user, self._user)
        _control(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
        if self._landlock:
            ctypes.set_errno(0)  # The library takes a stale errno for a failure.
            self._landlock.apply()
        if self._seccomp:
            _control(_PR_SET_DUMPABLE, 0)
            _control(_PR_SET_NO_NEW_PRIVS, 1)
            _control(_PR_SET_SECCOMP, 2, ctypes.addressof(self._seccomp))


def _control(option: int, first: int, second: int = 0) -> None:
    if _prctl(option, first, second, 0, 0):
        raise OSError(ctypes.get_errno(), f"prctl({option}): {os.strerror(ctypes.get_errno())}")


def _seccomp() -> _Filter:
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED_CALLS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Landlock before Linux 6.2 lets a file that is opened for reading be truncated.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.TCGETS):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # seccomp cannot read clone3's flags. ENOSYS makes the C library fall back on clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        instructions = file.read()
    return _Filter(len(instructions) // 8, instructions)


def _landlock(scratch: str, readable: Iterable[str]) -> Any:
    from landlock import FSAccess, Ruleset

    ctypes.set_errno(0)
    rules = Ruleset()
    read, write = FSAccess.READ_FILE | FSAccess.READ_DIR, FSAccess.WRITE_FILE | FSAccess.TRUNCATE
    rules.allow(
        scratch, rules=rules.restrict_rules & (read | write | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE)
    )
    rules.allow(os.devnull, rules=rules.restrict_rules & (FSAccess.READ_FILE | write))
    rules.allow(*filter(os.path.isdir, sys.path), rules=FSAccess.READ_DIR)  # Importing lists them.
    for path in {*readable, *_runtime()}:
        if os.path.exists(path):
            rules.allow(path, rules=read if os.path.isdir(path) else FSAccess.READ_FILE)
    return rules


def _runtime() -> Iterator[str]:
    """The standard library and the shared libraries, but no folder of installed packages."""
    yield from ("/dev/urandom", "/etc/ld.so.cache", "/etc/localtime")
    for entry in map(Path, sys.path):
        children = entry.iterdir() if entry.is_dir() and entry.name != "lib-dynload" else [entry]
        yield from (str(child) for child in children if child.name not in ("site-packages", "dist-packages"))
    mapped = re.findall(r" (/.*)/lib[^/]*\.so[.\d]*$", Path("/proc/self/maps").read_text(), re.MULTILINE)
    for folder in set(mapped):
        if re.fullmatch(r"(/usr)?/lib/\w+-linux-\w+", folder):
            yield folder  # Debian's holds thousands of libraries, and no Python packages.
        else:
            yield from (str(path) for path in Path(folder).glob("lib*.so*") if path.is_file())

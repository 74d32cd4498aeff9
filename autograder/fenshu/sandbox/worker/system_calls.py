"""The system calls that a worker may make, as seccomp filters."""

import ctypes
import errno
import fcntl
import os
import socket
import tempfile
import termios
from typing import Any

PR_SET_SECCOMP = 22
_CLONE_THREAD = 0x10000
_FORK_FLAGS = 0x1200011
_SOCKET_TYPE_MASK = 0xF

# Everything else fails with EPERM: the network, other programs, signals, tracing, links, file modes and
# times, and leaving the process group.
_ALLOWED = """
    read readv pread64 write writev pwrite64 recvfrom recvmsg sendto getsockname lseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync
    mmap mprotect munmap mremap madvise brk mbind
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm getitimer setitimer pause restart_syscall
    select pselect6 poll ppoll epoll_create1 epoll_ctl epoll_wait epoll_pwait
    nanosleep clock_nanosleep futex sched_yield sched_getaffinity
    clock_gettime clock_getres gettimeofday time times getrusage sysinfo uname getrandom getrlimit
    getpid gettid getppid getuid geteuid getgid getegid set_robust_list rseq exit exit_group
"""


class Filter(ctypes.Structure):
    _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]


def allow_list() -> Filter:
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Landlock before Linux 6.2 lets a file that is opened for reading be truncated.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    # asyncio wakes itself through a pair of streams, which reach nobody else.
    is_stream = seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_TYPE_MASK, socket.SOCK_STREAM)
    allow("socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX), is_stream)
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
    allow("prctl", seccomp.Arg(0, seccomp.EQ, PR_SET_SECCOMP))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # The shell forks its copies. The trusted side ends any that it did not ask for.
    allow("clone", seccomp.Arg(0, seccomp.EQ, _FORK_FLAGS))
    # seccomp cannot read clone3's flags. ENOSYS makes the C library fall back on clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return _compiled(rules)


def no_fork() -> Filter:
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "clone", seccomp.Arg(0, seccomp.EQ, _FORK_FLAGS))
    return _compiled(rules)


def _compiled(rules: Any) -> Filter:
    with tempfile.TemporaryFile(dir=".") as file:
        rules.export_bpf(file)
        file.seek(0)
        instructions = file.read()
    return Filter(len(instructions) // 8, instructions)

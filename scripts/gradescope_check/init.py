"""The container's first process: `init.py ROOT FOLDER COMMAND...`. It prints one line of JSON."""

import errno
import json
import os
import resource
import subprocess
import sys
import time

import pyseccomp

MISSING_CALLS = (
    "landlock_create_ruleset landlock_add_rule landlock_restrict_self unshare setns mount pivot_root clone3"
)
# clone's flags for a new mount, cgroup, UTS, IPC, user, PID or network namespace.
NAMESPACE_FLAGS = [1 << bit for bit in (17, 25, 26, 27, 28, 29, 30)]


def take_away_landlock_and_namespaces() -> None:
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in MISSING_CALLS.split():
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
    for flag in NAMESPACE_FLAGS:
        rules.add_rule(
            pyseccomp.ERRNO(errno.EPERM), "clone", pyseccomp.Arg(0, pyseccomp.MASKED_EQ, flag, flag)
        )
    rules.load()


def main(root: str, folder: str, *command: str) -> None:
    take_away_landlock_and_namespaces()
    os.chroot(root)
    os.chdir(folder)
    start = time.monotonic()
    code = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    seconds = time.monotonic() - start
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    record = {
        "code": code,
        "seconds": seconds,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "largest_process_mb": usage.ru_maxrss / 1024,
        "processes_left": sum(name.isdigit() for name in os.listdir("/proc")) - 1,
    }
    print(json.dumps(record))


if __name__ == "__main__":
    main(*sys.argv[1:])

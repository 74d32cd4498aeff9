"""How many sandboxes this machine, or this container, can run at a time."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from fenshu.environment import pytorch
from fenshu.sandbox.host.sandbox import Equipment
from fenshu_student.replay.limits import MAX_MEMORY_SHARE

# A job and its fork server hold about this much before any submission runs.
_IDLE_JOB_MB = 250
_IDLE_PYTORCH_MB = 300


def default_jobs(equipment: Equipment, system: Path = Path("/")) -> int:
    """Gives one job for each core, as far as all of them can reach their memory limit at once.

    With more, the kernel might end a right answer's process to make room for another submission.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    job_mb = _IDLE_JOB_MB + MAX_MEMORY_SHARE * equipment.limits.memory_mb
    if equipment.pins and pytorch.is_among(equipment.pins.requirements):
        job_mb += _IDLE_PYTORCH_MB
    usable_mb = min([psutil.virtual_memory().available, *_group_limits(system)]) >> 20
    return max(1, min(cores, int(usable_mb // job_mb)))


def _group_limits(system: Path) -> Iterator[int]:
    """Yields the limits of our control group and those above it, since a container sees all its host's memory."""
    with suppress(OSError):  # Only Linux has control groups.
        for line in (system / "proc/self/cgroup").read_text().splitlines():
            _, controllers, own = line.split(":", 2)
            if controllers in ("", "memory"):  # These are versions 2 and 1.
                name = "memory.limit_in_bytes" if controllers else "memory.max"
                group = Path(own.lstrip("/"))
                for above in (group, *group.parents):
                    with suppress(OSError, ValueError):  # A group with no limit has no file, or says "max".
                        yield int((system / "sys/fs/cgroup" / controllers / above / name).read_text())

"""Gradescope's default share of a machine, as control groups that last for one run."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

MEMORY_MB = 768
CORES = 0.5

_TOP = Path("/sys/fs/cgroup")
_PERIOD = 100_000
_V1 = {
    "memory": {"memory.limit_in_bytes": MEMORY_MB << 20, "memory.swappiness": 0},
    "cpu": {"cpu.cfs_period_us": _PERIOD, "cpu.cfs_quota_us": int(CORES * _PERIOD)},
}
_V2 = {
    "": {"memory.max": MEMORY_MB << 20, "memory.swap.max": 0, "cpu.max": f"{int(CORES * _PERIOD)} {_PERIOD}"}
}


@dataclass
class Caps:
    groups: list[Path] = field(default_factory=list)
    why_none: str = ""

    def join(self) -> None:
        for group in self.groups:
            (group / "cgroup.procs").write_text(str(os.getpid()))

    def peak_mb(self) -> float | None:
        """Gives the peak of all the processes together, with the file cache that they filled."""
        text = self._read("memory.max_usage_in_bytes", "memory.peak")
        return int(text) / 2**20 if text else None

    def kills(self) -> int:
        lines = self._read("memory.oom_control", "memory.events").splitlines()
        return int(dict(map(str.split, lines)).get("oom_kill", 0))

    def _read(self, *names: str) -> str:
        paths = (group / name for group in self.groups for name in names)
        return next((path.read_text() for path in paths if path.exists()), "")


@contextmanager
def gradescope_caps() -> Iterator[Caps]:
    """Where this machine allows no such groups, the result has none, and says why."""
    with ExitStack() as cleanup:
        caps = Caps()
        try:
            for controller, settings in (_V2 if (_TOP / "cgroup.controllers").exists() else _V1).items():
                group = _parent(controller) / f"fenshu-check-{os.getpid()}"
                group.mkdir()
                cleanup.callback(group.rmdir)
                for name, value in settings.items():
                    (group / name).write_text(str(value))
                caps.groups.append(group)
        except (OSError, KeyError) as error:
            caps = Caps(why_none=repr(error))
        yield caps


def _parent(controller: str) -> Path:
    rows = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    own = Path({name: path for _, names, path in rows for name in names.split(",")}[controller])
    # In version 2, a group that holds processes cannot limit groups beneath it.
    return _TOP / controller / (own if controller else own.parent).relative_to("/")

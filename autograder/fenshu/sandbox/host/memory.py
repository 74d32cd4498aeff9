"""A bound on the memory of workers that share pages, from the little that the kernel tells any user."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

_PAGE = os.sysconf("SC_PAGESIZE") if hasattr(os, "sysconf") else 4096


@dataclass
class Footprint:
    """A worker holds no more than its address space has grown by, and no page that no fault brought in."""

    pid: int
    idle_bytes: int = 0
    """The address space of a worker that has run nothing."""
    grown_bytes: int = 0
    """Its greatest growth over that, when it was born or now."""
    bytes_in_use: int = 0
    faults: dict[int, int] = field(default_factory=dict)
    """Its own page faults, and those of footprint ancestor up to the fork, by process id."""
    _inherited_bytes: int = 0

    def measure(self) -> None:
        with suppress(OSError, IndexError), open(f"/proc/{self.pid}/stat", "rb", buffering=0) as file:
            fields = file.read(1000).rpartition(b")")[2].split()
            self.faults[self.pid], self.bytes_in_use = int(fields[7]), int(fields[20])
        self.idle_bytes = self.idle_bytes or self.bytes_in_use
        self.grown_bytes = max(self._inherited_bytes, self.bytes_in_use - self.idle_bytes)

    def forked(self, pid: int) -> "Footprint":
        self.measure()
        grown = self.bytes_in_use - self.idle_bytes
        return Footprint(pid, self.idle_bytes, grown, self.bytes_in_use, dict(self.faults), grown)


def exceeds(footprints: Iterable[Footprint], max_bytes: float) -> bool:
    """Says whether these workers may hold more than that between them."""
    ordered = sorted(footprints, key=lambda footprint: sum(footprint.faults.values()))
    if sum(footprint.grown_bytes for footprint in ordered) <= max_bytes:
        return False
    counted: dict[int, int] = {}
    total = 0
    for footprint in ordered:
        new_faults = sum(max(0, count - counted.get(pid, 0)) for pid, count in footprint.faults.items())
        total += min(footprint.grown_bytes, new_faults * _PAGE)
        counted |= {pid: max(count, counted.get(pid, 0)) for pid, count in footprint.faults.items()}
    return total > max_bytes

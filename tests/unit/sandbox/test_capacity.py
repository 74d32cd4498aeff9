"""The number of jobs, on a machine with sixteen cores."""

import os
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest

from fenshu.environment.pins import BASE
from fenshu.sandbox.host.capacity import default_jobs
from fenshu.sandbox.host.sandbox import Equipment
from fenshu_student.replay.limits import Limits

PLAIN = Equipment(Limits(), BASE, ())
TORCH = replace(PLAIN, pins=replace(BASE, requirements=("torch==2.14.1",)))
GB = 1 << 30


@pytest.mark.parametrize(
    ("equipment", "free_gb", "group", "limits", "jobs"),
    [
        (PLAIN, 64, None, {}, 16),
        (PLAIN, 2, None, {}, 2),
        (TORCH, 2, None, {}, 1),
        (replace(PLAIN, limits=Limits(memory_mb=8000)), 4, None, {}, 1),
        (PLAIN, 64, "0::/", {"memory.max": "max"}, 16),
        (PLAIN, 64, "0::/", {"memory.max": 4 * GB}, 4),
        (PLAIN, 64, "0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 3 * GB}, 3),
        (PLAIN, 64, "4:memory:/docker/1f\n1:cpu:/", {"memory/memory.limit_in_bytes": 2 * GB}, 2),
    ],
)
def test_jobs_fit_the_memory(tmp_path, monkeypatch, equipment, free_gb, group, limits, jobs):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=free_gb * GB))
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    if group:
        files["proc/self/cgroup"] = group
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert default_jobs(equipment, tmp_path) == jobs

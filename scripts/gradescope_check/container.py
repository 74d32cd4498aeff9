"""Runs a command as in Gradescope's container. Its one mount, /proc, is private to it."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from caps import Caps

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
MAX_SECONDS = 600
# What Docker leaves to root by default.
_CAPABILITIES = """
    chown dac_override fowner fsetid kill setgid setuid setpcap net_bind_service net_raw sys_chroot mknod
    audit_write setfcap
"""


class CheckFailed(Exception):
    pass


@dataclass(frozen=True)
class Run:
    code: int
    seconds: float
    cpu_seconds: float
    largest_process_mb: float
    processes_left: int
    printed: str


def run(root: Path, folder: Path, command: list[str], environment: Mapping[str, str], caps: Caps) -> Run:
    """`folder` is the working folder, as seen from inside `root`."""
    kept = ",".join(["-all", *(f"+{name}" for name in _CAPABILITIES.split())])
    wrappers = [
        *("unshare", "--mount", "--propagation=private", "--pid", "--kill-child"),
        f"--mount-proc={root / 'proc'}",
        *("setpriv", f"--bounding-set={kept}"),
        *(sys.executable, "-I", Path(__file__).with_name("init.py"), root, folder),
    ]
    variables = [f"{name}={value}" for name, value in {"PATH": PATH, "HOME": "/root", **environment}.items()]
    try:
        done = subprocess.run(
            [*map(os.fspath, wrappers), "/usr/bin/env", "-i", *variables, *command],
            capture_output=True,
            text=True,
            timeout=MAX_SECONDS,
            preexec_fn=caps.join,
        )
    except subprocess.TimeoutExpired:
        raise CheckFailed(f"{command[-1]} was still running after {MAX_SECONDS} seconds.") from None
    if done.returncode:
        raise CheckFailed(f"the container ended with code {done.returncode}.\n{done.stderr}")
    finished = Run(**json.loads(done.stdout), printed=done.stderr)
    if finished.code:
        raise CheckFailed(f"{command[-1]} ended with code {finished.code}.\n{finished.printed}")
    return finished

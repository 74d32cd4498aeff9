"""Runs and times commands in a Python environment. Each peer has a lean one of its own."""

import json
import os
import resource
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import click

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "bench"
# The peers set no limit of their own, and a notebook that runs away there could stop the machine.
PEERS_MAX_BYTES = 3 << 30


class Timing(NamedTuple):
    seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Environment:
    folder: Path
    max_bytes: int | None = None
    """A cap on the memory of each process."""

    def run(self, program: str | Path, *arguments: object, cwd: Path, cores: int | None = None) -> Timing:
        """With `cores`, the command and all that it starts share that many."""
        command = [str(self.folder / "bin" / program), *map(str, arguments)]
        allowed = sorted(os.sched_getaffinity(0))[:cores]

        def confine() -> None:
            os.sched_setaffinity(0, allowed)
            if self.max_bytes:
                resource.setrlimit(resource.RLIMIT_DATA, (self.max_bytes, self.max_bytes))

        done = subprocess.run(
            [sys.executable, "-I", "-S", Path(__file__).with_name("timed.py"), *command],
            cwd=cwd,
            env=os.environ | self._variables(),
            capture_output=True,
            text=True,
            preexec_fn=confine,
        )
        if done.returncode:
            raise click.ClickException(f"{' '.join(command)} failed:\n{done.stderr[-4000:]}")
        return Timing(**json.loads(done.stdout))

    def version(self, package: str) -> str:
        (found,) = self.folder.glob(f"lib/*/site-packages/{package}-*.dist-info")
        return found.stem.split("-")[1]

    def _variables(self) -> dict[str, str]:
        # The user's own kernels and start-up files stay out of it.
        private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
        return {name: str(BUILD / "home" / self.folder.name / name.lower()) for name in private} | {
            "PATH": f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "FENSHU_ENVIRONMENT": str(self.folder),
            "OPENBLAS_NUM_THREADS": "1",
        }


OURS = Environment(Path(sys.prefix))


def lean(name: str, requirements: Path) -> Environment:
    """Exactly these pins, with their bytecode compiled, on the Python that runs us."""
    folder = BUILD / f"{name}-{sys.version_info.major}.{sys.version_info.minor}"
    OURS.run("uv", "venv", "--allow-existing", "--python", sys.executable, folder, cwd=ROOT)
    OURS.run(
        "uv", "pip", "sync", "--compile-bytecode", "--python", folder / "bin/python", requirements, cwd=ROOT
    )
    return Environment(folder, PEERS_MAX_BYTES)

"""Runs uv and the other programs that make an environment, away from the user's working folder."""

import ast
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

_VARIABLES_FOR_PIP_SETTINGS = {"index-url": "UV_INDEX_URL", "cert": "SSL_CERT_FILE", "proxy": "HTTPS_PROXY"}
# A machine with no network must be found out within seconds.
_DEFAULTS = {"UV_HTTP_RETRIES": "1", "UV_HTTP_CONNECT_TIMEOUT": "5", "UV_SYSTEM_CERTS": "1"}


class ToolFailed(OSError):
    """The text says what could not be done, and gives the tool's own words."""


class Tools:
    def __init__(self, scratch: Path) -> None:
        """`scratch` is a new, private folder. The tools work and download there."""
        self.scratch = scratch

    def run(self, doing: str, *command: str | Path, **variables: str) -> None:
        done = self._run(command, self._variables | variables)
        if done.returncode:
            said = " ".join(done.stderr.split())[-900:] or f"it ended with code {done.returncode}"
            raise ToolFailed(f"{doing} failed ({said})")

    def install(self, requirements: Iterable[str], *options: str | Path) -> None:
        self._uv("installing the packages", "install", "--no-deps", *options, "-r", self._write(requirements))

    def resolve(self, wanted: Iterable[str], preferred: Mapping[str, str], *options: str | Path) -> list[str]:
        """Lists every distribution that is needed, as name==version."""
        # uv keeps the versions that it finds in its output file wherever it can.
        output = self._write((f"{name}=={version}" for name, version in preferred.items()), "resolved.txt")
        options = (*options, "--no-header", "--no-annotate", "--output-file", output)
        self._uv("choosing versions", "compile", *options, self._write(wanted))
        return output.read_text(encoding="utf-8").split()

    def _uv(self, doing: str, *arguments: str | Path) -> None:
        # Only wheels are taken, since neither students nor Gradescope can be expected to have a compiler.
        options = ("--quiet", "--no-config", "--only-binary", ":all:", "--cache-dir", self.scratch / "uv")
        self.run(doing, sys.executable, "-m", "uv", "pip", *arguments, *options)

    def _write(self, lines: Iterable[str], name: str = "wanted.txt") -> Path:
        (self.scratch / name).write_text("\n".join(lines), encoding="utf-8")
        return self.scratch / name

    @cached_property
    def _variables(self) -> dict[str, str]:
        """uv and rattler do not read pip's settings, which is where most machines name their index."""
        listed = self._run((sys.executable, "-m", "pip", "config", "list"), dict(os.environ)).stdout
        settings = dict(line.split("=", 1) for line in listed.splitlines() if "=" in line)
        variables = dict(_DEFAULTS)
        for name, variable in _VARIABLES_FOR_PIP_SETTINGS.items():
            stored = settings.get(f"install.{name}") or settings.get(f"global.{name}") or "''"
            if value := os.environ.get(f"PIP_{name.upper().replace('-', '_')}") or ast.literal_eval(stored):
                variables[variable] = value
        return variables | dict(os.environ) | {"NO_COLOR": "1"}

    def _run(self, command: Iterable[str | Path], env: dict[str, str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            list(command),
            cwd=self.scratch,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

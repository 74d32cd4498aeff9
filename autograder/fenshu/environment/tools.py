"""Runs uv and the other programs that make an environment, away from the user's working folder."""

import ast
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile

from fenshu.environment.pytorch import CONDA_NAMES

_VARIABLES_FOR_PIP_SETTINGS = {"index-url": "UV_INDEX_URL", "cert": "SSL_CERT_FILE", "proxy": "HTTPS_PROXY"}
# A machine with no network must be found out within seconds.
_DEFAULTS = {"UV_HTTP_RETRIES": "1", "UV_HTTP_CONNECT_TIMEOUT": "5", "UV_SYSTEM_CERTS": "1"}
# uv and `conda_forge.py` begin a line so when they tell the size or the progress of a download.
_PROGRESS = ("Downloading ", "Downloaded ")


def announce(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class ToolFailed(OSError):
    """The text says what could not be done, and gives the tool's own words."""


class Tools:
    def __init__(self, scratch: Path) -> None:
        """`scratch` is a new, private folder. The tools work and download there."""
        self.scratch = scratch

    def run(self, doing: str, *command: str | Path, **variables: str) -> str:
        """Shows the progress of downloads as it comes, and gives what the tool printed."""
        complaints = []
        with TemporaryFile(dir=self.scratch) as printed:
            with subprocess.Popen(
                command,
                cwd=self.scratch,
                env=self.variables | variables,
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            ) as process:
                for line in map(str.strip, process.stderr or ()):
                    if line.startswith(_PROGRESS):
                        announce(f"    {line}")
                    else:
                        complaints += line.split()
            if process.returncode:
                said = " ".join(complaints)[-900:] or f"it ended with code {process.returncode}"
                raise ToolFailed(f"{doing} failed ({said})")
            printed.seek(0)
            return printed.read().decode(errors="replace")

    def conda(self, doing: str, *arguments: str | Path) -> str:
        return self.run(doing, sys.executable, Path(__file__).with_name("conda_forge.py"), *arguments)

    def install(self, requirements: Iterable[str], *options: str | Path) -> None:
        self._uv("installing the packages", "install", "--no-deps", *options, "-r", self.write(requirements))

    def resolve(self, wanted: Iterable[str], preferred: Mapping[str, str], *options: str | Path) -> list[str]:
        """Lists every distribution that is needed, as name==version."""
        # uv keeps the versions that it finds in its output file wherever it can.
        output = self.write((f"{name}=={version}" for name, version in preferred.items()), "resolved.txt")
        options = (*options, "--quiet", "--no-header", "--no-annotate", "--output-file", output)
        self._uv("choosing versions", "compile", *options, self.write(wanted))
        return output.read_text(encoding="utf-8").split()

    def without_pytorch(self) -> tuple[str | Path, ...]:
        """Gives the options with which `resolve` never looks at PyTorch, whichever package asks for it."""
        return "--excludes", self.write(CONDA_NAMES, "excluded.txt")

    def wheel_urls(self, requirements: Iterable[str], *options: str | Path) -> dict[str, str]:
        output = self.write((), "pylock.toml")
        output.unlink()
        options = (*options, "--quiet", "--no-deps", "--output-file", output)
        self._uv("choosing versions", "compile", *options, self.write(requirements))
        packages = output.read_text(encoding="utf-8").split("[[packages]]")
        found = (
            re.search(r'name = "(.+?)".*?url = "([^"]+\.whl)"', package, re.DOTALL) for package in packages
        )
        return {match[1]: match[2] for match in found if match}

    def write(self, lines: Iterable[str], name: str = "wanted.txt") -> Path:
        (self.scratch / name).write_text("\n".join(lines), encoding="utf-8")
        return self.scratch / name

    def _uv(self, doing: str, *arguments: str | Path) -> None:
        # Only wheels are taken, since neither students nor Gradescope can be expected to have a compiler.
        options = ("--no-config", "--only-binary", ":all:", "--cache-dir", self.scratch / "uv")
        self.run(doing, sys.executable, "-m", "uv", "pip", *arguments, *options)

    @cached_property
    def variables(self) -> dict[str, str]:
        """uv and rattler do not read pip's settings, which is where most machines name their index."""
        listed = subprocess.run(
            [sys.executable, "-m", "pip", "config", "list"],
            cwd=self.scratch,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        ).stdout
        settings = dict(line.split("=", 1) for line in listed.splitlines() if "=" in line)
        variables = dict(_DEFAULTS)
        for name, variable in _VARIABLES_FOR_PIP_SETTINGS.items():
            stored = settings.get(f"install.{name}") or settings.get(f"global.{name}") or "''"
            if value := os.environ.get(f"PIP_{name.upper().replace('-', '_')}") or ast.literal_eval(stored):
                variables[variable] = value
        return variables | dict(os.environ) | {"NO_COLOR": "1"}

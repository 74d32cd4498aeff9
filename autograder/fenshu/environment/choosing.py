"""Asks the package index for versions that agree, and for the modules that they hold."""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from fenshu.environment.installed import modules_among, modules_of
from fenshu.environment.pins import Pins, split
from fenshu.environment.pytorch import CONDA_NAMES, MODULES
from fenshu.environment.tools import ToolFailed, Tools, announce
from fenshu.environment.wheel_contents import files_in

# uv's name for each value of `sys_platform`. Linux is last, since it takes PyTorch's needs from the first.
PLATFORMS = {"win32": "windows", "darwin": "macos", "linux": "linux"}
NO_SOLUTION = "No solution found"
# PyTorch has no wheels for an older macOS.
_MACOS_FOR_PYTORCH = "14.0"
# This is the container's Debian 12 on Apple silicon.
_ARM_LINUX = "aarch64-manylinux_2_36"


class Chooser:
    def __init__(self, python: str, preferred: Mapping[str, str], tools: Tools) -> None:
        self._python, self._preferred, self._tools = python, dict(preferred), tools
        self._pytorch: list[str] = []
        """The chosen versions of PyTorch's own packages, which are the same on every platform."""

    def choose(self, wanted: Sequence[str], known: Pins) -> Pins:
        """Resolves once for each platform, which proves that there are wheels for each.

        The modules of `known` are taken over, so its wheels need not be looked into.
        """
        platforms_of: dict[str, list[str]] = defaultdict(list)
        modules = set(known.modules)
        listed = {line.partition(" ;")[0] for line in known.requirements}
        for platform, resolve in zip(PLATFORMS, (self._for_windows, self._for_macos, self._for_linux)):
            lines = resolve(wanted)
            modules |= self._modules(sorted({*lines} - listed - {*self._pytorch}), platform)
            listed.update(lines)
            for line in lines:
                platforms_of[line].append(platform)
            self._preferred |= dict(split(line)[:2] for line in lines)
        self._try_on_arm(lines)
        modules.update(*(MODULES[split(line)[0]] for line in self._pytorch))
        marked = (_marked(*entry) for entry in platforms_of.items())
        return Pins(self._python, tuple(sorted(marked, key=split)), tuple(sorted(modules)))

    def _for_windows(self, wanted: Sequence[str]) -> list[str]:
        """Also settles on a PyTorch that conda-forge has built for Linux."""
        lines = self._resolve(wanted, "win32")
        if not _of_pytorch(lines):
            return lines
        built = self._cpu_builds()
        limits: list[str] = []
        while lacking := [pin for pin in map(split, _of_pytorch(lines)) if pin[1] not in built[pin[0]]]:
            for name, version, _ in lacking:
                limits.append(f"{name}!={version},<={built[name][-1] if built[name] else 0}")
            try:
                lines = self._resolve(
                    wanted, "win32", "--constraints", self._tools.write(limits, "limits.txt")
                )
            except ToolFailed as error:
                if NO_SOLUTION not in str(error):
                    raise
                name = lacking[0][0]
                raise ToolFailed(
                    f"{NO_SOLUTION} with a CPU build of {name} for Linux. "
                    f"conda-forge has {', '.join(built[name]) or 'none'}"
                ) from None
        self._pytorch = _of_pytorch(lines)
        return lines

    def _for_macos(self, wanted: Sequence[str]) -> list[str]:
        if self._pytorch:
            self._tools.variables["MACOSX_DEPLOYMENT_TARGET"] = _MACOS_FOR_PYTORCH
        return self._resolve([*wanted, *self._pytorch], "darwin")

    def _for_linux(self, wanted: Sequence[str]) -> list[str]:
        """The wheels for Windows are CPU builds, so they say what a CPU build needs."""
        needs = self._resolve(self._pytorch, "win32") if self._pytorch else []
        return [*self._resolve([*wanted, *needs], "linux", *self._tools.without_pytorch()), *self._pytorch]

    def _try_on_arm(self, lines: Sequence[str]) -> None:
        """Only `--container` on such a machine needs these builds, so their lack stops no release."""
        target = self._options_for(_ARM_LINUX)
        try:
            self._tools.resolve(
                [line for line in lines if line not in self._pytorch], {}, *target, "--no-deps"
            )
            for name, version, _ in map(split, self._pytorch):
                if version not in self._cpu_builds("linux-aarch64")[name]:
                    raise ToolFailed(f"conda-forge has no CPU build of {name} {version} there")
        except ToolFailed as error:
            announce(
                f"Warning: these versions are not proved for Linux on ARM: {error}. `fenshu grade --container` "
                "on Apple silicon needs that. State other versions, or grade on x86-64 or Gradescope."
            )

    def _resolve(self, wanted: Sequence[str], platform: str, *options: str | Path) -> list[str]:
        return self._tools.resolve(wanted, self._preferred, *self._target(platform), *options)

    def _target(self, platform: str) -> tuple[str, ...]:
        return self._options_for(PLATFORMS[platform])

    def _options_for(self, uv_name: str) -> tuple[str, ...]:
        return ("--python", sys.executable, "--python-version", self._python, "--python-platform", uv_name)

    def _cpu_builds(self, platform: str = "linux-64") -> dict[str, list[str]]:
        """Lists the versions of each of PyTorch's packages, the oldest first."""
        listed = self._tools.conda(
            "listing PyTorch's CPU builds", "list", self._python, platform, *CONDA_NAMES.values()
        )
        versions = json.loads(listed)
        return {name: versions[conda_name] for name, conda_name in CONDA_NAMES.items()}

    def _modules(self, lines: list[str], platform: str) -> set[str]:
        if not lines:
            return set()
        urls = self._tools.wheel_urls(lines, *self._target(platform))
        with ThreadPoolExecutor(8) as pool:
            listings = pool.map(
                lambda line: files_in(urls.get(split(line)[0], ""), self._tools.variables), lines
            )
        files = dict(zip(lines, listings))
        installed = (
            re.sub(r"^[^/]+\.data/(pure|plat)lib/", "", name)
            for names in files.values()
            for name in names or ()
        )
        modules = modules_among(installed)
        if unread := [line for line in lines if files[line] is None]:
            announce(
                f"  The index would not send parts of these, so they are fetched whole: {', '.join(unread)}"
            )
            unpacked = self._tools.scratch / platform
            self._tools.install(unread, *self._target(platform), "--target", unpacked)
            modules |= modules_of(metadata.distributions(path=[str(unpacked)]))
        return modules


def _of_pytorch(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if split(line)[0] in CONDA_NAMES]


def _marked(line: str, platforms: list[str]) -> str:
    marker = " or ".join(f"sys_platform == '{platform}'" for platform in reversed(platforms))
    return line if len(platforms) == len(PLATFORMS) else f"{line} ; {marker}"

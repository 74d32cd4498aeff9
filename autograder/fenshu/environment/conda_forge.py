"""Fetches from conda-forge, with downloads in the working folder.

    conda_forge.py install PYTHON PREFIX [NAME==VERSION...]    that Python, and those packages' CPU builds
    conda_forge.py list PYTHON PLATFORM NAME...                the versions with a CPU build there, as JSON

It is a program of its own because rattler leaves threads running, and fenshu goes on to fork.
"""

import asyncio
import itertools
import json
import os
import sys
import urllib.request
from pathlib import Path

import rattler
from rattler.install import InstallerReporter

_CHANNEL = rattler.Channel("conda-forge")
_SECONDS_TO_ANSWER = 5
_SECONDS_IN_ALL = 600
_SECONDS_WITH_PACKAGES = 3600
_LARGE_BYTES = 100_000_000


def _check_for_silence() -> None:
    """Behind a firewall that drops packets, rattler would wait for minutes. It reports other faults itself."""
    request = urllib.request.Request(f"{_CHANNEL.base_url}noarch/repodata.json", method="HEAD")
    try:
        urllib.request.urlopen(request, timeout=_SECONDS_TO_ANSWER).close()
    except OSError as error:
        if isinstance(getattr(error, "reason", None), TimeoutError):
            raise TimeoutError("conda-forge does not answer") from None


class _Progress(InstallerReporter):
    """Prints a line for each tenth of a large download."""

    def __init__(self, total: int) -> None:
        self._total, self._tenths = total, 0
        self._numbers = itertools.count()
        self._received: dict[int, int] = {}

    def on_download_start(self, cache_entry: int) -> int:
        return next(self._numbers)

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._received[download_idx] = progress
        tenths = 10 * sum(self._received.values()) // self._total
        if tenths > self._tenths:
            self._tenths = tenths
            _say(f"Downloaded {10 * tenths}%")


def _say(line: str) -> None:
    os.write(sys.stderr.fileno(), f"{line}\n".encode())


def _gateway() -> rattler.Gateway:
    return rattler.Gateway(cache_dir=Path("repodata").absolute())


def _needs(record: rattler.RepoDataRecord) -> set[str]:
    return {dependency.split()[0] for dependency in record.depends}


async def _install(python: str, prefix: str, *packages: str) -> None:
    versions = dict(package.split("==") for package in packages)
    records = await rattler.solve(
        [_CHANNEL],
        [
            f"python {python}.*",
            # This keeps out the free-threaded build, which has other wheels.
            f"python_abi {python}.* *_cp{python.replace('.', '')}",
            *(f"{name} =={version} cpu_*" for name, version in versions.items()),
        ],
        gateway=_gateway(),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    # Every other Python package comes from PyPI, at the version that the release fixes.
    kept = {"python", "python_abi", "pip", *versions}
    records = [
        record for record in records if record.name.normalized in kept or "python" not in _needs(record)
    ]
    total = sum(record.size or 0 for record in records)
    _say(f"Downloading {total / 1e6:.0f} MB")
    await rattler.install(
        records,
        prefix,
        cache_dir=Path("packages").absolute(),
        show_progress=False,
        reporter=_Progress(total) if total > _LARGE_BYTES else None,  # type: ignore[abstract]
    )


async def _list(python: str, platform: str, *names: str) -> None:
    specs = [f"{name} * cpu_*py{python.replace('.', '')}*" for name in names]
    found = await _gateway().query([_CHANNEL], [rattler.Subdir(platform)], specs, recursive=False)
    versions: dict[str, dict[str, None]] = {name: {} for name in names}
    for record in sorted(itertools.chain(*found), key=lambda record: record.version):
        versions[record.name.normalized][str(record.version)] = None
    print(json.dumps({name: list(listed) for name, listed in versions.items()}), flush=True)


def _main(action: str, *arguments: str) -> None:
    _check_for_silence()
    work = _install(*arguments) if action == "install" else _list(*arguments)
    has_packages = any("==" in argument for argument in arguments)
    asyncio.run(asyncio.wait_for(work, _SECONDS_WITH_PACKAGES if has_packages else _SECONDS_IN_ALL))


if __name__ == "__main__":
    try:
        _main(*sys.argv[1:])
    except Exception as error:
        print(str(error) or type(error).__name__, file=sys.stderr, flush=True)
        os._exit(1)
    # This does not wait for rattler's threads.
    os._exit(0)

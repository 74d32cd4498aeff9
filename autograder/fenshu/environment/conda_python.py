"""Installs conda-forge's Python: `conda_python.py VERSION PREFIX`, with downloads in the working folder.

It is a program of its own because rattler leaves threads running, and fenshu goes on to fork.
"""

import asyncio
import os
import sys
import urllib.request
from pathlib import Path

import rattler

_CHANNEL = rattler.Channel("conda-forge")
_SECONDS_TO_ANSWER = 5
_SECONDS_IN_ALL = 600


def _check_for_silence() -> None:
    """Behind a firewall that drops packets, rattler would wait for minutes. It reports other faults itself."""
    request = urllib.request.Request(f"{_CHANNEL.base_url}noarch/repodata.json", method="HEAD")
    try:
        urllib.request.urlopen(request, timeout=_SECONDS_TO_ANSWER).close()
    except OSError as error:
        if isinstance(getattr(error, "reason", None), TimeoutError):
            raise TimeoutError("conda-forge does not answer") from None


async def _install(version: str, prefix: str) -> None:
    records = await rattler.solve(
        [_CHANNEL],
        # The second keeps out the free-threaded build, which has other wheels.
        [f"python {version}.*", f"python_abi {version}.* *_cp{version.replace('.', '')}"],
        gateway=rattler.Gateway(cache_dir=Path("repodata").absolute()),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=Path("packages").absolute(), show_progress=False)


if __name__ == "__main__":
    try:
        _check_for_silence()
        asyncio.run(asyncio.wait_for(_install(*sys.argv[1:]), _SECONDS_IN_ALL))
    except Exception as error:
        print(str(error) or type(error).__name__, file=sys.stderr, flush=True)
        os._exit(1)
    # This does not wait for rattler's threads.
    os._exit(0)

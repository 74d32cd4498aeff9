"""A Windows machine under Wine: Windows' own CPython, and a virtual environment with this checkout's fenshu."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fenshu.environment.cache import key
from fenshu.environment.pins import BASE

PROJECT = Path(__file__).resolve().parents[2]
INSIDE = Path(__file__).resolve().with_name("inside")
"""The scripts that Windows' Python runs."""
PINS = PROJECT / "requirements" / "development.txt"
PREFIX = PROJECT / "build" / "windows"
DRIVE = PREFIX / "drive_c"
HOME = DRIVE / "王 小明"
_PYTHON, _VENV = DRIVE / "Python", HOME / "my venv"
_COMPILER = "x86_64-w64-mingw32-gcc"
_DEBIAN_PACKAGES = ("wine", "wine64", "gcc-mingw-w64-x86-64-win32")
_MAX_SECONDS = 900
# Programs built with Rust ask this library for random bytes, and Wine 8 lacks it.
_RANDOM_BYTES = """
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long long size) { return SystemFunction036(to, size); }
"""


class CheckFailed(Exception):
    pass


def as_on_windows(path: Path) -> str:
    name = f"C:/{path.relative_to(DRIVE)}" if path.is_relative_to(DRIVE) else f"Z:{path}"
    return name.replace("/", "\\")


def run(program: str, *arguments: str | Path, folder: Path = HOME) -> str:
    """Runs a program of the virtual environment, and gives what it printed."""
    return _wine(_VENV / "Scripts" / f"{program}.exe", *arguments, folder=folder)


@contextmanager
def machine() -> Iterator[None]:
    """All but fenshu itself is kept for later runs, until the pins change."""
    _get_wine()
    stamp, wanted = PREFIX / "ready.txt", key(BASE.python, PINS.read_text(encoding="utf-8"))
    try:
        is_ready = stamp.exists() and stamp.read_text(encoding="utf-8") == wanted
        if not is_ready:
            print(
                f"Setting up Windows' Python {BASE.python} in {PREFIX}. It is kept for later runs.",
                flush=True,
            )
            shutil.rmtree(PREFIX, ignore_errors=True)
        _boot()
        if not is_ready:
            _adapt_wine()
            _get_python()
            _make_venv()
            stamp.write_text(wanted, encoding="utf-8")
        _install_fenshu()
        yield
    finally:
        # This ends the programs of this prefix, and no others.
        for option in ("--kill", "--wait"):
            subprocess.run(["wineserver", option], env=_variables())


def _get_wine() -> None:
    if shutil.which("wine") and shutil.which(_COMPILER):
        return
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        raise CheckFailed(f"Install Wine and MinGW. Debian's packages are {', '.join(_DEBIAN_PACKAGES)}.")
    print("Installing Wine and MinGW.", flush=True)
    _run("apt-get", "update")
    _run("apt-get", "install", "--yes", "--no-install-recommends", *_DEBIAN_PACKAGES)


def _boot() -> None:
    """Wine's services start here, so that they do not inherit a later program's pipe and hold it open."""
    HOME.mkdir(parents=True, exist_ok=True)
    for words in (["wineserver", "--persistent"], ["wine", "wineboot"]):
        subprocess.run(words, env=_variables(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _adapt_wine() -> None:
    _wine("winecfg", "-v", "win10")
    source, library = PREFIX / "random_bytes.c", DRIVE / "windows" / "system32" / "bcryptprimitives.dll"
    if not library.exists():
        source.write_text(_RANDOM_BYTES, encoding="utf-8")
        _run(_COMPILER, "-shared", "-o", library, source, "-ladvapi32")


def _get_python() -> None:
    import rattler

    async def install(downloads: Path) -> None:
        specs = [f"python {BASE.python}.*", f"python_abi * *_cp{BASE.python.replace('.', '')}"]
        gateway = rattler.Gateway(cache_dir=downloads / "repodata")
        records = await rattler.solve(["conda-forge"], specs, gateway=gateway, platforms=["win-64", "noarch"])
        await rattler.install(
            records, _PYTHON, downloads / "packages", platform=rattler.Platform("win-64"), show_progress=False
        )

    with tempfile.TemporaryDirectory() as downloads:
        asyncio.run(install(Path(downloads)))
    # Wine 8 cannot answer this module's queries, and Python does without it.
    (_PYTHON / "DLLs" / "_wmi.pyd").unlink()
    (_PYTHON / "Lib" / "sitecustomize.py").symlink_to(INSIDE / "sitecustomize.py")


def _make_venv() -> None:
    _wine(_PYTHON / "python.exe", "-m", "venv", _VENV)
    platform = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", BASE.python)
    wanted = ("--requirements", PROJECT / "pyproject.toml", "--constraints", PINS)
    _uv("pip", "install", *platform, *wanted, "--target", _VENV / "Lib" / "site-packages")


def _install_fenshu() -> None:
    """Windows' own pip installs it, and so makes `fenshu.exe`."""
    with tempfile.TemporaryDirectory() as folder:
        _uv("build", "--wheel", "--out-dir", folder, PROJECT)
        (wheel,) = Path(folder).glob("*.whl")
        run("python", "-m", "pip", "install", "--no-index", "--no-deps", "--force-reinstall", wheel)


def _uv(*arguments: str | Path) -> None:
    _run(sys.executable, "-m", "uv", *arguments)


def _wine(*words: str | Path, folder: Path = HOME) -> str:
    return _run(
        "wine", *(as_on_windows(word) if isinstance(word, Path) else word for word in words), folder=folder
    )


def _run(*words: str | Path, folder: Path = PROJECT) -> str:
    """Under Wine, Python starts only if its output is a pipe."""
    try:
        done = subprocess.run(
            words,
            cwd=folder,
            env=_variables(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_MAX_SECONDS,
        )
    except subprocess.TimeoutExpired as overdue:
        raise CheckFailed(f"{overdue}:\n{(overdue.output or b'').decode(errors='replace')}") from None
    printed = done.stdout.decode(errors="replace").replace("\r\n", "\n")
    if done.returncode:
        raise CheckFailed(f"`{' '.join(map(str, words))}` ended with code {done.returncode}:\n{printed}")
    return printed


def _variables() -> dict[str, str]:
    return os.environ | {
        "DEBIAN_FRONTEND": "noninteractive",
        "LC_ALL": "C.UTF-8",
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # Wine asks for no browser or .NET and adds no menus, and Python gets Microsoft's own C library.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b",
    }

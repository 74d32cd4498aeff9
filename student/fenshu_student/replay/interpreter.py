"""Starts a Python that knows nothing of this process's variables, packages or working folder."""

import json
import os
import site
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Small arrays gain nothing from threads. And glibc would hand each large array's pages back to the
# kernel, only to fault them in again for the next, and reserve 64 MB of addresses for each thread.
LEAN_NUMPY = dict.fromkeys(_THREADS, "1") | {
    "MALLOC_MMAP_THRESHOLD_": str(4 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(16 << 20),
    "MALLOC_ARENA_MAX": "1",
    # After a fork, LLVM's OpenMP would start afresh, and crash when the sandbox keeps it from choosing cores.
    "KMP_INIT_AT_FORK": "FALSE",
}
_INHERITED: tuple[str, ...] = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
APART: dict[str, Any] = {"start_new_session": True}
"""The options for `Popen` with which Ctrl-C does not reach the new process."""
if sys.platform == "win32":
    # Windows has no sandbox. Libraries find their DLLs, the fonts and the user's name through these.
    _INHERITED += ("PATH", "PROCESSOR_ARCHITECTURE", "SYSTEMROOT", "USERNAME", "WINDIR")
    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
_SECONDS_TO_END = 10
_AS_A_KERNEL = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
# Sets keep one order, and joblib works in the calling process.
_REPEATABLE = {"PYTHONHASHSEED": "0", "JOBLIB_MULTIPROCESSING": "0"}

# Our packages are loaded from their own folders, since the folder above may hold another Python's packages.
_BOOT = """
import sys
del sys.path[0]
import gc, importlib, importlib.util, json
gc.disable()  # What imports make stays for good, so looking for garbage among it only costs time.
packages, entry = json.loads(sys.argv[1])
for name, folder in packages.items():
    spec = importlib.util.spec_from_file_location(name, folder + "/__init__.py")
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
module = importlib.import_module(entry)
gc.freeze()
gc.enable()
module.main(*sys.argv[2:])
"""


def command(python: str, packages: Iterable[ModuleType], entry: str, *arguments: str) -> list[str]:
    """Calls `main` of the module `entry` with the arguments, under any Python."""
    folders = {package.__name__: package.__path__[0] for package in packages}
    return [python, "-X", "utf8", "-c", _BOOT, json.dumps([folders, entry]), *arguments]


def start_clean(
    words: list[str], home: Path, variables: Mapping[str, str], stderr: Any = subprocess.PIPE, **options: Any
) -> "subprocess.Popen[bytes]":
    """`home` takes whatever the libraries want to write."""
    environment = {"PATH": os.defpath} | {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home))
    if words[0] == sys.executable and site.ENABLE_USER_SITE:
        environment["PYTHONUSERBASE"] = site.getuserbase()
    return subprocess.Popen(
        words,
        env=environment | LEAN_NUMPY | _AS_A_KERNEL | _REPEATABLE | dict(variables),
        cwd=home,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=stderr,
        **APART,
        **options,
    )


def end(process: "subprocess.Popen[bytes]") -> None:
    """Kills a process and all that it started, and returns once they have let go of their files.

    On Windows a virtual environment's python.exe only starts the real one, and a killed process takes a while to end.
    """
    import psutil

    started = []
    if process.poll() is None:
        with suppress(psutil.Error):
            started = psutil.Process(process.pid).children(recursive=True)
    for child in started:
        with suppress(psutil.Error):
            child.kill()
    process.kill()
    process.wait()
    if sys.platform == "win32":  # Elsewhere a file in use can be removed.
        with suppress(psutil.Error):
            psutil.wait_procs(started, _SECONDS_TO_END)


def own_variables(python: str) -> dict[str, str]:
    """Gives the variables for a trusted process. Another Python must not be led to this one's packages."""
    if python == sys.executable:
        return os.environ | LEAN_NUMPY
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return kept | LEAN_NUMPY | {"PYTHONNOUSERSITE": "1"}


def last_words(process: "subprocess.Popen[bytes]") -> str:
    return process.communicate()[1].decode(errors="replace").strip()

"""Starts workers: forked from one clean interpreter on Linux, each in a new one elsewhere."""

import json
import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

_BOOT = (
    "import json, sys; plan = json.loads(sys.stdin.readline()); standard = [p for p in sys.path if p]; "
    "sys.path[:] = standard + plan['path']; from fenshu.sandbox.nursery import main; main(plan, standard)"
)
_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Small arrays gain nothing from threads. And glibc would hand each large array's pages back to the
# kernel, only to fault them in again for the next.
LEAN_NUMPY = dict.fromkeys(_THREADS, "1") | {
    "MALLOC_MMAP_THRESHOLD_": str(4 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(16 << 20),
}
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT")


class Launched(NamedTuple):
    pid: int
    connection: socket.socket
    end: Callable[[], None]


class CannotStart(Exception):
    pass


def _interpreter(plan: dict[str, Any], **options: Any) -> "subprocess.Popen[bytes]":
    """A Python that knows nothing of this process's environment, site packages or working folder."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= LEAN_NUMPY | dict.fromkeys(("HOME", "TMPDIR"), plan["scratch"])
    environment |= {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg", "PATH": os.defpath}
    # On Windows, a virtual environment's python.exe only starts the real one, which we could not watch.
    python = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
    process = subprocess.Popen(
        [python, "-S", "-X", "utf8", "-c", _BOOT],
        env=environment,
        cwd=plan["scratch"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        **options,
    )
    assert process.stdin
    with process.stdin:
        process.stdin.write(json.dumps(plan).encode() + b"\n")
    return process


def _last_words(process: "subprocess.Popen[bytes]") -> CannotStart:
    assert process.stderr
    return CannotStart(process.stderr.read().decode(errors="replace").strip())


def search_path(*modules: str | None) -> list[str]:
    """The folders from which the given module files were imported."""
    folders = (
        Path(file).parent.parent if file.endswith("__init__.py") else Path(file).parent
        for file in modules
        if file
    )
    return list(dict.fromkeys(map(str, folders)))


class Forker:
    def __init__(self, plan: dict[str, Any]) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            self._nursery = _interpreter(plan | {"control": theirs.fileno()}, pass_fds=[theirs.fileno()])
        self._is_up = False

    def launch(self) -> Launched:
        if not self._is_up:
            self._reply()
            self._is_up = True
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._control, [bytes(4)], [theirs.fileno()])
        pid = self._reply()

        def end() -> None:
            self._control.sendall(pid.to_bytes(4, "little"))
            self._reply()

        return Launched(pid, ours, end)

    def close(self) -> None:
        self._control.close()
        self._nursery.wait()
        assert self._nursery.stderr
        self._nursery.stderr.close()

    def _reply(self) -> int:
        reply = self._control.recv(4)
        if not reply:
            raise _last_words(self._nursery)
        return int.from_bytes(reply, "little")


class Spawner:
    """Has no wall. It serves `release`, `verify` and `grade --no-wall` on macOS and Windows."""

    def __init__(self, plan: dict[str, Any]) -> None:
        self._plan = plan

    def launch(self) -> Launched:
        token = secrets.token_hex(16)
        with socket.create_server(("127.0.0.1", 0)) as server:
            process = _interpreter(self._plan | {"port": server.getsockname()[1], "token": token})

            def end() -> None:
                process.kill()
                process.wait()
                assert process.stderr
                process.stderr.close()

            server.settimeout(0.5)
            while process.poll() is None:
                try:
                    connection, _ = server.accept()
                except TimeoutError:
                    continue
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if connection.recv(len(token)) == token.encode():
                    return Launched(process.pid, connection, end)
                connection.close()
        raise _last_words(process)

    def close(self) -> None:
        pass

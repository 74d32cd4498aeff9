"""The trusted end of one worker: frames in and out, under a clock that the worker cannot touch."""

import select
import socket
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from fenshu_student.cases.observation import Stopped
from fenshu_student.cases.packing import pack_for_worker
from fenshu_student.replay import protocol
from fenshu_student.replay.folder import Image

MAX_FRAME_BYTES = 64 << 20
TICK = 0.025
# The limit on elapsed time is this multiple of the CPU limit. Only a machine that overloaded can change a grade.
_ELAPSED_FACTOR = 20
# Only Linux says whether a process sleeps. Elsewhere its use of the CPU over this long must show it.
SYSTEM_TELLS_SLEEP = sys.platform == "linux"
_WINDOW_SECONDS = 0.5


class Lost(Exception):
    """The worker is of no more use."""

    def __init__(self, stop: Stopped, was_asleep: bool = False) -> None:
        super().__init__(stop)
        self.stop, self.was_asleep = stop, was_asleep


def crashed() -> Lost:
    return Lost(Stopped("crash"))


class Deadline(NamedTuple):
    at: float
    """The time is by `time.monotonic`."""
    stop: Stopped

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        return cls(time.monotonic() + seconds, Stopped("total_timeout", seconds))

    @property
    def has_passed(self) -> bool:
        return time.monotonic() > self.at

    def early(self, share: float) -> "Deadline":
        """Falls after this share of the time that is left."""
        now = time.monotonic()
        return self._replace(at=now + share * (self.at - now))


class _Usage:
    """Tells sleep from work by CPU time alone. Short of the overload that is allowed for, a busy process gets some."""

    def __init__(self) -> None:
        self._since, self._worked, self._is_busy = time.monotonic(), 0.0, True

    def is_busy_after(self, worked: float) -> bool:
        self._worked += worked
        if (elapsed := time.monotonic() - self._since) >= _WINDOW_SECONDS:
            self._is_busy = _ELAPSED_FACTOR * self._worked > elapsed
            self._since, self._worked = self._since + elapsed, 0.0
        return self._is_busy


class Worker:
    def __init__(self, pid: int, connection: socket.socket, inspect: Callable[["Worker"], None]) -> None:
        """`inspect` is called every few hundredths of a second of waiting, and may raise `Lost`."""
        self.pid, self.connection, self._inspect = pid, connection, inspect
        self.image: Image = {}
        """The files as it last saw them."""
        connection.setblocking(False)
        self._inbox, self._read = bytearray(), 0
        self._outbox: list[memoryview] = []
        self.allow(Stopped("timeout", 60), Deadline.after(600))

    def allow(self, stop: Stopped, deadline: Deadline, seconds: float | None = None) -> None:
        """Starts the clock anew, for `seconds` or else the limit that `stop` names.

        It counts CPU time and sleep, and not the wait for a free core.
        """
        self.allowance, self.spent = stop.limit if seconds is None else seconds, 0.0
        self.stop, self._deadline = stop, deadline
        self._cpu: float | None = None
        self._usage = _Usage()
        self._started = self._ticked = time.monotonic()

    def request(self, action: str, *arguments: Any) -> None:
        self.send(protocol.REQUEST, pack_for_worker((action, *arguments)))

    def send(self, kind: bytes, payload: bytes) -> None:
        """Sends what fits now, and the rest while the reply is awaited, so that a worker cannot block us."""
        head = protocol.HEAD.pack(kind, len(payload))
        self._outbox += map(memoryview, [head + payload] if len(payload) < 1 << 16 else [head, payload])
        self._flush()

    def receive(self) -> tuple[bytes, bytes]:
        while True:
            start = self._read + protocol.HEAD.size
            if len(self._inbox) >= start:
                kind, size = protocol.HEAD.unpack_from(self._inbox, self._read)
                if size > MAX_FRAME_BYTES:
                    raise crashed()
                if len(self._inbox) >= start + size:
                    self._read = start + size
                    return kind, bytes(memoryview(self._inbox)[start : self._read])
            del self._inbox[: self._read]
            self._read = 0
            self._exchange()

    def _flush(self) -> None:
        try:
            while self._outbox:
                self._outbox[0] = self._outbox[0][self.connection.send(self._outbox[0]) :]
                if not self._outbox[0]:
                    del self._outbox[0]
        except BlockingIOError:
            pass
        except OSError:
            raise crashed() from None

    def _exchange(self) -> None:
        ours = [self.connection]
        readable, writable, _ = select.select(ours, ours if self._outbox else [], [], TICK)
        if readable:
            try:
                data = self.connection.recv(1 << 17)
            except OSError:
                data = b""
            if not data:
                raise crashed()
            self._inbox += data
        if writable:
            self._flush()
        if time.monotonic() - self._ticked >= TICK:
            self._tick(silent=not (readable or writable))

    def _tick(self, silent: bool) -> None:
        cpu, is_running = _activity(self.pid)
        worked = 0.0 if self._cpu is None or cpu is None else cpu - self._cpu
        if cpu is not None and not SYSTEM_TELLS_SLEEP:
            is_running = self._usage.is_busy_after(worked)
        is_asleep = silent and not is_running
        self.spent += max(worked, TICK if is_asleep else 0)
        self._cpu, self._ticked = cpu, time.monotonic()
        self._inspect(self)
        if self._deadline.has_passed:
            raise Lost(self._deadline.stop)
        if self.spent > self.allowance or self._ticked > self._started + 5 + _ELAPSED_FACTOR * self.allowance:
            raise Lost(self.stop, is_asleep)


def _activity(pid: int) -> tuple[float | None, bool]:
    """Gives its CPU time, and whether any of its threads runs or waits for a core."""
    import psutil  # A quick submission never gets here.

    busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    try:
        process = psutil.Process(pid)
        with process.oneshot():
            cpu = sum(process.cpu_times()[:2])
            is_running = not SYSTEM_TELLS_SLEEP or process.status() in busy
        if not is_running:
            is_running = any(psutil.Process(thread.id).status() in busy for thread in process.threads())
    except (
        psutil.Error
    ):  # It is gone, which the channel will show, or hidden, and elapsed time still limits it.
        return None, True
    return cpu, is_running

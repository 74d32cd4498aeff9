"""The judge's end of one worker: frames in and out, under a clock that the worker cannot touch."""

import marshal
import select
import socket
import time
from collections.abc import Callable
from typing import Any

from fenshu.sandbox import channel

MOST_FRAME_BYTES = 64 << 20
_TICK = 0.025
# The wall-clock backstop, in multiples of the CPU limit. Only a machine this overloaded could change a grade.
_BACKSTOP = 20


class Stopped(Exception):
    """The worker is of no more use. The reason is `timeout`, `out_of_memory` or `crash`."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class WorkerProcess:
    def __init__(
        self, pid: int, connection: socket.socket, end: Callable[[], None], is_too_big: Callable[[Any], bool]
    ) -> None:
        self._pid, self._connection, self._end, self._is_too_big = pid, connection, end, is_too_big
        self._connection.setblocking(False)
        self._inbox = bytearray()
        self._outbox: list[memoryview] = []
        self.deadline = float("inf")
        self.allow(60)

    def allow(self, seconds: float) -> None:
        """Starts the clock anew. It counts CPU time and sleep, and not the wait for a free core."""
        self.allowance, self.spent = seconds, 0.0
        self._cpu: float | None = None
        self._started = self._ticked = time.monotonic()

    def request(self, action: str, *arguments: Any) -> None:
        self.send(channel.REQUEST, marshal.dumps((action, *arguments)))

    def send(self, kind: bytes, payload: bytes) -> None:
        """Queues a frame. It goes out while the answer is awaited, so a worker that never reads blocks nothing."""
        self._outbox += map(memoryview, filter(None, (channel.HEAD.pack(kind, len(payload)), payload)))

    def receive(self, most_bytes: int = MOST_FRAME_BYTES) -> tuple[bytes, bytes]:
        while True:
            if len(self._inbox) >= channel.HEAD.size:
                kind, size = channel.HEAD.unpack_from(self._inbox)
                if size > most_bytes:
                    raise Stopped("crash")
                if len(self._inbox) >= (stop := channel.HEAD.size + size):
                    with memoryview(self._inbox) as view:
                        payload = bytes(view[channel.HEAD.size : stop])
                    del self._inbox[:stop]
                    return kind, payload
            self._exchange()

    def close(self) -> None:
        self._end()
        self._connection.close()

    def _exchange(self) -> None:
        ours = [self._connection]
        readable, writable, _ = select.select(ours, ours if self._outbox else [], [], _TICK)
        try:
            if readable:
                data = self._connection.recv(1 << 17)
                if not data:
                    raise Stopped("crash")
                self._inbox += data
            while writable and self._outbox:
                self._outbox[0] = self._outbox[0][self._connection.send(self._outbox[0]) :]
                if not self._outbox[0]:
                    del self._outbox[0]
        except BlockingIOError:
            pass
        except ConnectionError:
            raise Stopped("crash") from None
        if time.monotonic() - self._ticked >= _TICK:
            self._tick(silent=not (readable or writable))

    def _tick(self, silent: bool) -> None:
        import psutil  # A quick submission never gets here.

        try:
            process = psutil.Process(self._pid)
            with process.oneshot():
                cpu, status = sum(process.cpu_times()[:2]), process.status()
                too_big = self._is_too_big(process)
        except psutil.Error:  # Gone, which the channel will show, or hidden by /proc: the backstop remains.
            cpu, status, too_big = self._cpu or 0.0, psutil.STATUS_RUNNING, False
        worked = 0.0 if self._cpu is None else cpu - self._cpu
        asleep = silent and status not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        self.spent += max(worked, _TICK if asleep else 0)
        self._cpu, self._ticked = cpu, time.monotonic()
        if too_big:
            raise Stopped("out_of_memory")
        backstop = self._started + 5 + _BACKSTOP * self.allowance
        if self.spent > self.allowance or self._ticked > min(backstop, self.deadline):
            raise Stopped("timeout")

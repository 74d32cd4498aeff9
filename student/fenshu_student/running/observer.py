"""Asks a worker to observe cases, and reads what it sends."""

from collections.abc import Iterator

from fenshu_student.cases.observation import Observation, Returned, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.running import channel, wire
from fenshu_student.running.process import Lost, Worker, crashed
from fenshu_student.running.relay import Relay
from fenshu_student.values.others import Opaque

# How much oversized wrong answers may weigh together. Past that they are dropped unread.
MOST_EXCESS_BYTES = 4 << 20


class Observer:
    def __init__(self, memory_mb: int, relay: Relay | None = None) -> None:
        self._memory_mb, self._relay, self._excess = memory_mb, relay, 0

    def observe(
        self, worker: Worker, task: Task, arguments: bytes, expected_sizes: list[int]
    ) -> Iterator[Observation]:
        worker.request("observe", *task)
        worker.send(channel.DATA, arguments)
        yield from (self._receive(worker, size) for size in expected_sizes)
        wire.reply(worker, bool)

    def _receive(self, worker: Worker, expected_size: int) -> Observation:
        measures = None
        while True:
            kind, payload = worker.receive()
            if kind == channel.VALUE:
                return Returned(self._value(payload, expected_size), *measures or ())
            if kind == channel.RAISED:
                return wire.raised(payload)
            if kind == channel.NO_MEMORY:
                raise Lost(Stopped("out_of_memory", self._memory_mb))
            if kind == channel.MEASURES and measures is None:
                measures = wire.measures(payload)
            elif kind == channel.CALL and self._relay:
                self._relay.answer(worker, payload)
            else:
                raise crashed()

    def _value(self, payload: bytes, expected_size: int) -> object:
        excess = wire.excess(payload, expected_size)
        if self._excess + excess > MOST_EXCESS_BYTES:
            return Opaque("huge value")
        self._excess += excess
        return wire.value(payload)

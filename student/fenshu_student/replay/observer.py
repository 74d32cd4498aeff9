"""Asks a worker to observe cases, and reads what it sends."""

from collections.abc import Iterator, Sequence

from fenshu_student.cases.checks import Awaited
from fenshu_student.cases.observation import Observation, Returned, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.replay import protocol, wire
from fenshu_student.replay.process import Lost, Worker, crashed
from fenshu_student.values.others import Opaque

# Oversized wrong answers may take this much memory together. Past that they are dropped unread.
MAX_EXCESS_BYTES = 4 << 20


class Observer:
    def __init__(self, memory_mb: int) -> None:
        self._memory_mb, self._excess = memory_mb, 0

    def observe(
        self, worker: Worker, task: Task, cases: bytes, awaited: Sequence[Awaited], bytes_in_use: int
    ) -> Iterator[Observation]:
        """The answer gets its memory on top of `bytes_in_use`."""
        worker.request("observe", bytes_in_use, task)
        worker.send(protocol.DATA, cases)
        for expectation in awaited:
            yield self._receive(worker, expectation)
        wire.reply(worker, bool)

    def _receive(self, worker: Worker, awaited: Awaited) -> Observation:
        measures = None
        while True:
            kind, payload = worker.receive()
            if kind == protocol.VALUE:
                if payload == awaited.payload and awaited.returned and not measures:
                    return awaited.returned
                return Returned(self._value(payload, awaited.count_of_numbers), *measures or ())
            if kind == protocol.RAISED:
                return wire.raised(payload)
            if kind == protocol.NO_MEMORY:
                raise Lost(Stopped("out_of_memory", self._memory_mb))
            if kind == protocol.MEASURES and measures is None:
                measures = wire.measures(payload)
            else:
                raise crashed()

    def _value(self, payload: bytes, expected_size: int) -> object:
        excess = wire.excess(payload, expected_size)
        if self._excess + excess > MAX_EXCESS_BYTES:
            return Opaque("huge value")
        self._excess += excess
        return wire.value(payload)

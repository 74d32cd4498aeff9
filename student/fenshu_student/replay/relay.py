"""Has the reference answer a submission's calls to its failing functions and classes, from a worker of its own."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import count

from fenshu_student.cases.observation import Stopped
from fenshu_student.cases.stand_in import Caller, StandIn
from fenshu_student.replay import protocol, wire
from fenshu_student.replay.process import Deadline, Lost, Worker, crashed
from fenshu_student.replay.workers import Workers
from fenshu_student.values import codec

MAX_CALLS = 300_000
MAX_CALL_BYTES = 16 << 20
_MAX_DEPTH = 30
# What a call costs the submission in packing and unpacking, which is given back.
_CALL_SECONDS = 150e-6
_REFUSAL = codec.dumps(
    [protocol.ERROR, ["ValueError", "the grader cannot answer a call with these arguments"], {}]
)

CallBack = Callable[[bytes], bytes]
"""Answers a call of the reference's to a function that it was passed."""


class Reference:
    """Its worker starts when it is first needed. The arguments are the student's, so it has limits too."""

    def __init__(self, workers: Workers, statements: Callable[[], Iterable[str]], deadline: Deadline) -> None:
        self._workers, self._statements, self._deadline = workers, statements, deadline
        self._worker: Worker | None = None
        self.numbers = count()

    def answer(self, call: bytes, caller: Caller, seconds: float, call_back: CallBack) -> tuple[bytes, float]:
        """Gives the reply and its time."""
        worker = self._started()
        try:
            worker.allow(Stopped("timeout", self._workers.limits.seconds), self._deadline, seconds)
            worker.request("answer", caller)
            return self.passed_on(call, call_back), worker.spent
        except BaseException:
            self._workers.end(worker)  # It may be in the middle of the call.
            raise

    def passed_on(self, call: bytes, call_back: CallBack) -> bytes:
        """Gives the reply to a call that the worker is ready for, as it is while it calls back."""
        assert self._worker
        self._worker.send(protocol.DATA, call)
        while (frame := self._worker.receive())[0] == protocol.CALL:
            self._worker.send(protocol.DATA, call_back(frame[1]))
        return frame[1]

    def _started(self) -> Worker:
        if self._worker is None or self._worker not in self._workers.alive:
            self._worker = self._workers.start_apart()
            self._worker.allow(Stopped("timeout", 2 * self._workers.limits.cell_seconds), self._deadline)
            for statement in self._statements():
                # One that fails here is none that an answer needs, or the release would have said so.
                wire.run_reference(self._worker, statement)
        return self._worker


class Relay:
    def __init__(self, reference: Reference, stand_ins: Mapping[str, StandIn], seconds: float) -> None:
        """The reference may take `seconds` over all the calls."""
        self.stand_ins = stand_ins
        self.called: dict[str, None] = {}
        """The functions and classes that it has answered for, in order."""
        self._reference, self._seconds, self._calls = reference, seconds, 0
        self._allowed, self._caller = seconds, Caller(next(reference.numbers), tuple(stand_ins))

    def anew(self) -> "Relay":
        """Gives a new relay, for work that must not use up what is allowed for grading."""
        return Relay(self._reference, self.stand_ins, self._allowed)

    def is_like(self, other: "Relay | None") -> bool:
        """Says whether the two stand in for the same answers, in the same way."""
        return other is not None and _ways(self.stand_ins) == _ways(other.stand_ins)

    def answer(self, worker: Worker, call: bytes, depth: int = 0) -> None:
        """`depth` counts the calls back to the submission that are under way."""
        self._count(worker, call)
        call_back = partial(self._call_back, worker, depth + 1)
        if depth > _MAX_DEPTH or not self._admits(_title(call)):
            reply = _REFUSAL
        elif depth:
            reply = self._reference.passed_on(call, call_back)
        else:
            reply, spent = self._reference.answer(call, self._caller, max(self._seconds, 0.5), call_back)
            self._seconds -= spent
        worker.send(protocol.DATA, reply)

    def _admits(self, title: str) -> bool:
        """The reference itself knows which functions it has lent to this caller."""
        name, _, method = title.partition(".")
        if name in self.stand_ins and self.stand_ins[name].answers(method):
            self.called[name] = None
            return True
        return title.startswith(protocol.LENT)

    def _call_back(self, worker: Worker, depth: int, call: bytes) -> bytes:
        self._count(worker, call)
        worker.send(protocol.DATA, call)
        while (frame := worker.receive())[0] == protocol.CALL:
            self.answer(worker, frame[1], depth)
        # The reference would take any other title for a call.
        if frame[0] != protocol.VALUE or _title(frame[1]) not in protocol.ENDINGS:
            raise crashed()
        return frame[1]

    def _count(self, worker: Worker, call: bytes) -> None:
        self._calls += 1
        if self._calls > MAX_CALLS:
            raise Lost(worker.stop)
        worker.allowance += _CALL_SECONDS + len(call) * 2e-9


def _ways(stand_ins: Mapping[str, StandIn]) -> dict[str, bool]:
    return {name: each.example is not None for name, each in stand_ins.items()}


def _title(message: bytes) -> str:
    sent = wire.value(message) if len(message) <= MAX_CALL_BYTES else None
    return sent[0] if type(sent) is list and sent and type(sent[0]) is str else ""

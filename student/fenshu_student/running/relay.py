"""Has the reference answer a submission's calls to its failing functions and classes, from a worker of its own."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from fenshu_student.cases.observation import Stopped
from fenshu_student.cases.stand_in import StandIn
from fenshu_student.running import channel, wire
from fenshu_student.running.process import Deadline, Lost, Worker, crashed
from fenshu_student.running.workers import Workers
from fenshu_student.values import codec

MOST_CALLS = 300_000
MOST_CALL_BYTES = 16 << 20
# What a call costs the submission in packing and unpacking, which is given back.
_CALL_SECONDS = 150e-6
_REFUSAL = codec.dumps(["error", ["ValueError", "the grader cannot answer a call with these arguments"], {}])


class Reference:
    """Its worker starts when it is first needed. The arguments are the student's, so it has limits too."""

    def __init__(self, workers: Workers, statements: Callable[[], Iterable[str]], deadline: Deadline) -> None:
        self._workers, self._statements, self._deadline = workers, statements, deadline
        self._worker: Worker | None = None

    def answer(
        self, call: bytes, relayed: list[str], seconds: float, call_back: Callable[[bytes], bytes]
    ) -> tuple[bytes, float]:
        """Gives the reply and its time. `call_back` answers the reference's calls to functions that it was passed."""
        worker = self._started()
        try:
            worker.allow(Stopped("timeout", self._workers.limits.seconds), self._deadline, seconds)
            worker.request("answer", relayed)
            worker.send(channel.DATA, call)
            while (frame := worker.receive())[0] == channel.CALL:
                worker.send(channel.DATA, call_back(frame[1]))
            return frame[1], worker.spent
        except Lost:
            self._workers.end(worker)
            raise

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
        self._allowed = seconds

    def anew(self) -> "Relay":
        """Gives a new relay, for work that must not use up what is allowed for grading."""
        return Relay(self._reference, self.stand_ins, self._allowed)

    def answer(self, worker: Worker, call: bytes) -> None:
        self._count(worker, call)
        sent = wire.value(call) if len(call) <= MOST_CALL_BYTES else None
        called = sent[0] if type(sent) is list and sent and type(sent[0]) is str else ""
        name, _, method = called.partition(".")
        if name not in self.stand_ins or not self.stand_ins[name].answers(method):
            worker.send(channel.DATA, _REFUSAL)
            return
        self.called[name] = None
        reply, spent = self._reference.answer(
            call, [*self.stand_ins], max(self._seconds, 0.5), partial(self._call_back, worker)
        )
        self._seconds -= spent
        worker.send(channel.DATA, reply)

    def _call_back(self, worker: Worker, call: bytes) -> bytes:
        self._count(worker, call)
        worker.send(channel.DATA, call)
        kind, payload = worker.receive()
        if kind != channel.VALUE:  # The function raised, or called a helper in turn.
            raise crashed()
        return payload

    def _count(self, worker: Worker, call: bytes) -> None:
        self._calls += 1
        if self._calls > MOST_CALLS:
            raise Lost(worker.stop)
        worker.allowance += _CALL_SECONDS + len(call) * 2e-9

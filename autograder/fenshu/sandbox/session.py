"""Keeps one program loaded in a worker, and starts another whenever that one is lost or suspect."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from fenshu.intake.program import Program
from fenshu.sandbox import channel, wire
from fenshu.sandbox.loading import Loader
from fenshu.sandbox.parcel import Parcel
from fenshu.sandbox.process import Stopped, WorkerProcess
from fenshu.sandbox.sandbox import Sandbox
from fenshu_student import codec
from fenshu_student.calling import Answer

# How much oversized wrong answers may weigh, for each question. Past that they are dropped unread.
MOST_EXCESS_BYTES = 4 << 20
MOST_CALLS = 300_000
MOST_CALL_BYTES = 16 << 20
# What a call to the judge costs the worker in packing and unpacking, which is given back.
_CALL_SECONDS = 150e-6


class Task(NamedTuple):
    """A function to call on some cases."""

    name: str
    cases: Parcel
    expected_sizes: list[int]
    """One for each case. They stay with the judge."""
    most_numbers: int
    forbidden: tuple[str, ...]


class Helpers(NamedTuple):
    """Functions of the submission that the reference answers, from a worker of its own."""

    arities: Mapping[str, int]
    reference: "Session"


class Session:
    def __init__(
        self, sandbox: Sandbox, program: Program, deadline: float, is_reference: bool = False
    ) -> None:
        self.program, self.sandbox, self.deadline = program, sandbox, deadline
        self.loader = Loader(program, sandbox.environment.limits)
        self.troubled: set[str] = set()
        """The functions that were too slow, or worse, for `run_together` in a worker of their own."""
        self.spent = 0.0
        """Seconds charged for the latest task."""
        self._is_reference = is_reference
        self._worker: WorkerProcess | None = None
        self._has_run: set[str] = set()
        self._excess: Counter[str] = Counter()

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

    def discard(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def has_run_only(self, name: str) -> bool:
        return self._worker is None or self._has_run <= {name}

    def isolate(self, name: str) -> None:
        """Gives up the worker if it has run another question."""
        if not self.has_run_only(name):
            self.discard()

    def start(self) -> WorkerProcess:
        """A worker with the program loaded."""
        while self._worker is None:
            if time.monotonic() > self.deadline:
                raise Stopped("timeout")
            self._worker = self.sandbox.launch(clean=not self._is_reference)
            self._worker.deadline = self.deadline
            self._has_run = set()
            if self._is_reference:
                self._worker.request("leave_scratch")
            try:
                if not self.loader.load(self._worker):
                    self.discard()
            except Stopped as stop:
                self.discard()
                if time.monotonic() < self.deadline:
                    raise RuntimeError("a worker stopped before it ran any of the submission") from stop
        return self._worker

    def read(self, name: str) -> Any:
        """The value of a variable."""
        for _ in range(2):
            with suppress(Stopped):
                worker = self.start()
                worker.allow(1)
                worker.request("read", name)
                return wire.short_answer(worker.receive()[1])
            self.discard()
        return codec.Opaque("unreadable")

    def run_together(self, task: Task, seconds: float) -> list[Answer] | None:
        """The quick way: one reply for all the cases. None if the worker had to be given up."""
        is_alone = self.has_run_only(task.name)
        with suppress(Stopped):
            size = sum(task.expected_sizes) + 30 * len(task.expected_sizes)
            kind, payload = self._begin(task, seconds, None, one_by_one=False).receive(20_000 + 64 * size)
            answers = [] if kind != channel.ANSWERS or wire.excess(payload, size) else wire.answers(payload)
            if len(answers) == len(task.expected_sizes) and not answers[-1].stopped:
                return answers
        self.discard()
        if is_alone:
            self.troubled.add(task.name)
        return None

    def run_one_by_one(self, task: Task, seconds: float, helpers: Helpers | None = None) -> Iterator[Answer]:
        """The careful way, in a worker of its own. It ends early with an answer that was `stopped`."""
        self.spent, finished = 0.0, False
        try:
            worker = self._begin(task, seconds, helpers, one_by_one=True)
            calls_left = iter(range(MOST_CALLS))
            for size in task.expected_sizes:
                try:
                    payload = self._next_reply(worker, helpers, calls_left)
                finally:
                    self.spent = max(0.0, seconds - (worker.allowance - worker.spent))
                yield self._answer_in(payload, task.name, size)
            finished = helpers is None
        except Stopped as stop:
            yield Answer(stopped=stop.reason)
        finally:
            if not finished:
                self.discard()

    def _next_reply(self, worker: WorkerProcess, helpers: Helpers | None, calls_left: Iterator[int]) -> bytes:
        while True:
            kind, payload = worker.receive()
            if kind == channel.ANSWERS:
                return payload
            if kind != channel.CALL or helpers is None:
                raise Stopped("crash")
            if next(calls_left, None) is None:
                raise Stopped("timeout")
            worker.allowance += _CALL_SECONDS + len(payload) * 2e-9
            worker.send(channel.REPLY, self._relay(payload, helpers))

    def _answer_in(self, payload: bytes, question: str, expected_size: int) -> Answer:
        if excess := wire.excess(payload, expected_size):
            if self._excess[question] + excess > MOST_EXCESS_BYTES:
                return Answer(codec.Opaque("huge value"))
            self._excess[question] += excess
        answers = wire.answers(payload)
        if len(answers) != 1 or answers[0].stopped:
            raise Stopped(answers[0].stopped if len(answers) == 1 else "crash")
        return answers[0]

    def _begin(self, task: Task, seconds: float, helpers: Helpers | None, one_by_one: bool) -> WorkerProcess:
        if one_by_one:
            self.isolate(task.name)
        worker = self.start()
        if helpers:
            helpers.reference.start().allow(2 * self.sandbox.environment.limits.seconds)
            worker.request("replace", dict(helpers.arities))
        self._has_run.add(task.name)
        worker.allow(seconds)
        worker.request("run", task.name, task.cases.outline, task.most_numbers, task.forbidden, one_by_one)
        worker.send(channel.NUMBERS, task.cases.numbers)
        return worker

    def _relay(self, call: bytes, helpers: Helpers) -> bytes:
        try:
            name = codec.loads(call)[0] if len(call) <= MOST_CALL_BYTES else None
        except (codec.DecodeError, TypeError, LookupError):
            raise Stopped("crash") from None
        if not isinstance(name, str) or name not in helpers.arities:
            return codec.dumps(
                [None, ["ValueError", "these arguments are too large for the grader to answer"]]
            )
        try:
            reference = helpers.reference.start()
            reference.request("answer", call)
            return reference.receive()[1]
        except Stopped:
            helpers.reference.discard()
            raise

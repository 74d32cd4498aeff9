"""Keeps one program loaded in a worker, and starts another whenever that one is lost or suspect."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from fenshu.intake.program import Program
from fenshu.intake.statements import Statement
from fenshu.sandbox import channel, wire
from fenshu.sandbox.process import Stopped, WorkerProcess
from fenshu.sandbox.sandbox import Sandbox
from fenshu_student import codec
from fenshu_student.calling import Answer, Raised
from fenshu_student.feedback import Cause

# A top-level statement that no answer seems to need gets a moment, and all of them together a little longer.
SCRATCH_SECONDS = 0.1
ALL_SCRATCH_SECONDS = 1.0
MOST_FULL_HANGS = 3
MOST_ANSWER_BYTES = 64 << 20
MOST_CALLS = 300_000
MOST_CALL_BYTES = 16 << 20
# What a call to the judge costs the worker in packing and unpacking, which is given back.
_CALL_SECONDS = 150e-6


class Task(NamedTuple):
    """A function to call on some cases."""

    name: str
    packed_cases: bytes
    case_count: int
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
        self.absent: set[str] = set()
        """The questions that have no function, or only a blank one."""
        self.spent = 0.0
        """Seconds charged for the latest task."""
        self._is_reference = is_reference
        self._worker: WorkerProcess | None = None
        self._is_fresh = False
        self._left_out: dict[Statement, str] = {}
        self._errors: dict[Statement, Raised] = {
            each: each.error for each in program.statements if each.error
        }
        self._scratch_spent = 0.0

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

    @property
    def causes(self) -> dict[str, Cause]:
        """For each name, the last top-level statement that failed to define it."""
        return {
            name: Cause(each.frame, self._errors.get(each) or Raised("", ""), self._left_out.get(each, ""))
            for each in self.program.statements
            if each in self._errors or each in self._left_out
            for name in each.binds
        }

    def discard(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def start(self, fresh: bool = False) -> WorkerProcess:
        """A worker with the program loaded. A `fresh` one has run nothing else."""
        if fresh and not self._is_fresh:
            self.discard()
        while self._worker is None:
            if time.monotonic() > self.deadline:
                raise Stopped("timeout")
            self._worker = self.sandbox.launch(clean=not self._is_reference)
            self._worker.deadline = self.deadline
            self._is_fresh = True
            if self._is_reference:
                self._worker.request("leave_scratch")
            self._load(self._worker)
        return self._worker

    def read(self, name: str) -> Any:
        """The value of a variable."""
        for fresh in (False, True):
            with suppress(Stopped):
                worker = self.start(fresh)
                worker.allow(1)
                worker.request("read", [name])
                return wire.values(worker.receive()[1], 1)[0]
            self.discard()
        return codec.Opaque("unreadable")

    def run_together(self, task: Task, seconds: float) -> list[Answer] | None:
        """The quick way: one reply, from whatever worker there is. None at the first sign of trouble."""
        try:
            worker = self._begin(task, seconds, None, one_by_one=False)
            kind, payload = worker.receive()
            answers = wire.answers(payload)
        except Stopped:
            self.discard()
            return None
        return answers if kind == channel.ANSWERS and len(answers) == task.case_count else None

    def run_one_by_one(self, task: Task, seconds: float, helpers: Helpers | None = None) -> Iterator[Answer]:
        """The careful way, in a fresh worker. It ends early with an answer that was `stopped`."""
        self.spent, received, finished = 0.0, 0, False
        try:
            worker = self._begin(task, seconds, helpers, one_by_one=True)
            calls = 0
            for _ in range(task.case_count):
                try:
                    while (frame := worker.receive())[0] == channel.CALL and helpers and calls < MOST_CALLS:
                        calls += 1
                        worker.allowance += _CALL_SECONDS + len(frame[1]) * 2e-9
                        worker.send(channel.REPLY, self._relay(frame[1], helpers))
                finally:
                    self.spent = max(0.0, seconds - (worker.allowance - worker.spent))
                received += len(frame[1])
                if frame[0] != channel.ANSWERS or received > MOST_ANSWER_BYTES:
                    raise Stopped(
                        {channel.CALL: "timeout", channel.ANSWERS: "out_of_memory"}.get(frame[0], "crash")
                    )
                answers = wire.answers(frame[1])
                if len(answers) != 1 or answers[0].stopped:
                    raise Stopped(answers[0].stopped if len(answers) == 1 else "crash")
                yield answers[0]
            finished = helpers is None
        except Stopped as stop:
            yield Answer(stopped=stop.reason)
        finally:
            if not finished:
                self.discard()

    def _begin(self, task: Task, seconds: float, helpers: Helpers | None, one_by_one: bool) -> WorkerProcess:
        worker = self.start(fresh=one_by_one)
        if helpers:
            helpers.reference.start().allow(2 * self.sandbox.environment.limits.seconds)
            worker.request("replace", dict(helpers.arities))
        self._is_fresh = False
        worker.allow(seconds)
        worker.request("run", task.name, task.packed_cases, task.most_numbers, task.forbidden, one_by_one)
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

    def _load(self, worker: WorkerProcess) -> None:
        """Runs the top-level statements. One that hangs or kills the worker is left out from then on."""
        program = self.program
        statements = [each for each in program.statements if each.code and self._may_run(each)]
        listed = [(i, each.code, each.binds, each in program.needed) for i, each in enumerate(statements)]
        modules = {name: [each.code for each in body if each.code] for name, body in program.modules.items()}
        worker.request("load", listed, dict(program.sources), modules, program.questions)
        current, announcements = None, 0
        try:
            while (frame := worker.receive())[0] == channel.STATEMENT:
                self._charge(current, worker)
                index, announcements = int.from_bytes(frame[1][:4], "little"), announcements + 1
                if index >= len(statements) or announcements > 3 * len(statements):
                    raise Stopped("crash")
                current = statements[index]
                worker.allow(self._allowance(current))
                if not self._may_run(current):
                    raise Stopped("timeout")
            errors, self.absent = wire.loaded(frame[1])
            self._errors |= {statements[i]: error for i, error in errors.items() if 0 <= i < len(statements)}
        except Stopped as stop:
            self._charge(current, worker)
            self.discard()
            if current is None and time.monotonic() < self.deadline:
                raise RuntimeError("a worker stopped before it ran any of the submission") from stop
            if current:
                self._left_out[current] = stop.reason

    def _is_scratch(self, statement: Statement) -> bool:
        return statement not in self.program.needed and not (statement.is_import or statement.is_definition)

    def _may_run(self, statement: Statement) -> bool:
        worn_out = self._scratch_spent > ALL_SCRATCH_SECONDS and self._is_scratch(statement)
        return statement not in self._left_out and not worn_out

    def _charge(self, statement: Statement | None, worker: WorkerProcess) -> None:
        if statement and self._is_scratch(statement):
            self._scratch_spent += worker.spent + 0.001

    def _allowance(self, statement: Statement) -> float:
        hangs = sum(
            reason == "timeout" and not self._is_scratch(each) for each, reason in self._left_out.items()
        )
        if self._is_scratch(statement):
            return SCRATCH_SECONDS
        return self.sandbox.environment.limits.seconds if hangs < MOST_FULL_HANGS else 5 * SCRATCH_SECONDS

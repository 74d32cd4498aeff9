"""Watches a worker run a program's top-level statements, and leaves out those that run away."""

from fenshu.intake.program import Program
from fenshu.intake.statements import Statement
from fenshu.sandbox import channel, wire
from fenshu.sandbox.limits import Limits
from fenshu.sandbox.process import Stopped, WorkerProcess
from fenshu.sandbox.top_level import MOST_TRIES, Step
from fenshu_student.calling import Raised
from fenshu_student.feedback import Cause

# A statement that no answer seems to need gets a moment, and all of them together a little longer.
SCRATCH_SECONDS = 0.1
ALL_SCRATCH_SECONDS = 1.0
MOST_FULL_HANGS = 3


class Loader:
    """What it learns of a statement holds for every later worker, so they all start alike."""

    def __init__(self, program: Program, limits: Limits) -> None:
        self._program, self._limits = program, limits
        self.absent: set[str] = set()
        """The questions that have no function, or only a blank one."""
        self._runnable = [each for each in program.every_statement if each.code]
        self._errors: dict[Statement, Raised] = {
            each: each.error for each in program.statements if each.error
        }
        self._finished: set[Statement] = set()
        self._left_out: dict[Statement, str] = {}
        self._scratch_spent, self._hangs = 0.0, 0

    @property
    def causes(self) -> dict[str, Cause]:
        """For each name, the last top-level statement that failed to define it."""
        return {
            name: Cause(each.frame, self._errors.get(each) or Raised("", ""), self._left_out.get(each, ""))
            for each in self._program.statements
            if each in self._errors or each in self._left_out
            for name in each.binds
        }

    def load(self, worker: WorkerProcess) -> bool:
        """False if the worker was lost to a statement, which the next one will not run."""
        self._request(worker)
        current: Statement | None = None
        try:
            for _ in range(MOST_TRIES * len(self._runnable) + 1):
                kind, payload = worker.receive()
                self._settle(current, worker)
                if kind != channel.STATEMENT:
                    errors, self.absent = wire.loaded(payload)
                    self._errors |= {each: errors[i] for i, each in enumerate(self._runnable) if i in errors}
                    return True
                current = self._runnable[int.from_bytes(payload[:4], "little") % max(1, len(self._runnable))]
                worker.allow(self._allowance(current))
                if not self._may_run(current):
                    raise Stopped("timeout")
            raise Stopped("crash")
        except Stopped as stop:
            if current is None:
                raise
            self._settle(current, worker)
            self._left_out[current] = stop.reason
            self._hangs += stop.reason == "timeout" and not self._is_scratch(current)
            return False

    def _request(self, worker: WorkerProcess) -> None:
        program = self._program
        steps = {
            each: tuple(Step(number, each.code, each.binds, self._is_scratch(each)))
            for number, each in enumerate(self._runnable)
            if each.code and self._may_run(each)
        }
        bodies = {"__main__": program.statements, **program.modules}
        listed = {name: [steps[each] for each in body if each in steps] for name, body in bodies.items()}
        spare_bytes = self._limits.memory_mb * 3 // 4 << 20
        worker.request(
            "load", listed, dict(program.sources), program.questions, program.reused_names, spare_bytes
        )

    def _is_scratch(self, statement: Statement) -> bool:
        return not (statement.is_definition or statement.is_import or statement in self._program.may_matter)

    def _may_run(self, statement: Statement) -> bool:
        if statement in self._left_out:
            return False
        return (
            statement in self._finished
            or self._scratch_spent < ALL_SCRATCH_SECONDS
            or not self._is_scratch(statement)
        )

    def _settle(self, statement: Statement | None, worker: WorkerProcess) -> None:
        if statement and statement not in self._finished:
            self._finished.add(statement)
            self._scratch_spent += (worker.spent + 0.001) * self._is_scratch(statement)

    def _allowance(self, statement: Statement) -> float:
        if statement in self._finished:
            return 2 * self._limits.seconds
        if self._is_scratch(statement):
            return SCRATCH_SECONDS
        return self._limits.seconds if self._hangs < MOST_FULL_HANGS else 5 * SCRATCH_SECONDS

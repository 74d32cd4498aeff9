"""Runs answers in this process, as the notebook's own checks do."""

import time
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field, replace
from typing import Any

from fenshu_student.cases.case import Case
from fenshu_student.cases.checks import Checks
from fenshu_student.cases.observation import Cause, Observation, Returned, Stopped
from fenshu_student.cases.runner import Run
from fenshu_student.cases.task import Task
from fenshu_student.kernel.answers import Answers
from fenshu_student.kernel.calling import observing
from fenshu_student.kernel.editor import Editor
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.printed import Printed, displays_printed
from fenshu_student.kernel.reach import names_reached
from fenshu_student.kernel.subjects import SUBJECTS
from fenshu_student.time_limit import SLOWDOWN, TimeIsUp, time_limit
from fenshu_student.values import codec

_MAX_PRINTED, _MAX_PRINTED_LINES = 1500, 12


@dataclass
class KernelRunner:
    """Each check gets a runner of its own, which keeps what that check printed."""

    namespace: dict[str, Any]
    own_code: OwnCode = field(default_factory=OwnCode)
    causes: Mapping[str, Cause] = field(default_factory=dict)
    memory_mb: int = 0
    """The limit that feedback names. Nothing enforces it here."""
    printed: dict[int, str] = field(default_factory=dict)
    """The first lines that each case printed."""
    answers: Answers | None = None
    """It is needed for an answer in a module or a class."""
    _editors: dict[Task, Editor] = field(default_factory=dict)

    def has_answer(self, checks: Checks) -> bool:
        if self.answers:
            return self.answers.is_given(checks.task)
        return SUBJECTS[checks.task.subject].is_given(self.namespace.get(checks.id))

    def names_reached(self, checks: Checks) -> set[str]:
        if self.answers:
            return self.answers.names_reached(checks.id)
        return names_reached(self.namespace.get(checks.id), self.namespace, self.own_code)

    def uses_matplotlib(self, checks: Checks) -> bool:
        used = (self.namespace.get(name) for name in self.names_reached(checks))
        modules = (getattr(value, "__module__", None) or getattr(value, "__name__", "") for value in used)
        return any(str(module).startswith(("matplotlib", "pylab")) for module in modules)

    def run(self, checks: Checks, cases: range, seconds: float, limit: float) -> Run:
        run, printed = self._run(checks.task, checks.cases[cases.start : cases.stop], seconds, limit)
        self.printed.update(zip(cases, printed))
        return run

    def run_task(self, task: Task, cases: Sequence[Case], seconds: float) -> Run:
        return self._run(task, cases, seconds, seconds)[0]

    def close(self) -> None:
        """The notebook's own kernel keeps whatever a check leaves in it."""

    def _run(self, task: Task, cases: Sequence[Case], seconds: float, limit: float) -> tuple[Run, list[str]]:
        seen: list[Observation] = []
        stream, printed, started = Printed(_MAX_PRINTED, _MAX_PRINTED_LINES), [], time.monotonic()
        watch = observing(task, self.namespace, self.own_code, self._editors, (TimeIsUp, KeyboardInterrupt))
        # An imported test may show a picture on purpose, and runs only once.
        as_text = displays_printed(lambda: task.subject != "test")
        with redirect_stdout(stream), redirect_stderr(stream), as_text, watch as observe:
            try:
                with time_limit(SLOWDOWN * seconds):
                    for case in cases:
                        observed = observe(
                            case.arguments, case.layout, case.use, case.is_traced, case.edited_run
                        )
                        seen.append(_as_sent(observed, task, self.memory_mb))
                        printed.append(stream.take())
                        if isinstance(seen[-1], Stopped):
                            break
            except TimeIsUp:
                seen[len(cases) - 1 :] = [Stopped("timeout", limit)]
                printed.append(stream.take())
        return Run(seen, (time.monotonic() - started) / SLOWDOWN), printed


def _as_sent(seen: Observation, task: Task, memory_mb: int) -> Observation:
    """A value is judged as it would arrive from a worker."""
    if isinstance(seen, Returned):
        return replace(seen, value=codec.carried(seen.value, task.max_numbers))
    return replace(seen, limit=memory_mb) if isinstance(seen, Stopped) else seen

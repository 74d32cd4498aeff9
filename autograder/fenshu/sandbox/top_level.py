"""In a worker: runs top-level statements one at a time, so that each fails alone."""

import mmap
import os
import sys
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from fenshu.sandbox.imports import student_modules
from fenshu.sandbox.inert import Inert
from fenshu_student.calling import Placer, Raised, describe

MOST_TRIES = 3


class Step(NamedTuple):
    number: int
    code: CodeType
    binds: frozenset[str]
    is_scratch: bool


class TopLevel:
    def __init__(self, announce: Callable[[int], None], placer: Placer, spare_bytes: int) -> None:
        self.failures: dict[int, Raised] = {}
        self._announce, self._placer, self._spare_bytes = announce, placer, spare_bytes
        self._tools: dict[str, Any] = {}

    def run(
        self, bodies: Mapping[str, Sequence[Any]], namespace: dict[str, Any], reused: Collection[str]
    ) -> None:
        steps = {name: [Step(*each) for each in body] for name, body in bodies.items()}
        main = steps.pop("__main__")

        def fill(module: ModuleType) -> None:
            for step in steps.get(module.__name__, ()):
                self._step(step, vars(module))

        sys.meta_path.append(student_modules(steps, fill))
        for _ in range(MOST_TRIES):
            for step in main:
                self._step(step, namespace)
                self._tools.update(
                    (name, namespace[name]) for name in step.binds if _is_tool(namespace.get(name))
                )
            # A cell may stand above the one that defines what it needs.
            main = [step for step in main if self._missed_a_name(step) and not step.binds <= namespace.keys()]
        # A function may import a module later, and nobody is watching statements then.
        self._announce = lambda _: None
        self._restore(namespace, reused)

    def _step(self, step: Step, namespace: dict[str, Any]) -> None:
        self._announce(step.number)
        had_room = step.is_scratch and self._has_room()
        try:
            exec(step.code, namespace)
            self.failures.pop(step.number, None)
        except MemoryError:
            os._exit(1)
        except BaseException as error:
            self.failures[step.number] = describe(error, self._placer)
        # What it holds would be missing from every question, so the judge is made to leave it out.
        if step.is_scratch and (threading.active_count() > 1 or (had_room and not self._has_room())):
            os._exit(1)

    def _has_room(self) -> bool:
        try:
            mmap.mmap(-1, self._spare_bytes).close()
        except (OSError, MemoryError):
            return False
        return True

    def _missed_a_name(self, step: Step) -> bool:
        return step.number in self.failures and bool(self.failures[step.number].missing)

    def _restore(self, namespace: dict[str, Any], reused: Collection[str]) -> None:
        """Undoes `softmax = softmax(x)` and `max = 3`, which came after the check that the student saw."""
        for name in reused:
            if not _is_tool(namespace.get(name)):
                if name in self._tools:
                    namespace[name] = self._tools[name]
                elif hasattr(sys.modules["builtins"], name):
                    namespace.pop(name, None)


def _is_tool(value: Any) -> bool:
    return isinstance(value, ModuleType) or (callable(value) and not isinstance(value, Inert))

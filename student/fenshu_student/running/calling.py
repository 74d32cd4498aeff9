"""The one place where an answer meets its cases, in a worker and in the notebook alike."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import compress, count
from typing import Any

from numpy import errstate

from fenshu_student.cases.case import Trying
from fenshu_student.cases.observation import Observation, Returned, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.running.class_state import ClassState
from fenshu_student.running.editor import Editor
from fenshu_student.running.figures import close_figures, open_figures
from fenshu_student.running.forbid import Watch
from fenshu_student.running.places import Places
from fenshu_student.running.steps import Steps
from fenshu_student.running.subjects import SUBJECTS, Turn
from fenshu_student.values.code import Code
from fenshu_student.values.walk import count_numbers, fingerprint, laid_out

Observe = Callable[[Sequence[Any], str, Code | None, bool, Trying | None], Observation]
"""Takes what `unpack_arguments` gives of a case."""


@contextmanager
def observing(
    task: Task, namespace: dict[str, Any], places: Places, let_through: tuple[type[BaseException], ...] = ()
) -> Iterator[Observe]:
    """A warning is never an error meanwhile, whatever the notebook has set."""
    caller = _Caller(task, namespace, places, let_through)
    with warnings.catch_warnings(), errstate(all="ignore"), caller.watch.installed():
        warnings.simplefilter("ignore")
        try:
            yield caller.observe
        finally:
            caller.state.restore()


class _Caller:
    """A class has thousands of cases for each student, so a plain one pays for nothing that it does not use."""

    def __init__(
        self,
        task: Task,
        namespace: dict[str, Any],
        places: Places,
        let_through: tuple[type[BaseException], ...],
    ) -> None:
        self._task, self._subject, self._places = task, SUBJECTS[task.subject], places
        self._let_through = let_through
        self._answer = self._subject.find(namespace, task.name)
        self._call, self._editor = partial(_call_answer, self._answer), Editor(task, namespace, places)
        self._figures = open_figures()
        self.watch = Watch(task.forbidden, task.must_call, namespace, places)
        self.state = ClassState(self._answer)

    def observe(
        self, arguments: Sequence[Any], layout: str, use: Code | None, is_traced: bool, trying: Trying | None
    ) -> Observation:
        self.state.restore()
        copies, steps = laid_out(arguments, layout), Steps(self._places) if is_traced else None
        before = [*map(fingerprint, copies)]
        given = tuple(map(steps.watched, copies)) if steps else copies
        call = partial(laid_out([use])[0], self._answer) if use else self._call
        run: Callable[[], Any] = partial(
            self._subject.use, Turn(self._task, self._answer, call, given, arguments, bool(use))
        )
        if steps:
            run = steps.counting(count_numbers(arguments))(run)
        if trying:
            run = partial(self._tried, run, Trying(*trying), lambda: any(map(_differs, copies, before)))
        try:
            with self.watch:
                value = run()
        except self._let_through:
            raise
        except MemoryError:
            return Stopped("out_of_memory")
        except BaseException as error:
            return self._places.describe(error)
        finally:
            close_figures(self._figures)
        changed = tuple(compress(count(), map(_differs, copies, before)))
        return Returned(value, changed, steps.count if steps else 0, tuple(self.watch.called))

    def _tried(self, run: Callable[[], Any], trying: Trying, has_changed: Callable[[], bool]) -> Any:
        with self._editor.edited(trying.edit, trying.rounds):
            return self._editor.survey(run, has_changed, trying.survey == "edits") if trying.survey else run()


def _call_answer(answer: Callable[..., Any], *arguments: Any) -> Any:
    return answer(*arguments)


def _differs(copy: Any, before: Any) -> bool:
    try:
        return bool(fingerprint(copy) != before)
    except Exception:  # The answer put something of its own into it, or the argument into itself.
        return True

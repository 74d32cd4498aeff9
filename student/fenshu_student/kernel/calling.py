"""Calls an answer on its cases, in a worker and in the notebook alike."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import compress, count
from typing import Any

from numpy import errstate

from fenshu_student.cases.case import EditedRun
from fenshu_student.cases.observation import Observation, Returned, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.kernel import pytorch
from fenshu_student.kernel.class_state import ClassState
from fenshu_student.kernel.editor import Editor
from fenshu_student.kernel.figures import close_figures, open_figures
from fenshu_student.kernel.forbid import Watch
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.steps import Steps
from fenshu_student.kernel.subjects import SUBJECTS, Invocation
from fenshu_student.values.code import Code
from fenshu_student.values.walk import count_numbers, fingerprint, fingerprints, laid_out

Observe = Callable[[Sequence[Any], str, Code | None, bool, EditedRun | None], Observation]
"""Takes what `pack_cases` keeps of a case."""


@contextmanager
def observing(
    task: Task,
    namespace: dict[str, Any],
    own_code: OwnCode,
    editors: dict[Task, Editor],
    let_through: tuple[type[BaseException], ...] = (),
) -> Iterator[Observe]:
    """Gives a function that runs one case. Warnings are ignored, whatever the notebook has set.

    A search for a line takes several runs, so `editors` is kept for as long as no cell runs.
    """
    if task not in editors:
        editors[task] = Editor(task, namespace, own_code)
    caller = _Caller(task, namespace, own_code, editors[task], let_through)
    with warnings.catch_warnings(), errstate(all="ignore"), pytorch.checking(), caller.watch.installed():
        warnings.simplefilter("ignore")
        try:
            yield caller.observe
        finally:
            caller.state.restore()


class _Caller:
    """Each student has thousands of cases, so a plain case skips all tracing and editing."""

    def __init__(
        self,
        task: Task,
        namespace: dict[str, Any],
        own_code: OwnCode,
        editor: Editor,
        let_through: tuple[type[BaseException], ...],
    ) -> None:
        self._task, self._own_code, self._let_through = task, own_code, let_through
        subject = SUBJECTS[task.subject]
        self._answer, self._use = subject.find(namespace, task.name), subject.use
        self._call, self._editor = partial(_call_answer, self._answer), editor
        self._figures = open_figures()
        self.watch = Watch(task.forbidden, task.must_call, namespace, own_code)
        self.state = ClassState(self._answer)

    def observe(
        self,
        arguments: Sequence[Any],
        layout: str,
        use: Code | None,
        is_traced: bool,
        edited_run: EditedRun | None,
    ) -> Observation:
        self.state.restore()
        copies = laid_out(arguments, layout)
        before = fingerprints(copies)
        call = partial(laid_out([use])[0], self._answer) if use else self._call
        invocation, steps = Invocation(self._task, self._answer, call, copies, arguments, use is not None), 0
        try:
            with self.watch:
                if edited_run:
                    value = self._edited(invocation, edited_run, before)
                elif is_traced:
                    value, steps = self._traced(invocation)
                else:
                    value = self._use(invocation)
        except self._let_through:
            raise
        except MemoryError:
            return Stopped("out_of_memory")
        except BaseException as error:
            return self._own_code.describe(error)
        finally:
            close_figures(self._figures)
        return Returned(value, _changed(copies, before), steps, (*self.watch.called,))

    def _traced(self, invocation: Invocation) -> tuple[Any, int]:
        steps = Steps(self._own_code)
        invocation.arguments = tuple(map(steps.watched, invocation.arguments))
        with steps.counting(count_numbers(invocation.originals)):
            value = self._use(invocation)
        return value, steps.count

    def _edited(self, invocation: Invocation, edited_run: EditedRun, before: list[Any]) -> Any:
        with self._editor.edited(edited_run.edits, edited_run.rounds):
            if edited_run.parts:
                return self._editor.origin(partial(self._use, invocation), *edited_run.parts)
            if not edited_run.survey:
                return self._use(invocation)
            return self._editor.survey(
                partial(self._use, invocation),
                lambda: bool(_changed(invocation.arguments, before)),
                edited_run.survey == "full",
            )


def _call_answer(answer: Callable[..., Any], *arguments: Any) -> Any:
    return answer(*arguments)


def _changed(arguments: Sequence[Any], before: list[Any]) -> tuple[int, ...]:
    try:
        if fingerprints(arguments) == before:
            return ()
    except Exception:  # `_differs` finds the argument at fault.
        pass
    return tuple(compress(count(), map(_differs, arguments, before)))


def _differs(copy: Any, before: Any) -> bool:
    try:
        return bool(fingerprint(copy) != before)
    except Exception:  # The answer put something of its own into it, or the argument into itself.
        return True

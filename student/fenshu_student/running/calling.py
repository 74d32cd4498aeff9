"""The one place where an answer meets its cases, in a worker and in the notebook alike."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from numpy import errstate

from fenshu_student.cases.case import Trying
from fenshu_student.cases.observation import Observation, Returned, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.running.class_state import ClassState
from fenshu_student.running.editor import Editor
from fenshu_student.running.figures import closing_new_figures
from fenshu_student.running.forbid import Watch
from fenshu_student.running.places import Places
from fenshu_student.running.steps import Steps
from fenshu_student.running.subjects import SUBJECTS, Turn
from fenshu_student.values.code import Code
from fenshu_student.values.walk import count_numbers, fingerprint, laid_out

Observe = Callable[[Sequence[Any], str, Code | None, bool, Trying | None], Observation]
"""Takes what `pack_arguments` gives of a case."""


@contextmanager
def observing(
    task: Task, namespace: dict[str, Any], places: Places, let_through: tuple[type[BaseException], ...] = ()
) -> Iterator[Observe]:
    """A warning is never an error meanwhile, whatever the notebook has set."""
    watch = Watch(task.forbidden, task.must_call, namespace, places)
    answer = SUBJECTS[task.subject].find(namespace, task.name)
    state, editor = ClassState(answer), Editor(task, namespace, places)
    with warnings.catch_warnings(), errstate(all="ignore"), watch.installed():
        warnings.simplefilter("ignore")
        try:
            yield partial(_observe, task, answer, state, watch, editor, places, let_through)
        finally:
            state.restore()


def _observe(
    task: Task,
    answer: Any,
    state: ClassState,
    watch: Watch,
    editor: Editor,
    places: Places,
    let_through: tuple[type[BaseException], ...],
    arguments: Sequence[Any],
    layout: str = "C",
    use: Code | None = None,
    is_traced: bool = False,
    trying: Trying | None = None,
) -> Observation:
    state.restore()
    copies, steps = laid_out(arguments, layout), Steps(places)
    before = [*map(fingerprint, copies)]
    given = tuple(map(steps.watched, copies)) if is_traced else copies
    call = partial(laid_out([use])[0] if use else _call_answer, answer)
    turn = Turn(task, answer, call, given, arguments, use is not None)
    run, (edit, rounds, survey) = partial(SUBJECTS[task.subject].use, turn), trying or Trying(None, 0)
    try:
        with (
            editor.edited(edit, rounds) if trying else nullcontext(),
            closing_new_figures(),
            watch.case(),
            steps.counting(count_numbers(arguments)) if is_traced else nullcontext(),
        ):
            value = (
                editor.survey(run, lambda: any(map(_differs, copies, before)), survey == "edits")
                if survey
                else run()
            )
    except let_through:
        raise
    except MemoryError:
        return Stopped("out_of_memory")
    except BaseException as error:
        return places.describe(error)
    changed = tuple(i for i, copy in enumerate(copies) if _differs(copy, before[i]))
    return Returned(value, changed, steps.count, tuple(watch.called))


def _call_answer(answer: Callable[..., Any], *arguments: Any) -> Any:
    return answer(*arguments)


def _differs(copy: Any, before: Any) -> bool:
    try:
        return bool(fingerprint(copy) != before)
    except Exception:  # The answer put something of its own into it, or the argument into itself.
        return True

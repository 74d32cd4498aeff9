"""The one place where an answer meets its cases, in a worker and in the notebook alike."""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from numpy import errstate

from fenshu_student.cases.observation import Observation, Returned, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.running.forbid import forbidding
from fenshu_student.running.places import Places
from fenshu_student.running.subjects import SUBJECTS
from fenshu_student.values.walk import fingerprint, laid_out

Observe = Callable[[Sequence[Any], str], Observation]
"""Takes a case's arguments and their layout."""


@contextmanager
def observing(
    task: Task, namespace: dict[str, Any], places: Places, let_through: tuple[type[BaseException], ...] = ()
) -> Iterator[Observe]:
    """A warning is never an error meanwhile, whatever the notebook has set."""
    with warnings.catch_warnings(), errstate(all="ignore"), forbidding(task.forbidden, namespace, places):
        warnings.simplefilter("ignore")
        use = partial(SUBJECTS[task.subject].use, namespace.get(task.name))
        yield partial(_observe, use, places, let_through)


def _observe(
    use: Callable[..., Any],
    places: Places,
    let_through: tuple[type[BaseException], ...],
    arguments: Sequence[Any],
    layout: str,
) -> Observation:
    copies, pyplot = laid_out(arguments, layout), sys.modules.get("matplotlib.pyplot")
    figures = pyplot.get_fignums() if pyplot else []
    try:
        value = use(*copies)
    except let_through:
        raise
    except MemoryError:
        return Stopped("out_of_memory")
    except BaseException as error:
        return places.describe(error)
    finally:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for number in set(pyplot.get_fignums()).difference(figures):
                pyplot.close(number)
    return Returned(value, tuple(i for i, copy in enumerate(copies) if _differs(copy, arguments[i])))


def _differs(copy: Any, original: Any) -> bool:
    try:
        return bool(fingerprint(copy) != fingerprint(original))
    except Exception:  # The answer put something of its own into it, or the argument into itself.
        return True

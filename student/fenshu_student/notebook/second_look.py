"""Keeps a browser from failing an answer that the grader would pass. No mark depends on any of this."""

import re
import sys
from dataclasses import replace
from typing import Any

import numpy as np

from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.finding import Finding
from fenshu_student.cases.observation import Observation, Raised, Returned
from fenshu_student.feedback.trouble import frame_text
from fenshu_student.kernel.forbid import Forbidden
from fenshu_student.kernel.kernel_runner import KernelRunner
from fenshu_student.kernel.reach import is_own
from fenshu_student.notebook import browser
from fenshu_student.notebook.numpy_in_browser import WIDER, wide_integers
from fenshu_student.notebook.phrases import say
from fenshu_student.notebook.views import NOT_JUDGED
from fenshu_student.values.walk import every_part, flattened, with_leaves

# A browser raises these in places where the grader may not: for its integers, its NumPy, or its lack of threads.
_DOUBTFUL_ERRORS = re.compile(
    r"too large to convert to C (long|ssize_t)|out of bounds for u?int32|index-sized integer"
    r"|from dtype\('u?int64'\) to dtype\('u?int32'\)"
    r"|only 0-dimensional arrays can be converted|^setting an array element with a sequence\.$"
    r"|unexpected keyword argument '(newshape|interpolation)'|np\.sum\(generator\)|3-dimensional vectors"
    r"|can't start new thread"
)


def looked_at_again(attempt: Attempt, runner: KernelRunner, notebook: dict[str, Any]) -> Attempt:
    """Tries the cases that failed once more, with integers of 64 bits."""
    checks, seen = attempt.checks, dict(attempt.observations)
    is_forbidden = any(
        isinstance(first, Raised) and first.kind == Forbidden.__name__ for first in seen.values()
    )
    if attempt.wrong and checks.task.runs_code and not (attempt.stops or is_forbidden):
        own = (vars(module) for module in list(sys.modules.values()) if is_own(module, runner.own_code))
        cases = [checks.cases[case] for case in attempt.wrong]
        with wide_integers([notebook, *own]):
            run = runner.run_task(checks.task, cases, checks.seconds)
        for case, again in zip(attempt.wrong, run.observations):
            if checks.is_right(case, again) or is_doubtful_error(seen[case]):
                seen[case] = again
    return Attempt(checks).extended(
        {case: _in_expected_types(observed, checks.cases[case].expected) for case, observed in seen.items()}
    )


def not_judged(attempt: Attempt, language: str) -> Finding | None:
    """Gives the finding for an answer whose every failure may be the browser's."""
    failed = [(attempt.observations[case], attempt.checks.cases[case]) for case in attempt.wrong]
    if not failed or attempt.broken_rules:
        return None
    for seen, case in failed:
        # An imported test that names the type may be asking for the default integer.
        names_type = attempt.checks.is_tied_to_its_check and "int64" in str(case.arguments)
        if not (is_doubtful_error(seen) or names_type or _has_wrapped_round(seen, case.expected)):
            return None
    headline = say(language, "cases_not_judged", count=len(failed), of=len(attempt.observations))
    return Finding("passed", headline, NOT_JUDGED, notes=why_not_judged(failed[0][0], language))


def why_not_judged(seen: Observation, language: str) -> tuple[str, ...]:
    if not isinstance(seen, Raised):
        return (say(language, "integers_in_browser"),)
    error = f"{seen.kind}: {seen.message}".removesuffix(": ").replace("`", "'")
    where = say(language, "raised_at", frame=frame_text(seen.frames[-1], language)) if seen.frames else ""
    differences = say(language, "browser_differs", here=np.__version__, there=browser.graders_numpy())
    return say(language, "raised_in_browser", error=error) + where, differences


def is_doubtful_error(seen: Observation) -> bool:
    return isinstance(seen, Raised) and bool(_DOUBTFUL_ERRORS.search(seen.message))


def _has_wrapped_round(seen: Observation, expected: Any) -> bool:
    if not isinstance(seen, Returned):
        return False
    got, want = flattened(seen.value)[1], flattened(expected)[1]
    if got.shape != want.shape:
        return False
    with np.errstate(all="ignore"):
        # A float holds a very large integer only roughly.
        is_multiple = ((got - want) % 2**32 == 0) | ((abs(want) > 2**53) & np.isfinite(want) & (got % 1 == 0))
    differs = got != want
    return bool(differs.any() and (is_multiple & (abs(got) < 2**32))[differs].all())


def _in_expected_types(seen: Observation, expected: Any) -> Observation:
    """The default integer of a browser stands for the grader's, where a question asks for a dtype."""
    if not isinstance(seen, Returned):
        return seen
    wanted = (
        part.dtype for part in every_part(expected) if type(part) is np.ndarray and part.dtype.kind in "iu"
    )

    def widened(leaf: Any) -> Any:
        if type(leaf) is not np.ndarray or leaf.dtype.kind not in "iu":
            return leaf
        wider = WIDER.get(leaf.dtype, leaf.dtype)
        return leaf.astype(wider) if next(wanted, leaf.dtype) == wider else leaf

    return replace(seen, value=with_leaves(seen.value, widened))

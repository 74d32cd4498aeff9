"""The tests that an author would write for a peer: a few asserts on small examples."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fenshu.course.assignment import Assignment
from fenshu.grading.bundle import Bundle
from fenshu_student.cases.matchers import Judged
from fenshu_student.questions.function import FunctionChecks
from fenshu_student.values.walk import count_numbers

EXAMPLES = 3


class PlainTest(NamedTuple):
    points: float
    code: str
    """Needs `np` and the answer, under the question's id."""


def plain_tests(assignment: Assignment, bundle: Bundle) -> dict[str, PlainTest]:
    tests = {}
    for checks in bundle.checks:
        right = getattr(assignment.reference.module, checks.id)
        if not isinstance(checks, FunctionChecks):
            lines = [f"assert {checks.id} == {right!r}"]
        elif isinstance(checks.matcher, Judged):
            lines = [assignment.judges, *_judged(checks, checks.matcher.judge.__name__)]
        else:
            lines = list(_compared(checks, right))
        tests[checks.id] = PlainTest(checks.points, "\n".join(lines))
    return tests


def _examples(checks: FunctionChecks) -> list[tuple[Any, ...]]:
    public = [case.arguments for case in checks.cases[: checks.groups[0].stop]]
    return sorted(public, key=count_numbers)[:EXAMPLES]


def _compared(checks: FunctionChecks, reference: Any) -> Iterator[str]:
    tolerance = f"rtol={checks.tolerance.relative}, atol={checks.tolerance.absolute}"
    for arguments in _examples(checks):
        yield f"got = {checks.id}(*{_literal(arguments)})"
        want = reference(*arguments)
        parts = (
            {f"got[{i}]": part for i, part in enumerate(want)} if isinstance(want, tuple) else {"got": want}
        )
        for got, part in parts.items():
            yield f"np.testing.assert_allclose({got}, {_literal(part)}, {tolerance})"


def _judged(checks: FunctionChecks, judge: str) -> Iterator[str]:
    yield "def as_arrays(value, depth):"
    yield "    return [as_arrays(part, depth - 1) for part in value] if depth else np.asarray(value, float)"
    depth, shape = 0, checks.cases[0].expected
    while isinstance(shape, list | tuple):
        depth, shape = depth + 1, shape[0]
    for arguments in map(_literal, _examples(checks)):
        yield f"assert {judge}(as_arrays({checks.id}(*{arguments}), {depth}), *{arguments}) is None"


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()!r}, dtype={value.dtype.name!r})"
    if isinstance(value, list | tuple):
        items = "".join(f"{_literal(item)}, " for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return repr(value.item() if isinstance(value, np.generic) else value)

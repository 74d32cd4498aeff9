"""Runs the tests on the master's own answers, which gives the values that they expect."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
from IPython.core.displayhook import DisplayHook

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, SourceLine
from fenshu.course.borrowing import borrowed
from fenshu.course.folder import files_under
from fenshu.course.tested import TEST_FILES, Test, Tested, as_python, parsed
from fenshu.release.tested.splitting import Split, split
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.cases.case import PUBLIC, Case, CaseGroup
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Observation, Raised, Returned, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.questions.comparing import holds
from fenshu_student.questions.tested import NOTE, Expected, Seen, TestedChecks
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.worker_runner import WorkerRunner
from fenshu_student.source.plan import plain_plan
from fenshu_student.source.program import Program
from fenshu_student.values.walk import count_numbers, opaque_part

TASK = Task("", "test", 4_000_000)
_MAX_SECONDS = 300
# A comparison of more numbers stays in the worker, since every submission would have to send them.
_MAX_NUMBERS = 50_000
_MAX_NOTES = 2000
# A right answer may be this many times as slow as the master.
_TIMES_AS_SLOW = 8


class Recorded(NamedTuple):
    checks: TestedChecks
    attempt: Attempt
    """The master's own."""
    weaker: list[SourceLine]
    """The tests whose verdict is reached in the worker, where a student's code could forge it."""
    seconds: float
    """What the master takes."""
    is_all_hidden: bool = False
    """Whether its public part cannot run without a hidden one."""


class _Planned(NamedTuple):
    test: Test
    code: str
    points: float


@contextmanager
def playing(sandbox: Sandbox, program: Program) -> Iterator[Playback]:
    with sandbox.workers_for(program) as workers:
        workers.furnish(program)
        yield Playback(workers, plain_plan(program), Deadline.after(24 * 3600), 1)


def as_cell(code: str) -> Case:
    """Gives a case that runs code as a notebook's cell, so that what it defines stays for the next case."""
    return Case((as_python(code), True, False, 0), None)


def sending(expression: str) -> str:
    """Gives a statement that sends a value of the master's out of the worker."""
    return f"{NOTE}(0, (), ({expression},))"


def values_sent(seen: Returned) -> list[Any]:
    return [value for _, _, (value,) in Seen(*seen.value).notes]


class Master:
    def __init__(self, assignment: Assignment, playback: Playback) -> None:
        self.assignment, self.playback = assignment, playback
        self._notebook = [tree for step in playback.plan.steps if (tree := parsed(step.text.source))]

    def record(self, name: str) -> Recorded:
        question = self.assignment.tested[name]
        recorded = self._record(name, question)
        if question.as_cell and 0 in recorded.attempt.wrong:
            # The public part may use what a hidden one defines, and nbgrader grades only the whole.
            tests = [Test(test.code, True, hint=test.hint, files=test.files) for test in question.tests]
            whole = Tested(tests=tests, points=question.points, as_cell=True, seconds=question.seconds)
            if not (again := self._record(name, whole)).attempt.wrong:
                weaker = [question.tests[0].place] if again.weaker else []
                return again._replace(weaker=weaker, is_all_hidden=True)
        return recorded

    def _record(self, name: str, question: Tested) -> Recorded:
        public, hidden = self._planned(name, question)
        cases: list[Case] = []
        weaker, seen, seconds = [], {}, 0.0
        for number, planned in enumerate([*public, *hidden]):
            before = [] if question.as_cell else cases
            case, parts, seen[number], spent = self._case(name, planned, number, before)
            cases.append(case)
            has_number = _last_number(seen[number]) is not None
            if parts.is_weaker or (has_number and Expected(*case.expected).gives_points):
                weaker.append(planned.test.place)
            seconds += spent
        limit = self.assignment.settings.limits.seconds
        while limit < _TIMES_AS_SLOW * seconds:
            limit *= 2
        total = question.points or 1
        public_share = sum(planned.points for planned in public) / total
        groups = [CaseGroup(PUBLIC, "public tests", public_share, 0, len(public))]
        for number, planned in enumerate(hidden, 1):
            at, share = len(public) + number, planned.points / total
            groups.append(CaseGroup(f"hidden_{number}", f"hidden test {number}", share, at - 1, at))
        checks = TestedChecks.of(
            id=name,
            points=question.points,
            cases=tuple(cases),
            groups=tuple(groups),
            seconds=question.seconds or limit,
            all_or_nothing=question.all_or_nothing or question.as_cell,
            second_run=self.assignment.settings.second_run,
        )
        return Recorded(checks, Attempt(checks).extended(seen), list(dict.fromkeys(weaker)), seconds)

    def run(
        self, position: int, cases: Sequence[Case], seconds: float = _MAX_SECONDS
    ) -> tuple[list[Observation], float]:
        """Runs the cases in a new copy of the notebook as it stands at a position."""
        with closing(WorkerRunner(self.playback, position)) as runner:
            return runner.run_task(TASK, cases, seconds)

    def with_borrowed(self, name: str, code: str, only_imports: bool = False) -> str:
        """Gives the code of a question's test, below what it uses of the hidden tests above."""
        # A borrowed statement may fail for a student whose earlier answer is wrong, which this test must not pay for.
        handlers = [ast.ExceptHandler(ast.Name("Exception"), None, [ast.Pass()])]
        statements = (
            statement
            if isinstance(statement, ast.ImportFrom | ast.Import | ast.FunctionDef)
            else ast.Try([statement], handlers, [], [])
            for statement in borrowed(code, self._code_above(name), only_imports)
        )
        return "\n".join([*map(ast.unparse, statements), code])

    def sent_by(self, name: str, code: str) -> list[Any] | Raised | Stopped:
        """Lists what code that runs in place of a question's tests sends through `sending`."""
        (seen,), _ = self.run(self.playback.plan.checked_at[name], [as_cell(self.with_borrowed(name, code))])
        return values_sent(seen) if isinstance(seen, Returned) else seen

    def _files(self, tests: Sequence[Test]) -> dict[str, np.ndarray]:
        folder = self.assignment.reference.path.with_name(TEST_FILES)
        present = {path.relative_to(folder).as_posix(): path for path in files_under(folder)}
        files = {}
        for name, place in ((name, test.place) for test in tests for name in test.files):
            if name not in present:
                raise AuthorError(
                    place, f"`{name}` is not in {TEST_FILES} beside reference.py. Put it there."
                )
            files[name] = np.frombuffer(present[name].read_bytes(), np.uint8)
        return files

    def _planned(self, name: str, question: Tested) -> tuple[list[_Planned], list[_Planned]]:
        scale = question.points / (sum(question.shares) or 1)
        tests = [
            _Planned(test, test.code, scale * share) for test, share in zip(question.tests, question.shares)
        ]
        public, hidden = (
            [planned for planned in tests if planned.test.hidden == wanted] for wanted in (False, True)
        )
        if question.as_cell:
            if public:
                code = self.with_borrowed(name, question.public_code, only_imports=True)
                public = [_Planned(public[0].test, code, 0 if hidden else question.points)]
            if hidden:
                code = self.with_borrowed(name, "\n".join(test.code for test in question.tests))
                hidden = [_Planned(hidden[0].test, code, question.points)]
        return public or [_Planned(Test(""), "", 0)], hidden

    def _code_above(self, name: str) -> Iterator[tuple[str, bool]]:
        """Yields the code above a question, each piece with whether it is a hidden test."""
        for cell in self.assignment.lesson:
            if cell.kind == "question" and cell.text == name:
                return
            if cell.kind in ("code", "answer"):
                yield self.assignment.answers[cell.name].code if cell.name else cell.text, False
            elif (
                cell.kind == "question" and (other := self.assignment.tested.get(cell.text)) and other.as_cell
            ):
                yield from ((test.code, test.hidden) for test in other.tests)

    def _case(
        self, name: str, planned: _Planned, number: int, before: Sequence[Case]
    ) -> tuple[Case, Split, Observation, float]:
        """Takes out every comparison that the master passes outside the worker, and leaves the rest inside."""
        test, question = planned.test, self.assignment.tested[name]
        is_cell = question.as_cell
        files = self._files(question.tests if is_cell and test.hidden else [test])
        kept: set[int] | None = None
        while True:
            parts = split(planned.code, test.shows, self._notebook, test.hidden, kept)
            settings = is_cell, parts.shows is not None, number, files
            cases = [*before, Case((parts.recording, *settings), None)]
            observations, spent = self.run(self.playback.plan.checked_at[name], cases)
            seen = observations[-1]
            sent = Seen(*seen.value) if isinstance(seen, Returned) and type(seen.value) is tuple else None
            kept = _faithful(parts, sent.notes) if sent else set()
            if kept == parts.comparisons.keys():
                break
        notes = tuple((at, wanted) for at, _, wanted in sent.notes) if sent else ()
        gives_points = is_cell and bool(planned.points) and _may_give_points(planned.code, seen)
        expected = Expected(planned.points, parts.comparisons, notes, parts.shows, test.hint, gives_points)
        return Case((parts.source, *settings), tuple(expected)), parts, seen, spent / len(cases)


def _last_number(seen: Observation) -> float | None:
    return Seen(*seen.value).last if isinstance(seen, Returned) and type(seen.value) is tuple else None


def _may_give_points(code: str, masters: Observation) -> bool:
    """nbgrader takes any number that a test cell shows as its mark, unless that is negative."""
    python = as_python(code).strip()
    is_shown = bool(python) and not DisplayHook.semicolon_at_end_of_expression(python)
    return is_shown and (_last_number(masters) or 0) >= 0


def _faithful(parts: Split, notes: Sequence[tuple[int, list[object], list[object]]]) -> set[int]:
    """Picks the comparisons whose values can leave the worker, and which the master still passes outside it."""

    def is_faithful(number: int) -> bool:
        own = [(got, want) for at, got, want in notes if at == number]
        return (
            len(own) <= _MAX_NOTES
            and count_numbers(own) <= 2 * _MAX_NUMBERS
            and not opaque_part(own)
            and all(holds(parts.comparisons[number][1], got, want) for got, want in own)
        )

    return set(filter(is_faithful, parts.comparisons))

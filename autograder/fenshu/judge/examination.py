"""Puts a function through its cases, and marks the answers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from fenshu.sandbox.parcel import pack
from fenshu.sandbox.session import Helpers, Session, Task
from fenshu_student.calling import Answer
from fenshu_student.checks import FunctionChecks, Group
from fenshu_student.compare import count_numbers

KEPT_IF_ARGUMENT_CHANGED = 0.8
# Parts of a question's time limit: for a run of all cases at once, for the few public cases, and for
# each group once the limit is used up.
_QUICK_SHARE = 0.1
_PUBLIC_SHARE = 0.5
_OVERTIME_SHARE = 0.05
# A function that has hung in this many groups, and never returned, is not called again.
_MOST_BARE_HANGS = 5

Groups = tuple[Group, ...]


@dataclass(frozen=True)
class Attempt:
    """A function's answers so far, by case."""

    checks: FunctionChecks
    answers: Mapping[int, Answer] = field(default_factory=dict)
    wrong: list[int] = field(default_factory=list)
    helpers: tuple[str, ...] = ()
    """The earlier functions that the reference stood in for."""

    @cached_property
    def changed_argument(self) -> bool:
        return any(answer.changed for answer in self.answers.values())

    @property
    def is_right(self) -> bool:
        return bool(self.answers) and not self.wrong and not self.changed_argument

    @property
    def has_failed(self) -> bool:
        return bool(self.answers) and not self.is_right

    @property
    def timed_out(self) -> bool:
        return any(self.answers[case].stopped == "timeout" for case in self.wrong)

    def passes(self, group: Group) -> bool:
        return group.stop - 1 in self.answers and not any(case in group.cases for case in self.wrong)

    @property
    def share(self) -> float:
        earned = math.fsum(group.weight for group in self.checks.groups if self.passes(group))
        return earned * KEPT_IF_ARGUMENT_CHANGED if self.changed_argument else earned

    @property
    def score(self) -> float:
        """Rounded down to hundredths, so that no fault is rounded away."""
        return math.floor(self.checks.points * self.share * 100 + 1e-6) / 100


class Exam:
    """One function question, with its cases packed for sending."""

    def __init__(self, checks: FunctionChecks) -> None:
        self.checks, self.id = checks, checks.id
        self.public, self.hidden = checks.groups[:1], checks.groups[1:]
        self._sizes = [count_numbers(case.expected) for case in checks.cases]
        # A power of two, which tells a worker next to nothing about the expected values.
        self._most_numbers = 1 << max(16, (2 * max(self._sizes)).bit_length())
        self._tasks: dict[tuple[int, int], Task] = {}

    def sit_in_company(self, session: Session, groups: Groups, so_far: Attempt) -> Attempt | None:
        """Adds the answers to some groups, from whichever worker is up. None if that settles nothing.

        Right answers count wherever they came from. A failure counts only from a worker that has run
        no other question, whose code might have caused it.
        """
        if self.id in session.loader.absent:
            return so_far
        if groups != self.public and not so_far.answers:
            return None
        if not groups:
            return so_far
        is_alone = session.has_run_only(self.id)
        if is_alone or not so_far.has_failed:
            attempt = self._at_once(session, groups, so_far)
            if attempt and (is_alone or attempt.is_right):
                return attempt
        return None

    def sit_alone(
        self, session: Session, groups: Groups, so_far: Attempt, helpers: Helpers | None = None
    ) -> Attempt:
        if groups and helpers is None and self.id not in session.troubled:
            session.isolate(self.id)
            if attempt := self._at_once(session, groups, so_far):
                return attempt
        return self._extended(so_far, self._one_by_one(session, groups, so_far, helpers))

    def is_passed_quickly(self, session: Session) -> bool:
        """Whether every case passes in a fifth of the time limit. It stops at the first failure."""
        phases = filter(None, (self.public, self.hidden))
        attempts = (
            self._at_once(session, groups, Attempt(self.checks), 2 * _QUICK_SHARE) for groups in phases
        )
        return all(attempt and attempt.is_right for attempt in attempts)

    def _at_once(
        self, session: Session, groups: Groups, so_far: Attempt, share: float = _QUICK_SHARE
    ) -> Attempt | None:
        cases = range(groups[0].start, groups[-1].stop)
        answers = (
            None if so_far.timed_out else session.run_together(self._task(cases), self.checks.seconds * share)
        )
        return self._extended(so_far, dict(zip(cases, answers))) if answers else None

    def _one_by_one(
        self, session: Session, groups: Groups, so_far: Attempt, helpers: Helpers | None
    ) -> dict[int, Answer]:
        """A hang or a crash ends its own group, and the next one starts in a new worker."""
        answers: dict[int, Answer] = {}
        left = (
            0.0 if so_far.timed_out else self.checks.seconds * (_PUBLIC_SHARE if groups == self.public else 1)
        )
        overtime = self.checks.seconds * _OVERTIME_SHARE
        while groups:
            cases = range(groups[0].start, groups[-1 if left > overtime else 0].stop)
            replies = list(session.run_one_by_one(self._task(cases), max(left, overtime), helpers))
            answers.update(zip(cases, replies))
            left -= session.spent
            groups = tuple(group for group in groups if group.start >= cases.start + len(replies))
            every = [*so_far.answers.values(), *answers.values()]
            if len(every) >= _MOST_BARE_HANGS and all(answer.stopped == "timeout" for answer in every):
                break
        return answers

    def _extended(self, so_far: Attempt, answers: dict[int, Answer]) -> Attempt:
        wrong = so_far.wrong + self.checks.wrong_cases(answers)
        return Attempt(self.checks, {**so_far.answers, **answers}, wrong, so_far.helpers)

    def _task(self, cases: range) -> Task:
        key = cases.start, cases.stop
        if key in self._tasks:
            return self._tasks[key]
        packed = pack(self.checks.cases[slice(*key)])
        task = Task(self.id, packed, self._sizes[slice(*key)], self._most_numbers, self.checks.forbidden)
        if cases.start in (0, self.public[0].stop):
            self._tasks[key] = task
        return task

"""What every kind of question offers, and an answer's attempt at one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from fenshu_student.cases.case import Case, CaseGroup
from fenshu_student.cases.finding import Finding
from fenshu_student.cases.matchers import Judge, Matcher
from fenshu_student.cases.observation import Cause, Observation, Raised, Returned, Stopped
from fenshu_student.cases.packing import pack_cases
from fenshu_student.cases.task import Task
from fenshu_student.values.walk import count_numbers

Causes = Mapping[str, Cause]
Judges = Callable[[str], Judge]
"""Looks up one of the assignment's judges by its name."""


class BrokenRule(NamedTuple):
    id: str
    """The id names the diagnosis and its phrase."""
    kept: float
    """The part of its marks that the answer keeps."""
    cases: list[int]
    names: Sequence[str] = ()
    """The arguments, the helpers or the types that it is about."""
    given: str = ""
    """The type that the answer gave, where the rule asks for another."""


class Awaited(NamedTuple):
    """What is known of a case's right value before a worker sends one."""

    count_of_numbers: int
    payload: bytes | None = None
    """Most right answers send these very bytes, which then need no decoding."""
    returned: Returned | None = None
    """What those bytes stand for."""


@dataclass(frozen=True, kw_only=True)
class Checks(ABC):
    """A question as it is stored: all groups in the bundle, only the public one in the handout."""

    KIND: ClassVar[str]

    id: str
    points: float
    cases: tuple[Case, ...]
    groups: tuple[CaseGroup, ...]
    """The public group comes first."""
    seconds: float
    matcher: Matcher

    @property
    @abstractmethod
    def task(self) -> Task: ...

    @abstractmethod
    def finding(self, attempt: "Attempt", language: str, causes: Causes, final: bool) -> Finding:
        """Gives the finding for an answer that was tried. Unless `final`, it is shown before grades are published."""

    @abstractmethod
    def public_part(self) -> "Checks":
        """Gives the part that the handout may hold."""

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """Gives its stored fields, besides the id and the points."""

    @classmethod
    @abstractmethod
    def from_record(cls, record: Mapping[str, Any], judges: Judges) -> "Checks": ...

    def counted(self, attempts: Iterator["Attempt"]) -> Iterator["Attempt"]:
        """Takes the public attempts at the check and at the end, and yields those that may earn marks."""
        if self.is_tied_to_its_check:
            yield next(attempts)
        elif self.has_few_values:
            # A second value would be a second guess, so the last one of the right form counts.
            yield max(reversed([*attempts]), key=lambda attempt: attempt.progress)
        else:
            yield from attempts

    @property
    def is_tied_to_its_check(self) -> bool:
        """Says whether it is tried only where its check stands, as a cell of tests is."""
        return False

    @property
    def has_few_values(self) -> bool:
        """Says whether it has so few possible answers that trying two would be guessing."""
        return False

    @property
    def has_secret_solution(self) -> bool:
        """Says whether a few bits would give its solution away, so that no worker may ever see that."""
        return self.has_few_values

    @property
    def right_value(self) -> Any:
        """Gives the answer itself, if it is a value that the checks hold whole, and otherwise None."""
        return None

    @property
    def gets_second_run(self) -> bool:
        return not self.has_secret_solution

    @property
    def is_called(self) -> bool:
        """Says whether the answer is a function or a class, which the cases call."""
        return False

    @property
    def is_set_by_its_cell(self) -> bool:
        """Says whether the answer is a variable, which has its value from the time that its cell ran."""
        return False

    @property
    def has_a_name(self) -> bool:
        """Says whether the answer is what its id names in the notebook."""
        return self.is_called or self.is_set_by_its_cell

    def state(self, finding: Finding) -> str:
        """Sums up a public finding for the list of progress. A variable's tells only whether it has the right form."""
        if finding.outcome == "passed":
            return "answered" if self.is_set_by_its_cell else "passed"
        if finding.outcome == "wrong" and self.is_set_by_its_cell:
            return "unreadable"
        return "unattempted" if finding.outcome == "unattempted" else "failed"

    @property
    def cases_for_line_search(self) -> Sequence[int]:
        """Lists the cases on which edited copies of an answer may run, in the search for the line at fault."""
        return ()

    def notes_on_marks(self, attempt: "Attempt", language: str, final: bool) -> list[str]:
        """Says why the marks differ from the sum of the groups. It uses only which cases and rules were kept."""
        return []

    def share(self, attempt: "Attempt") -> float:
        """Gives the part of the points that an attempt earns."""
        return math.fsum(group.weight for group in self.groups if attempt.passes(group))

    def rounded(self, score: float) -> float:
        """Rounds down to hundredths, so that no fault is rounded away."""
        return math.floor(score * 100 + 1e-6) / 100

    @property
    def picture_task(self) -> Task | None:
        """Gives the task that gets the student's picture, for a finding about a figure."""
        return None

    def for_program(self, program: Any) -> "Checks":
        """A kind of question whose cases depend on the notebook's text gives them here."""
        return self

    def broken_rules(self, attempt: "Attempt") -> list["BrokenRule"]:
        """Lists the rules that the answer broke, whatever its values."""
        return []

    def behaviour(self, attempt: "Attempt") -> str:
        """Gives a digest that is equal for answers which are wrong in the same way."""
        return ""

    def reading(self, attempt: "Attempt") -> str:
        """Gives the answer itself, if it is short enough to stand in a list."""
        return ""

    def is_right(self, case: int, observation: Observation) -> bool:
        if expected := self.cases[case].raises:
            return isinstance(observation, Raised) and expected in (observation.kind, *observation.bases)
        return (
            isinstance(observation, Returned)
            and self.matcher.objection(self.cases[case], observation.value) is None
        )

    @cached_property
    def expected_sizes(self) -> list[int]:
        return [count_numbers(case.expected) for case in self.cases]

    @cached_property
    def traced_cases(self) -> list[int]:
        return [at for at, case in enumerate(self.cases) if case.is_traced]

    @cached_property
    def awaited(self) -> list[Awaited]:
        return [*map(Awaited, self.expected_sizes)]

    def get_ready(self) -> None:
        """Fills the caches that every answer needs."""
        public = self.groups[0].stop
        _ = self.task, self.awaited
        _ = self.packed(range(public)), self.packed(range(public, len(self.cases)))

    def packed(self, cases: range) -> bytes:
        if cases not in self._packed:
            data = pack_cases(self.cases[cases.start : cases.stop])
            if cases.start not in (0, self.groups[0].stop):
                return data
            self._packed[cases] = data
        return self._packed[cases]

    @cached_property
    def _packed(self) -> dict[range, bytes]:
        return {}


@dataclass(frozen=True)
class Attempt:
    """What an answer has done so far, by case. It is empty if there is no answer."""

    checks: Checks
    observations: Mapping[int, Observation] = field(default_factory=dict)
    wrong: tuple[int, ...] = ()
    """The cases without a right value. A changed argument does not count here."""
    position: int = 0
    """How many of the notebook's steps had run."""

    def extended(self, observations: Mapping[int, Observation]) -> "Attempt":
        wrong = (case for case, seen in observations.items() if not self.checks.is_right(case, seen))
        return replace(self, observations={**self.observations, **observations}, wrong=(*self.wrong, *wrong))

    @cached_property
    def broken_rules(self) -> list[BrokenRule]:
        return self.checks.broken_rules(self)

    @cached_property
    def returned(self) -> dict[int, Returned]:
        return {case: seen for case, seen in self.observations.items() if isinstance(seen, Returned)}

    @property
    def stops(self) -> dict[int, Stopped]:
        return {case: seen for case in self.wrong if isinstance(seen := self.observations[case], Stopped)}

    @property
    def is_right(self) -> bool:
        return bool(self.observations) and not self.wrong and not self.broken_rules

    @property
    def progress(self) -> tuple[int, ...]:
        """Ranks attempts by how far they got, which for public cases tells nothing secret."""
        passed = len(self.observations) - len(self.wrong)
        return self.is_right, passed, len(self.returned), bool(self.observations)

    @property
    def first_hang(self) -> int | None:
        """Gives the first case on which its time ran out."""
        return min((case for case, stop in self.stops.items() if stop.is_timeout), default=None)

    @property
    def timed_out(self) -> bool:
        return self.first_hang is not None

    def passes(self, group: CaseGroup) -> bool:
        return group.stop - 1 in self.observations and not any(case in group.cases for case in self.wrong)

    @cached_property
    def share(self) -> float:
        return self.checks.share(self)

    @property
    def has_full_marks(self) -> bool:
        """The groups' weights may add up to a hair less than 1."""
        return self.share > 1 - 1e-9

    @property
    def score(self) -> float:
        return self.checks.rounded(self.checks.points * self.share)

"""Asks a runner which lines an answer visits and what its edited copies return. The reply is not trusted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fenshu_student.cases.case import Case, EditedRun
from fenshu_student.cases.observation import MAX_TEXT, CodeLine, Observation, Returned, Stopped
from fenshu_student.cases.runner import Runner
from fenshu_student.cases.task import Task
from fenshu_student.values.value_type import expect

MAX_ROUNDS = 5_000
_MIN_ROUNDS = 150


class Spoilt(Exception):
    """The worker was lost, or sent nonsense."""


class Candidate(NamedTuple):
    number: int
    line: CodeLine
    kind: str
    rank: int
    is_wider: bool
    """See `source.wider_edits`."""
    places: int
    """It makes the same change in so many places. `line` is the first."""
    feeds: int
    """A bit is set for each position of the returned tuple that its line may bear on."""


class Survey(NamedTuple):
    visited: list[CodeLine]
    last: CodeLine | None
    changing: CodeLine | None
    """The first line after which an argument had changed."""
    endless: CodeLine | None
    loop: CodeLine | None
    definition: CodeLine | None
    parameters: list[str]
    unused: list[str]
    """The parameters that the answer never reads."""
    rounds: int
    edits: list[Candidate]


class Surveyor:
    def __init__(self, task: Task, runner: Runner, seconds: float) -> None:
        """The limits on rounds bound the work. `seconds` stops an edit that gets past them."""
        self._task, self._runner, self._seconds = task._replace(forbidden=(), must_call=()), runner, seconds

    def surveys(self, cases: Sequence[Case]) -> list[Survey]:
        """Only the first survey lists the edits, and knows where an argument is changed."""
        asked = [
            case._replace(is_traced=False, edited_run=EditedRun(None, MAX_ROUNDS, "path" if at else "full"))
            for at, case in enumerate(cases)
        ]
        try:
            return [_survey(expect(Returned, seen).value) for seen in self._run(asked)]
        except (TypeError, ValueError, LookupError):
            raise Spoilt from None

    def result(self, case: Case) -> Observation:
        """Runs the answer as it is."""
        return self._run([case._replace(is_traced=False)])[0]

    def results(
        self, edits: Sequence[Candidate | None], cases: Sequence[tuple[Case, Survey]]
    ) -> list[list[Observation]]:
        """Runs each edit on each case. None stands for the answer as it is."""
        asked = [
            case._replace(
                is_traced=False,
                edited_run=EditedRun(edit.number, _rounds(survey)) if edit else EditedRun(None, MAX_ROUNDS),
            )
            for edit in edits
            for case, survey in cases
        ]
        seen = self._run(asked) if asked else []
        return [seen[at * len(cases) : (at + 1) * len(cases)] for at in range(len(edits))]

    def _run(self, cases: list[Case]) -> list[Observation]:
        seen, spent = self._runner.run_task(self._task, cases, self._seconds)
        self._seconds -= spent
        if isinstance(seen[-1], Stopped) or self._seconds <= 0:
            raise Spoilt
        return seen


def _rounds(survey: Survey) -> int:
    return _MIN_ROUNDS + (_MIN_ROUNDS if survey.endless else 4 * survey.rounds)


def _survey(sent: Any) -> Survey:
    lines = [
        CodeLine(expect(str, place)[:MAX_TEXT], expect(int, line) % 10**9, expect(str, code)[:MAX_TEXT])
        for place, line, code in sent["lines"]
    ]
    edits = [
        Candidate(
            number,
            lines[line],
            expect(str, kind),
            expect(int, rank),
            bool(is_wider),
            expect(int, places),
            expect(int, feeds),
        )
        for number, (line, kind, rank, is_wider, places, feeds) in enumerate(sent["edits"])
    ]
    last, changing, endless, loop, definition = (
        lines[sent[key]] if sent[key] >= 0 else None
        for key in ("last", "changing", "endless", "loop", "definition")
    )
    visited = [lines[line] for line in sent["visited"]]
    rounds = min(expect(int, sent["rounds"]), MAX_ROUNDS)
    parameters, unused = ([expect(str, name) for name in sent[key]] for key in ("parameters", "unused"))
    return Survey(visited, last, changing, endless, loop, definition, parameters, unused, rounds, edits)

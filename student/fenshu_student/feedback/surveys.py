"""Asks a runner which lines an answer visits and what its edited copies return. The reply is not trusted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fenshu_student.cases.case import Case, EditedRun
from fenshu_student.cases.observation import MAX_TEXT, CodeLine, Observation, Returned, Stopped
from fenshu_student.cases.runner import Runner
from fenshu_student.cases.task import Task
from fenshu_student.values.value_type import expect

MAX_ROUNDS = 5_000
_MIN_SECONDS = 0.05
# A long function's list of edits is larger than a question's results may be.
_ROOM = 1 << 18
_MIN_ROUNDS, _MAX_PROLONGED = 150, 1_000
# Before one of these edits, a call may end long before its loop should.
_PROLONGING = ("parameter_order", "stops_early")


class Spoilt(Exception):
    """The worker was lost, or sent nonsense."""


class Candidate(NamedTuple):
    numbers: tuple[int, ...]
    """The editor's number for it, or for each of a pair."""
    line: CodeLine
    kind: str
    rank: int
    is_wider: bool
    """See `source.wider_edits`."""
    places: int
    """It makes the same change in so many places. `line` is the first."""
    feeds: int
    """A bit is set for each position of the returned tuple that its line may bear on."""
    is_futile: bool
    """The kinds of its variables rule it out, if the result has the right form."""
    has_like_name: bool
    """It puts a name for one that is easily mistaken for it."""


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
        self._task = task._replace(forbidden=(), must_call=(), max_numbers=max(task.max_numbers, _ROOM))
        self._runner, self._seconds = runner, seconds

    def surveys(self, cases: Sequence[Case]) -> list[Survey]:
        """Only the first survey lists the edits, and knows the `def` and where an argument is changed."""
        asked = [
            case._replace(is_traced=False, edited_run=EditedRun((), MAX_ROUNDS, "path" if at else "full"))
            for at, case in enumerate(cases)
        ]
        try:
            return [_survey(expect(Returned, seen).value) for seen in self._run(asked)]
        except (TypeError, ValueError, LookupError):
            raise Spoilt from None

    def result(self, case: Case) -> Observation:
        """Runs the answer as it is."""
        return self._run([case._replace(is_traced=False)])[0]

    def origin(self, case: Case, wrong: tuple[Any, ...], right: Sequence[tuple[Any, ...]]) -> CodeLine | None:
        """Gives the line on which the part with these keys gets its value."""
        run = EditedRun((), MAX_ROUNDS, parts=(wrong, *right))
        try:
            return _line(
                expect(Returned, self._run([case._replace(is_traced=False, edited_run=run)])[0]).value
            )
        except (TypeError, ValueError, Spoilt):
            return None

    def results(
        self, edits: Sequence[Candidate | None], cases: Sequence[tuple[Case, Survey]]
    ) -> list[list[Observation]]:
        """Runs each edit on each case. None stands for the answer as it is."""
        asked = [
            case._replace(
                is_traced=False,
                edited_run=EditedRun(edit.numbers, _rounds(edit, survey))
                if edit
                else EditedRun((), MAX_ROUNDS),
            )
            for edit in edits
            for case, survey in cases
        ]
        seen = self._run(asked) if asked else []
        return [seen[at * len(cases) : (at + 1) * len(cases)] for at in range(len(edits))]

    def _run(self, cases: list[Case]) -> list[Observation]:
        if self._seconds < _MIN_SECONDS:
            raise Spoilt
        seen, spent = self._runner.run_task(self._task, cases, self._seconds)
        self._seconds -= spent
        if isinstance(seen[-1], Stopped) or self._seconds <= 0:
            raise Spoilt
        return seen


def _rounds(edit: Candidate, survey: Survey) -> int:
    if edit.kind in _PROLONGING and not survey.endless:
        return _MAX_PROLONGED + 4 * survey.rounds
    return _MIN_ROUNDS + (_MIN_ROUNDS if survey.endless else 4 * survey.rounds)


def _line(sent: Any) -> CodeLine:
    place, line, code = sent
    return CodeLine(expect(str, place)[:MAX_TEXT], expect(int, line) % 10**9, expect(str, code)[:MAX_TEXT])


def _survey(sent: Any) -> Survey:
    lines = [*map(_line, sent["lines"])]
    edits = [
        Candidate(
            (number,),
            lines[line],
            expect(str, kind),
            expect(int, rank),
            bool(is_wider),
            expect(int, places),
            expect(int, feeds),
            *map(bool, flags),
        )
        for number, (line, kind, rank, is_wider, places, feeds, *flags) in enumerate(sent["edits"])
    ]
    last, changing, endless, loop, definition = (
        lines[sent[key]] if sent[key] >= 0 else None
        for key in ("last", "changing", "endless", "loop", "definition")
    )
    visited = [lines[line] for line in sent["visited"]]
    rounds = min(expect(int, sent["rounds"]), MAX_ROUNDS)
    parameters, unused = ([expect(str, name) for name in sent[key]] for key in ("parameters", "unused"))
    return Survey(visited, last, changing, endless, loop, definition, parameters, unused, rounds, edits)

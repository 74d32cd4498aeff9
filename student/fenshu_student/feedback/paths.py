"""Finds a line from the path of the failing call, for an answer that no edit mends."""

import re
from collections.abc import Iterator

from fenshu_student.cases.finding import Finding
from fenshu_student.cases.observation import Raised, Returned
from fenshu_student.feedback.clues import Clue
from fenshu_student.feedback.search import Search
from fenshu_student.feedback.surveys import Survey
from fenshu_student.values.walk import fingerprints

_MAX_TOLERANCE = 1e-3
# The first line of a longer branch says little of where in it the fault is.
_MAX_BRANCH, _MIN_RIGHT = 4, 3


def clues_on_path(search: Search, finding: Finding) -> Iterator[Clue]:
    """Yields the surest first."""
    survey, seen = search.surveys[search.shown], search.attempt.observations[search.shown]
    is_return = survey.last is not None and bool(re.match(r"(.*: *)?return\b", survey.last.code))
    if survey.endless:
        yield Clue(survey.endless, "line_endless")
    if isinstance(seen, Raised):
        if not seen.frames:  # Otherwise its traceback shows a line.
            yield from _outside_the_answer(search, seen, is_return)
        return
    if isinstance(seen, Returned) and seen.value is None and survey.last:
        yield Clue(survey.last, "line_returns_none" if is_return else "line_falls_off")
    if clue := search.mending_most():
        yield clue
    has_other_parts = search.parts and not any(part.of(search.shown, seen) for part in search.parts)
    if is_return and (has_other_parts or finding.mistake == "parts_out_of_order"):
        yield Clue(survey.last, "line_returns")
    if survey.definition and _misses_a_parameter(search, survey):
        yield Clue(survey.definition, "line_unused", "unused_argument")
    origin = None if has_other_parts else _origin(search, finding)
    if len(search.right) >= _MIN_RIGHT:
        on_right_paths = {line for case in search.right for line in search.surveys[case].visited}
        branch = [line for line in survey.visited if line not in on_right_paths]
        if origin and origin.line in branch:
            yield origin
        if 0 < len(branch) <= _MAX_BRANCH:
            yield Clue(branch[0], "line_only_failing")
    exits = {other.last for case, other in search.surveys.items() if case in search.attempt.returned}
    if is_return and len(exits) > 1:
        yield Clue(survey.last, "line_returns")
    if origin:
        yield origin


def _outside_the_answer(search: Search, error: Raised, is_return: bool) -> Iterator[Clue]:
    """The call did not fit the answer's parameters, or the author's `use` could not take what it returned."""
    survey = search.surveys[search.shown]
    if search.checks.cases[search.shown].use:
        if is_return and "unpack" in error.message:
            yield Clue(survey.last, "line_returns")
    elif survey.definition and error.kind == "TypeError" and "positional argument" in error.message:
        yield Clue(survey.definition, "line_does_not_fit", "parameter_count")


def _origin(search: Search, finding: Finding) -> Clue | None:
    case = search.checks.cases[search.shown]
    if search.wrong_parts:
        # The line must be about the part that the headline names, since the others may only be built on it.
        named = (part for part in search.wrong_parts if f"`{part.name}`" in finding.headline)
        wrong = next(named, search.wrong_parts[0])
        right = [part.keys for part in search.right_parts(search.shown)]
        if line := search.surveyor.origin(case, wrong.keys, right):
            return Clue(line, "line_origin", part=wrong.name)
    elif finding.mistake == "only_zeros" and (line := search.surveyor.origin(case, (), [])):
        return Clue(line, "line_never_filled")
    return None


def _misses_a_parameter(search: Search, survey: Survey) -> bool:
    """Says whether a parameter that the answer never reads can be why the call that is shown fails."""
    cases = search.checks.cases
    if cases[search.shown].use:
        return False
    for at, name in enumerate(survey.parameters[: len(cases[search.shown].arguments)]):
        value = cases[search.shown].arguments[at]
        # A tolerance or an epsilon changes a result too little.
        if name not in survey.unused or (isinstance(value, float) and abs(value) <= _MAX_TOLERANCE):
            continue
        given = {case: fingerprints(cases[case].arguments[at : at + 1]) for case in search.surveys}
        alike = {case for case in given if given[case] == given[search.shown]}
        if len(alike) < len(given) and not alike & search.right:
            return True
    return False

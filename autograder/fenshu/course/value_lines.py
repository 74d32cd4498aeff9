"""Refuses a line of `reference.py` if the right value of a variable depends on a guess at whose answer it is."""

import ast
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, SourceLine
from fenshu.course.working import only_inspects
from fenshu_student.source.names import bound_names
from fenshu_student.source.statements import Statement


def check_lines_of(assignment: Assignment, name: str) -> None:
    for statement in assignment.solution[name]:
        for check in (_sets_two, _changes_a_used_one, _stands_with_another, _is_between_two, _is_overtaken):
            if problem := check(assignment, name, statement):
                raise AuthorError(SourceLine(assignment.reference.path, statement.text.first_line), problem)


def _sets_two(assignment: Assignment, name: str, statement: Statement) -> str:
    names = [*assignment.values]
    for other in (later for later in names[names.index(name) + 1 :] if later in statement.binds):
        lines = _lines_that_set(assignment, other)
        if name in statement.binds and (not lines or lines[0] < statement.text.first_line):
            return (
                f"this line sets both `{name}` and `{other}`, but each answer has a cell of its own. "
                "Ask for them as one `Value`, or compute them under other names and then set each."
            )
    return ""


def _changes_a_used_one(assignment: Assignment, name: str, statement: Statement) -> str:
    """An answer's cell runs whole before the next, so the next would see another value than it does in the file."""
    if name not in statement.binds:
        return ""
    first = _lines_that_set(assignment, name)[0]
    for other in (value for value in assignment.values if value != name):
        uses = (user.text.first_line for user in assignment.solution[other] if name in user.reads)
        if any(first < line < statement.text.first_line for line in uses):
            return (
                f"`{name}` changes after `{other}` has used it, so it is unclear which value is the answer. "
                f"Move this line above `{other}`, or give the changed value a name of its own."
            )
    return ""


def _stands_with_another(assignment: Assignment, name: str, statement: Statement) -> str:
    """A line that may change one answer is in doubt if it stands in the paragraph of another."""
    layout = assignment.layout
    other, is_below = layout.beside(statement), layout.starts.get(name, inf) < statement.text.first_line
    if other not in assignment.values or name in (other, layout.headed(statement)) or not is_below:
        return ""
    if name not in statement.binds | statement.reads or only_inspects(statement):
        return ""
    return (
        f"this line may change `{name}`, but stands with `{other}`. Write `# %% {name}` or `# %% {other}` above it, "
        "to say which answer it is part of."
    )


def _is_between_two(assignment: Assignment, name: str, statement: Statement) -> str:
    """A line between two answers is in doubt only if the lesson's code between them works on the same data."""
    layout, given, line = assignment.layout, assignment.lesson_before, statement.text.first_line
    is_a_copy = any(other.text.source == statement.text.source for code in given.values() for other in code)
    if is_a_copy or name in (*statement.binds, layout.headed(statement)):
        return ""
    for earlier, later in pairwise(assignment.values):
        if not layout.starts.get(earlier, inf) < line < layout.starts.get(later, 0):
            continue
        shared = set[str]()
        if name == later and layout.beside(statement) != later:
            shared = {*statement.binds} & _inputs_of(given[later])
        elif name == earlier and statement.binds.isdisjoint(statement.reads) and statement.binds:
            shared = statement.reads & {bound for code in given[later] for bound in code.binds}
        if shared:
            return (
                f"the lesson uses `{min(shared)}` between `{earlier}` and `{later}`, so it matters which answer "
                f"this line is part of. Write `# %% {earlier}` or `# %% {later}` above it."
            )
    return ""


def _is_overtaken(assignment: Assignment, name: str, statement: Statement) -> str:
    """A line that has to wait for the lesson also runs after the answers below it."""
    names, starts, line = [*assignment.values], assignment.layout.starts, statement.text.first_line
    for other in names[: names.index(name)]:
        if not line < starts.get(other, 0) < starts.get(name, 0):
            continue
        for earlier in assignment.solution[other]:
            changed = sorted(statement.reads & earlier.reads & {*earlier.binds, earlier.receiver})
            if changed and line < earlier.text.first_line:
                return (
                    f"this line is part of `{name}`, so it runs after the answer to `{other}` has changed "
                    f"`{changed[0]}`. Move it down to `{name}`, or write `# %% {other}` above it."
                )
    return ""


def _inputs_of(statements: Sequence[Statement]) -> set[str]:
    """Lists the names that the statements compute something from, and have not set themselves."""
    inputs, own = set[str](), set[str]()
    for statement in statements:
        if statement.is_definition or not statement.binds:
            continue
        if isinstance(statement.node, ast.For):
            own |= bound_names(statement.node.target)
        inputs |= statement.reads - own
        own |= statement.binds - statement.reads
    return inputs


def _lines_that_set(assignment: Assignment, name: str) -> list[int]:
    return [statement.text.first_line for statement in assignment.solution[name] if name in statement.binds]

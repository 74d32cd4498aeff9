"""Refuses a line of `reference.py` if the right value of a variable depends on a guess at whose answer it is."""

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, SourceLine
from fenshu_student.program.statements import Statement


def check_lines_of(assignment: Assignment, name: str) -> None:
    for statement in assignment.solution[name]:
        for problem in (_sets_two, _changes_a_used_one, _stands_with_another, _is_between_two):
            if said := problem(assignment, name, statement):
                raise AuthorError(SourceLine(assignment.reference.path, statement.text.first_line), said)


def _sets_two(assignment: Assignment, name: str, statement: Statement) -> str:
    names = [*assignment.values]
    for other in (each for each in names[names.index(name) + 1 :] if each in statement.binds):
        lines = _lines_that_set(assignment, other)
        if name in statement.binds and (not lines or lines[0] < statement.text.first_line):
            return (
                f"this line sets both `{name}` and `{other}`, but each answer has a cell of its own. "
                "Ask for them as one `Value`, or compute them under other names and then set each."
            )
    return ""


def _changes_a_used_one(assignment: Assignment, name: str, statement: Statement) -> str:
    """Its cell runs whole before the next, which would get another value than the file gives it."""
    if name not in statement.binds:
        return ""
    first = _lines_that_set(assignment, name)[0]
    for other in (each for each in assignment.values if each != name):
        uses = (each.text.first_line for each in assignment.solution[other] if name in each.reads)
        if any(first < line < statement.text.first_line for line in uses):
            return (
                f"`{name}` changes after `{other}` has used it, so it is unclear which value is the answer. "
                f"Move this line above `{other}`, or give the changed value a name of its own."
            )
    return ""


def _stands_with_another(assignment: Assignment, name: str, statement: Statement) -> str:
    other = assignment.layout.beside(statement)
    is_below = any(line < statement.text.first_line for line in _lines_that_set(assignment, name))
    if other in ("", name) or not is_below or name not in statement.binds | statement.reads:
        return ""
    return (
        f"this line may change `{name}`, but stands with `{other}`. If it is part of `{name}`, leave a blank line "
        f"below it. If it is part of `{other}`, write `# %% {other}` above it."
    )


def _is_between_two(assignment: Assignment, name: str, statement: Statement) -> str:
    """It matters only if the lesson computes something from its data between the two answers."""
    names, layout = [*assignment.values], assignment.layout
    if name == names[0] or name in (*statement.binds, layout.beside(statement), layout.owner(statement)):
        return ""
    between = (each for each in assignment.lesson_before[name] if each.binds and not each.is_definition)
    shared = sorted(statement.binds & {read for each in between for read in each.reads})
    if not shared or any(line < statement.text.first_line for line in _lines_that_set(assignment, name)):
        return ""
    earlier = names[names.index(name) - 1]
    return (
        f"the lesson uses `{shared[0]}` between `{earlier}` and `{name}`, so it matters which answer this line is "
        "part of. Write it next to that answer, with a blank line between it and the other."
    )


def _lines_that_set(assignment: Assignment, name: str) -> list[int]:
    return [each.text.first_line for each in assignment.solution[name] if name in each.binds]

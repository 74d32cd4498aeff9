"""Shares out the statements of `reference.py` among the cells of the solution notebook."""

import ast
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from fenshu.course.layout import Layout
from fenshu.course.working import LessonBefore, Working
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.names import read_on_definition
from fenshu_student.source.statements import Statement

SUPPORT = ""


def share_out(
    statements: Sequence[Statement],
    functions: Collection[str],
    variables: Sequence[str],
    lesson_before: LessonBefore,
    layout: Layout,
) -> dict[str, list[Statement]]:
    """Sorts the statements by question, with the rest under SUPPORT. `variables` are in the lesson's order."""
    working = Working(statements, variables, lesson_before, layout)
    support = _support(statements, functions, working, lesson_before)
    owners: dict[Statement, str] = {}
    for at, statement in reversed([*enumerate(statements)]):
        starts = [name for name in functions if name in statement.binds]
        starts += [
            name for name in variables if name in statement.binds and not working.is_set_above(name, at)
        ]
        if starts:
            owners[statement] = starts[0]
        elif statement in support:
            owners[statement] = working.changed_answer(at)
        else:
            owners[statement] = (
                layout.headed(statement) or working.changed_answer(at) or working.owner(at, owners)
            )
    shares: dict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        if not _is_docstring(statement):
            shares[owners[statement]].append(statement)
    return shares


def _support(
    statements: Sequence[Statement], functions: Collection[str], working: Working, lesson_before: LessonBefore
) -> set[Statement]:
    """Lists what runs before the lesson: imports, what the functions need, and the helpers that can be defined there."""
    needs = Dependencies(statements, functions)
    support = needs.needed | {
        statement
        for statement in statements
        if statement.is_import
        or (not statement.is_definition and needs.may_matter(statement) and not working.may_matter(statement))
    }
    lesson = [statement for code in lesson_before.values() for statement in code]
    times_set = Counter(name for statement in (*statements, *lesson) for name in statement.binds)
    set_later = times_set.keys() - {name for statement in support for name in statement.binds}
    for definition in (statement for statement in statements if statement.is_definition):
        is_set_once = all(times_set[name] == 1 or name == "_" for name in definition.binds)
        if is_set_once and set_later.isdisjoint(read_on_definition(definition.text.source)):
            support.add(definition)
            set_later -= definition.binds
    return support


def _is_docstring(statement: Statement) -> bool:
    return ast.get_docstring(ast.parse(statement.text.source)) is not None

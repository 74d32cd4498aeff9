"""Cuts the solution notebook by question, so that a worker can be given the earlier answers and nothing else."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from fenshu_student.cases.checks import Checks
from fenshu_student.source.cell import Cell
from fenshu_student.source.dependencies import Dependencies
from fenshu_student.source.program import used_before_defined
from fenshu_student.source.splitting import Splitter
from fenshu_student.source.statements import Statement

LESSON = ""
"""The owner of the code that the handout gives, and the key of the section before the first question."""


class Solution(msgspec.Struct, frozen=True):
    """The solution notebook, as a bundle stores it."""

    support: tuple[str, ...] = ()
    """The reference's imports, constants and private helpers."""
    cells: tuple[tuple[str, str], ...] = ()
    """The rest of its code in order, each piece after the question that it answers, or after LESSON."""
    files: dict[str, dict[str, str]] = {}
    """For each answer in a module or a class: the reference's files, cut down to what it needs."""


class Section(NamedTuple):
    """What the solution's namespace runs once a question has been tried."""

    answer: tuple[str, ...]
    """The question's own statements, below the support that they are the first to need."""
    value: Any
    """The stored right value of a variable that is computed from a secret answer, and None for any other."""
    replaces: tuple[str, ...]
    """The answers and the data so far, which then replace the student's."""
    lesson: tuple[str, ...]
    """The lesson's statements up to the next question."""
    lesson_names: frozenset[str]
    files: dict[str, str]


def sections_of(solution: Solution, questions: Sequence[Checks]) -> dict[str, Section]:
    by_id = {question.id: question for question in questions}
    order, secret = [LESSON, *by_id], {name for name in by_id if by_id[name].has_secret_solution}
    owned, lesson, support = _sorted_out(solution, order)
    sections, defined, replaces, withheld = {}, set[str](), set[str](), set(secret)
    for at, name in enumerate(order):
        answer = [statement for statement in owned[name] if secret.isdisjoint(statement.binds)]
        if name in secret:
            # Only its changes to the data remain, which the later answers may rest on.
            answer = [statement for statement in answer if _only_changes(statement, defined - secret)]
        withheld |= _names(statement for statement in owned[name] if statement not in answer)
        value = None
        for statement in (*answer, *lesson[name]):
            if statement.reads & withheld:
                withheld |= statement.binds
        if name in withheld - secret and (value := by_id[name].right_value) is not None:
            withheld.remove(name)
        later = [statement for below in order[at:] for statement in (*owned[below], *lesson[below])]
        replaces |= _handed_on(name, answer, later[len(owned[name]) :])
        replaces -= {*order[at + 1 :], *secret}
        code = _texts([*support.release_for(answer, defined), *answer])
        lesson_names = frozenset(_names(lesson[name]))
        sections[name] = Section(
            code,
            value,
            tuple(sorted(replaces)),
            _texts(lesson[name]),
            lesson_names,
            solution.files.get(name, {}),
        )
        defined |= _names(answer) | lesson_names
        # The lesson's functions stay the student's, since they may call the student's later answers.
        replaces |= _names(
            statement for statement in lesson[name] if not (statement.is_definition or statement.is_import)
        )
    return sections


def _handed_on(name: str, answer: Sequence[Statement], later: Sequence[Statement]) -> set[str]:
    """Lists an answer's name, and what later cells use of its working. The student may have an `n` of their own."""
    working = _names(statement for statement in answer if not statement.is_import)
    return ({name} & _names(answer)) | used_before_defined(later, working)


class _Support:
    """Holds each private helper and constant back until an answer needs it."""

    def __init__(self, statements: list[Statement]) -> None:
        self._held, self._names = statements, set[str]()

    def release_for(self, answer: Sequence[Statement], defined: set[str]) -> list[Statement]:
        """`defined` are the names that the lesson and the earlier answers have set, and so taken over."""
        held = [statement for statement in self._held if not statement.binds or statement.binds - defined]
        needed = Dependencies(held, {name for statement in answer for name in statement.reads}).needed
        needed.update(statement for statement in held if statement.is_import)
        self._names |= _names(needed)
        needed.update(filter(self._is_due_call, held))
        self._held = [statement for statement in held if statement not in needed]
        return [statement for statement in held if statement in needed]

    def _is_due_call(self, statement: Statement) -> bool:
        """A bare call, such as a seed, runs as soon as all that it uses is there. A `print` never has to."""
        used = statement.reads - vars(builtins).keys()
        return isinstance(statement.node, ast.Expr) and bool(used) and used <= self._names


def _sorted_out(
    solution: Solution, order: Sequence[str]
) -> tuple[dict[str, list[Statement]], dict[str, list[Statement]], _Support]:
    """Gives each question's statements, the lesson's statements that follow each question, and the support."""
    splitter, previous = Splitter(), LESSON
    owned, lesson, support = defaultdict(list), defaultdict(list), []
    for owner, source in [*((None, source) for source in solution.support), *solution.cells]:
        previous = owner or previous
        for statement in splitter.split(Cell("", source)):
            if statement.magic or not statement.node:  # A magic would act on the student's namespace.
                continue
            owners = [name for name in order[1:] if name == owner or name in statement.binds]
            if owner == LESSON:
                lesson[previous].append(statement)
            elif owners:
                owned[owners[-1]].append(statement)
            else:
                support.append(statement)
    return owned, lesson, _Support(support)


def _only_changes(statement: Statement, data: set[str]) -> bool:
    changed = {*statement.binds, statement.receiver} - {""}
    return bool(changed) and changed <= data & statement.reads


def _names(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds}


def _texts(statements: Iterable[Statement]) -> tuple[str, ...]:
    return tuple(statement.text.source for statement in statements)

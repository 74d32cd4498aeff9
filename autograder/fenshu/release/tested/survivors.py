"""Runs mutants of the master's answers against the imported tests, to show what those miss."""

import ast
from collections.abc import Iterator, Mapping
from itertools import takewhile
from types import ModuleType
from typing import Any, NamedTuple

from fenshu.course.assignment import Source
from fenshu.course.author_errors import SourceLine
from fenshu.course.lesson import LessonCell, owner_of
from fenshu.course.tested import parsed
from fenshu.release.tested.master import Master, Recorded, as_cell, sending, values_sent
from fenshu.release.tested.outline import place_of_answer
from fenshu.release.verify.mutants import Mutant, mutants_of
from fenshu_student.cases.case import Case
from fenshu_student.cases.observation import Returned, Stopped

MAX_FOR_A_CELL = 12
_TIMES_AS_SLOW, _MIN_SECONDS = 4, 1.0
_WRAPPER = "cell"


class Exercise(NamedTuple):
    """An answer cell, and the lesson from there to the last of the tests that follow it."""

    answer: LessonCell
    following: list[LessonCell]
    tests: list[str]


def exercises(master: Master, recorded: Mapping[str, Recorded]) -> Iterator[Exercise]:
    lesson = master.assignment.lesson
    for at, cell in enumerate(lesson):
        if cell.kind != "answer" or owner_of(cell) in master.assignment.questions:
            continue
        following: list[LessonCell] = []
        tests: list[str] = []
        for later in takewhile(lambda cell: cell.kind != "notebook", lesson[at + 1 :]):
            if later.kind == "answer" and tests:
                break
            following.append(later)
            if later.kind == "question" and later.text in master.assignment.marked_by_tests:
                tests.append(later.text)
        if tests and recorded.keys() >= {*tests}:
            while (following[-1].kind, following[-1].text) != ("question", tests[-1]):
                following.pop()
            yield Exercise(cell, following, tests)


class Rerun:
    """Runs an exercise and its tests again, with other code in its answer cell."""

    def __init__(self, master: Master, recorded: Mapping[str, Recorded], exercise: Exercise) -> None:
        self._master, self._recorded, assignment = master, recorded, master.assignment
        places = [step.text.place for step in master.playback.plan.steps]
        self._position = places.index(place_of_answer(exercise.answer.name))
        self.answer = assignment.answers[exercise.answer.name]
        self._steps: list[tuple[Case, str, int]] = []
        """Each case to run, with its question and its number there. A lesson's cell has no question."""
        for cell in exercise.following:
            code = assignment.answers[cell.name].code if cell.kind == "answer" else cell.text
            if cell.kind in ("answer", "code") and not cell.is_demonstration and parsed(code):
                self._steps.append((as_cell(f"{assignment.settings.before_each_cell}\n{code}"), "", 0))
            elif cell.kind == "question" and cell.text in exercise.tests:
                cases = [*enumerate(recorded[cell.text].checks.cases)]
                # The last case of a cell holds all of it.
                own = cases[-1:] if assignment.tested[cell.text].as_cell else cases
                self._steps += [(case, cell.text, number) for number, case in own]

    def passes(self, code: str, seconds: float) -> tuple[bool, float]:
        seen, spent = self._master.run(
            self._position, [as_cell(code), *(step[0] for step in self._steps)], seconds
        )
        is_right = not isinstance(seen[-1], Stopped) and all(
            self._recorded[name].checks.is_right(number, observation)
            for (_, name, number), observation in zip(self._steps, seen[1:])
            if name
        )
        return is_right, spent

    def value_after(self, code: str, expression: str) -> Any:
        """Gives the value of an expression once the tests have run, or None if it cannot be had."""
        cases = [as_cell(code), *(step[0] for step in self._steps), as_cell(sending(expression))]
        seen = self._master.run(self._position, cases)[0][-1]
        return values_sent(seen)[0] if isinstance(seen, Returned) else None


def try_mutants(master: Master, rerun: Rerun, exercise: Exercise) -> tuple[int, list[str]]:
    """Gives how many were tried, and the text for each that passes every test."""
    tree, path = parsed(rerun.answer.code), master.assignment.reference.path
    is_right, spent = rerun.passes(rerun.answer.code, 300) if tree else (False, 0)
    if not tree or not is_right:
        return 0, []
    # What the skeleton gives is not the student's to get wrong.
    skeleton = parsed(exercise.answer.text)
    given = {line.strip() for line in ast.unparse(skeleton).split("\n")} if skeleton else set()
    mutants = [
        mutant for mutant in _mutants(tree, master) if mutant.before not in given and not mutant.is_idle
    ]
    count = min(len(mutants), MAX_FOR_A_CELL)
    tried = [mutants[at * len(mutants) // count] for at in range(count)]
    seconds = max(_MIN_SECONDS, _TIMES_AS_SLOW * spent)
    tests, survivors = ", ".join(f"`{name}`" for name in exercise.tests), []
    for mutant in tried:
        if rerun.passes(_unwrapped(mutant), seconds)[0]:
            place = SourceLine(path, rerun.answer.first_line + mutant.line - 1)
            survivors.append(
                f"{place}: this mutant passes {tests}.\n    - {mutant.before}\n    + {mutant.after}"
            )
    return count, survivors


def _unwrapped(mutant: Mutant) -> str:
    """Gives the mutated cell, without the function that `_mutants` puts around it."""
    wrapper = ast.parse(mutant.definition).body[0]
    assert isinstance(wrapper, ast.FunctionDef)
    return ast.unparse(ast.Module(wrapper.body, []))


def _mutants(cell: ast.Module, master: Master) -> list[Mutant]:
    """The cell is treated as the body of one function, so that its variables are mutated too."""
    wrapper = ast.parse(f"def {_WRAPPER}(): pass").body[0]
    assert isinstance(wrapper, ast.FunctionDef)
    wrapper.body = cell.body or wrapper.body
    imports = [node for node in master.assignment.reference.tree.body if isinstance(node, ast.Import)]
    tree = ast.Module([*ast.parse("import numpy as np").body, *imports, wrapper], [])
    source = Source(master.assignment.reference.path, "", tree, ModuleType(_WRAPPER), {})
    return mutants_of(source, _WRAPPER, {_WRAPPER}, raises=True)

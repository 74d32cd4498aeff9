"""A worker's part in the second run: the solution's namespace beside the student's, and the repair of names."""

import builtins
import sys
from collections.abc import Collection
from contextlib import suppress
from copy import deepcopy
from types import ModuleType
from typing import Any

import numpy

from fenshu_student.kernel import generators
from fenshu_student.kernel.adoption import Adoptions, Fallback
from fenshu_student.kernel.figures import close_figures
from fenshu_student.kernel.own_code import SOLUTION_FILE
from fenshu_student.kernel.reach import is_own
from fenshu_student.kernel.shell import Shell
from fenshu_student.source.homes import method_of
from fenshu_student.values.walk import laid_out

_MODULE = "fenshu_solution"


class SecondRun:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._student = shell, shell.user_ns
        # Dataclasses and `pickle` look a class's module up by its name.
        self._solution = vars(sys.modules.setdefault(_MODULE, ModuleType(_MODULE)))
        self._solution["__builtins__"] = Fallback(self._student)
        self._solutions_generators = generators.states()
        self._numpy = dict(vars(numpy))
        self._adoptions = Adoptions(shell.answers)
        self._adopted: dict[str, Any] = {}
        self._tools: dict[str, Any] = {}
        """The last function, class or module that each of the student's names has held."""

    def run_solution(self, source: str) -> None:
        """Runs one statement of the solution notebook, which draws from global generators of its own."""
        students_generators = generators.states()
        generators.restore(self._solutions_generators)
        with suppress(Exception, SystemExit):
            exec(compile(source, SOLUTION_FILE, "exec"), self._solution)
        self._solutions_generators = generators.states()
        generators.restore(students_generators)

    def set_solution(self, name: str, value: Any) -> None:
        self._solution[name] = laid_out([value])[0]

    def adopt(self, names: Collection[str], functions: Collection[str]) -> None:
        """Replaces the student's values with fresh copies of the solution's. `functions` stay replaced."""
        for name in self._solution.keys() & functions:
            # An answer in a module of the student's is called there by its neighbours.
            if name in (module := getattr(self._student.get(name), "__globals__", {})):
                module[name] = self._solution[name]
            self._adopted[name] = self._solution[name]
        self._hand_over(names)
        generators.restore(self._solutions_generators)

    def keep_own_forward(self, question: str) -> None:
        self._adoptions.keep_own_forward(question)

    def adopt_in_place(self, question: str, files: dict[str, str]) -> None:
        """Puts our answer in the student's module or class."""
        old = self._shell.answers.written(question)
        ours = self._adoptions.adopt(question, files)
        if old is not None and ours is not None and not method_of(question):
            for names in (self._solution, self._tools):
                names.update({name: ours for name, value in names.items() if value is old})

    def supply(self, names: Collection[str]) -> None:
        """Gives the student those of the lesson's names that they lack."""
        self._hand_over([name for name in names if name not in self._student])

    def restore(self, names: Collection[str]) -> None:
        """Undoes `softmax = softmax(x)`, `sum = 3`, a `del`, and an import over the student's own function."""
        for name in names:
            if name in self._tools:
                self._student[name] = self._tools[name]
            elif hasattr(builtins, name):
                self._student.pop(name, None)

    def after_step(self) -> None:
        """Undoes `np.max = 3` and a new definition of an adopted function, and notes what `restore` needs."""
        vars(numpy).update(self._numpy)
        self._adoptions.keep()
        for name, answer in self._adopted.items():
            if callable(self._student.get(name, answer)):
                self._student[name] = answer
        for name, value in self._student.items():
            is_new_tool = (callable(value) or isinstance(value, ModuleType)) and value is not self._tools.get(
                name
            )
            if is_new_tool and not (self._is_own(self._tools.get(name)) and not self._is_own(value)):
                self._tools[name] = value
        self._tools |= self._adopted

    def _hand_over(self, names: Collection[str]) -> None:
        # A notebook closes its figures after each cell, and the student must not draw in one of these.
        close_figures(())
        copies: dict[int, Any] = {}
        for name in (name for name in names if name in self._solution):
            # The student's value goes first, to make room. One that cannot be copied, such as a module, is shared.
            self._student[name] = self._solution[name]
            with suppress(Exception):
                self._student[name] = deepcopy(self._solution[name], copies)

    def _is_own(self, value: Any) -> bool:
        return value is not None and is_own(value, self._shell.own_code)

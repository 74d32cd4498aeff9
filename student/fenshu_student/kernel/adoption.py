"""The second run's part for modules and methods: our answer takes the student's place, with helpers of its own."""

import builtins
import importlib.util
from collections.abc import Mapping
from contextlib import suppress
from types import ModuleType
from typing import Any

from fenshu_student.kernel.answers import Answers
from fenshu_student.kernel.own_code import SOLUTION_FILE
from fenshu_student.source.homes import OURS, REFERENCE, holder_of, method_of, module_name
from fenshu_student.source.names import is_skeleton


class Fallback(dict[str, Any]):
    """The solution's built-in names. What it lacks, such as a short answer that is kept secret, is the student's."""

    def __init__(self, student: dict[str, Any]) -> None:
        super().__init__(vars(builtins))
        self._student = student

    def __missing__(self, name: str) -> Any:
        return self._student[name]


class Adoptions:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._adopted: dict[str, Any] = {}

    def adopt(self, question: str, files: Mapping[str, str]) -> Any:
        """`files` hold as much of the solution's modules as this answer needs."""
        answers = self._answers
        solution = _Solution(files, answers.namespace_of(question))
        module = solution.module(module_name(answers.homes[question].file or REFERENCE))
        if (ours := getattr(module, holder_of(question), None)) is not None:
            self._adopted[question] = ours
        self.keep()
        return ours

    def keep_own_forward(self, question: str) -> None:
        """A backward pass gets our cache only if the student's own forward pass is blank or does not compile."""
        own = self._answers.written(question)
        code = getattr(own, "__code__", None)
        if not (code and (is_skeleton(code) or code.co_varnames == ("_", "__"))):
            self._answers.own_forwards[question] = own

    def keep(self) -> None:
        """Undoes a new definition of the class, or a reload of the module."""
        for question, ours in self._adopted.items():
            if not (method := method_of(question)):
                self._answers.replace(question, ours)
                continue
            theirs = self._answers.namespace_of(question).get(holder_of(question))
            for name, member in vars(ours).items():
                if (
                    isinstance(theirs, type)
                    and theirs is not ours
                    and (name == method or name.startswith(OURS))
                ):
                    _move(name, member, theirs)


def _move(name: str, member: Any, owner: type) -> None:
    function: Any = getattr(member, "fget", None) or getattr(member, "__func__", member)
    free = getattr(getattr(function, "__code__", None), "co_freevars", ())
    if "__class__" in free:  # This is how `super()` finds its class.
        function.__closure__[free.index("__class__")].cell_contents = owner
    with suppress(TypeError):  # A built-in class cannot be changed.
        setattr(owner, name, member)


class _Solution:
    """Modules that import each other, and never the student's of the same name."""

    def __init__(self, files: Mapping[str, str], student: dict[str, Any]) -> None:
        self._sources = {module_name(file): source for file, source in files.items()}
        self._builtins = Fallback(student)
        self._builtins["__import__"] = self._import
        self._modules: dict[str, ModuleType] = {}

    def module(self, name: str) -> ModuleType:
        if name not in self._modules:
            module = self._modules[name] = ModuleType(name)
            vars(module).update(__builtins__=self._builtins, __package__=name.rpartition(".")[0])
            if name in self._sources:
                with suppress(Exception):
                    exec(compile(self._sources[name], SOLUTION_FILE, "exec"), vars(module))
            else:
                vars(module)["__getattr__"] = lambda child: self._child(name, child)
        return self._modules[name]

    def _child(self, package: str, name: str) -> Any:
        if self._holds(f"{package}.{name}"):
            return self.module(f"{package}.{name}")
        return getattr(__import__(package, fromlist=[name]), name)

    def _holds(self, name: str) -> bool:
        return any(f"{known}.".startswith(f"{name}.") for known in self._sources)

    def _import(self, name: str, names: Any = None, _: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if level:
            name = importlib.util.resolve_name("." * level + name, names["__package__"])
        if not self._holds(name):
            return __import__(name, fromlist=fromlist)
        return self.module(name if fromlist else name.partition(".")[0])

"""Finds an answer that stands in a module or a class, or is one half of a forward and backward pair."""

import importlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType
from typing import Any

from fenshu_student.cases.task import Task
from fenshu_student.kernel.modules import ByStatement
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.reach import is_own, names_reached
from fenshu_student.kernel.subjects import SUBJECTS
from fenshu_student.source.homes import CACHE, Home, files_of, holder_of, method_of, module_name
from fenshu_student.source.names import is_skeleton
from fenshu_student.values.walk import fingerprints, laid_out


class Answers:
    def __init__(
        self, notebook: dict[str, Any], own_code: OwnCode, folder: str, homes: Iterable[Home]
    ) -> None:
        self.notebook, self.own_code, self._folder = notebook, own_code, folder
        self.homes = {home.question: home for home in homes}
        self.own_forwards: dict[str, Any] = {}
        """The student's forward passes that the second run has replaced."""
        self._modules: dict[str, dict[str, Any]] = {}

    def load(self, only_definitions: bool = False) -> None:
        """Imports the modules that hold answers. A statement that fails takes no other along."""
        finder = ByStatement(self._folder, self.own_code, only_definitions)
        sys.meta_path.insert(0, finder)
        try:
            for file in files_of(self.homes.values()):
                self._modules[file] = {}
                with suppress(ImportError):
                    self._modules[file] = vars(importlib.import_module(module_name(file)))
        finally:
            sys.meta_path.remove(finder)

    @contextmanager
    def as_on_disk(self) -> Iterator[None]:
        """Reads the modules afresh, and afterwards gives the notebook back those that it had imported."""
        imported = self._forget_modules()
        sys.path.insert(0, self._folder)
        importlib.invalidate_caches()
        try:
            self.load()
            yield
        finally:
            sys.path.remove(self._folder)
            self._forget_modules()
            sys.modules.update(imported)

    def namespace_of(self, question: str) -> dict[str, Any]:
        file = self.homes.get(question, Home(question)).file
        if file and file not in self._modules:  # Loading them whole has hung or crashed.
            self.load(only_definitions=True)
        return self._modules[file] if file else self.notebook

    def written(self, question: str) -> Any:
        """Gives the function, class or method as the student wrote it."""
        holder = self.namespace_of(question).get(holder_of(question))
        if not (method_of(question) and isinstance(holder, type)):
            return holder
        method = getattr(holder, method_of(question), None)
        return getattr(method, "fget", None) or getattr(method, "__func__", method)

    def is_given(self, task: Task) -> bool:
        answer = self.written(task.name) if task.name in self.homes else self.notebook.get(task.name)
        return SUBJECTS[task.subject].is_given(answer) and not (task.name in self.homes and _is_blank(answer))

    def scope(self, question: str) -> dict[str, Any]:
        """Gives the names around an answer, among which its id holds what the cases call."""
        if question not in self.homes:
            return self.notebook
        names = self.namespace_of(question)
        others = {name: self.written(name) for name in self.homes}
        called = names.get(holder_of(question)) if method_of(question) else None
        return {**names, **others, question: called or self.as_called(question, others[question])}

    def names_reached(self, question: str) -> set[str]:
        if question not in self.homes:
            others = {name: self.written(name) for name in self.homes}
            return names_reached(self.notebook.get(question), others | self.notebook, self.own_code)
        scope, names = self.scope(question), set[str]()
        pending = [self.written(question)]
        holder = scope[question] if method_of(question) else None
        for function in pending:  # The list grows as it is read.
            names |= names_reached(function, scope, self.own_code)
            used = function.__code__.co_names if isinstance(function, FunctionType) else ()
            methods = (getattr(holder, "__dict__", {}).get(name) for name in used)
            pending += [method for method in methods if method is not None and method not in pending]
        return names

    def as_called(self, question: str, function: Any) -> Any:
        """Gives what the cases call, if this function is the answer."""
        home = self.homes[question]
        if function is None:
            return None
        if method := method_of(question):
            holder = self.namespace_of(question).get(holder_of(question))
            return holder and type(holder.__name__, (holder,), {method: function})
        if home.forward:
            own = self.own_forwards.get(home.forward)
            return _after_forward(_sparing_arguments(own) if own else self.written(home.forward), function)
        return _without_cache(function) if home.gives_cache else function

    def replace(self, question: str, answer: Any) -> None:
        """Puts another answer in its place, also wherever the old one was imported to."""
        names, name = self.namespace_of(question), holder_of(question)
        old = names.get(name)
        if method_of(question):
            if isinstance(old, type):
                setattr(old, method_of(question), answer)
        elif old is not answer:
            names[name] = answer
            own = (vars(module) for module in list(sys.modules.values()) if self._is_loaded_here(module))
            for importer in (self.notebook, *own) if old is not None else ():
                importer.update({key: answer for key, value in importer.items() if value is old})

    def _forget_modules(self) -> dict[str, Any]:
        packages = {module_name(file).partition(".")[0] for file in files_of(self.homes.values())}
        names = [
            name
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] in packages or self._is_loaded_here(module)
        ]
        return {name: sys.modules.pop(name) for name in names}

    def _is_loaded_here(self, module: Any) -> bool:
        file = getattr(module, "__dict__", {}).get("__file__")
        return isinstance(file, str) and file.startswith(self._folder) and is_own(module, self.own_code)


def _is_blank(answer: Any) -> bool:
    return isinstance(answer, FunctionType) and is_skeleton(answer.__code__)


def _is_pair(result: Any) -> bool:
    return isinstance(result, tuple | list) and len(result) == 2


def _without_cache(forward: Callable[..., Any]) -> Callable[..., Any]:
    def _call_answer(*arguments: Any) -> Any:
        result = forward(*arguments)
        return (result[0], CACHE) if _is_pair(result) else result

    return _call_answer


def _sparing_arguments(forward: Callable[..., Any]) -> Callable[..., Any]:
    """A forward pass that changes its arguments has paid for that, so it gets copies."""

    def _call_answer(*arguments: Any) -> Any:
        copies = laid_out(arguments)
        result = forward(*copies)
        return forward(*arguments) if fingerprints(copies) == fingerprints(laid_out(arguments)) else result

    return _call_answer


def _after_forward(forward: Callable[..., Any], backward: Callable[..., Any]) -> Callable[..., Any]:
    def _call_answer(dout: Any, *arguments: Any) -> Any:
        result = forward(*arguments)
        if not _is_pair(result):
            raise TypeError("the forward pass must return the pair (out, cache)")
        return backward(dout, result[1])

    return _call_answer

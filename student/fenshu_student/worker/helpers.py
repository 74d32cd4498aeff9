"""Puts the reference in the place of a failing function or class, wherever the submission refers to it."""

import inspect
import sys
import threading
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any, NoReturn

from fenshu_student.cases.stand_in import MethodKind, StandIn
from fenshu_student.running import channel
from fenshu_student.worker.exchange import Exchange


class Helpers(Exchange):
    def __init__(self, namespace: dict[str, Any], end: channel.WorkerEnd) -> None:
        super().__init__(end)
        self._namespace = namespace
        self._classes: dict[type, str] = {}
        """The classes whose methods the reference runs, each with its question."""
        self._one_call_at_a_time = threading.RLock()

    def replace(self, name: str, stand_in: StandIn) -> None:
        if stand_in.methods:
            self._replace_class(name, stand_in.methods)
        else:
            self._replace_function(name, stand_in.arity)

    def _replace_function(self, name: str, arity: int) -> None:
        original = self._namespace.get(name)
        ask = self._asker(name, arity, original)
        if isinstance(original, FunctionType) and not original.__closure__:
            # It is changed in place, so that aliases and default arguments follow.
            original.__code__, original.__kwdefaults__ = _forward.__code__, {"_ask": ask}
            original.__defaults__ = None
            return
        for key, value in list(self._namespace.items()) if original is not None else ():
            if value is original:
                self._namespace[key] = ask
            elif isinstance(value, FunctionType) and value.__defaults__:
                value.__defaults__ = tuple(ask if each is original else each for each in value.__defaults__)
        self._namespace[name] = ask

    def _asker(self, name: str, arity: int, original: Any) -> Callable[..., Any]:
        signature = inspect.signature(original) if isinstance(original, FunctionType) else None

        def ask(*args: Any, **keywords: Any) -> Any:
            if keywords and signature:
                bound = signature.bind(*args, **keywords)
                bound.apply_defaults()
                args = bound.args
                keywords = {} if len(args) >= arity else bound.kwargs
            return self.call(name, *args[:arity], **keywords)

        return ask

    def _replace_class(self, name: str, methods: Mapping[str, MethodKind]) -> None:
        """It is changed in place, so that its subclasses follow. One whose objects have no `vars` is replaced."""
        own = self._namespace.get(name)
        if not isinstance(own, type) or own.__module__ in sys.stdlib_module_names or not own.__dictoffset__:
            own = self._namespace[name] = type(name, (), {})
        self._classes[own] = name
        for method, kind in methods.items():
            ask = self._method(f"{name}.{method}")
            setattr(
                own,
                method,
                {"method": ask, "static": staticmethod(ask), "property": property(ask, ask)}[kind],
            )

    def _method(self, name: str) -> Callable[..., Any]:
        """A class binds only a real function to its objects, and no `partial`."""
        return lambda *args, **keywords: self.call(name, *args, **keywords)

    def call(self, name: str, /, *args: Any, **keywords: Any) -> Any:
        with self._one_call_at_a_time:
            return super().call(name, *args, **keywords)

    def function_named(self, name: str, arguments: int) -> NoReturn:
        raise NameError(name)

    def class_name(self, value: Any) -> str:
        return next(filter(None, map(self._classes.get, type(value).__mro__)), "")

    def class_named(self, name: str) -> type:
        """A class that only the reference has gets a bare one here, which holds the attributes."""
        own = self._namespace.get(name)
        return own if isinstance(own, type) else type(name, (), {})


def _forward(*args: Any, _ask: Callable[..., Any], **keywords: Any) -> Any:
    return _ask(*args, **keywords)

"""Puts the reference in the place of a failing function or class, wherever the submission refers to it."""

import inspect
import sys
import threading
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

from fenshu_student.cases.stand_in import MethodKind, StandIn
from fenshu_student.running import channel
from fenshu_student.values.others import Opaque
from fenshu_student.worker.exchange import ERROR, VALUE, Exchange, result_of


class Helpers:
    def __init__(self, namespace: dict[str, Any], end: channel.WorkerEnd) -> None:
        self._namespace = namespace
        self._classes: dict[type, str] = {}
        """The classes whose methods the reference runs, each with its question."""
        self._exchange = Exchange(end, self)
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
            return self._call(name, args[:arity], keywords)

        return ask

    def _replace_class(self, name: str, methods: Mapping[str, MethodKind]) -> None:
        """It is changed in place, so that its subclasses follow. A name that holds no class of theirs gets one."""
        own = self._namespace.get(name)
        if not isinstance(own, type) or own.__module__ in sys.stdlib_module_names:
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
        def ask(*args: Any, **keywords: Any) -> Any:
            value = self._call(name, args, keywords)
            # An iterator arrives as a list.
            return (
                iter(value) if name.endswith(("__iter__", "__reversed__")) and type(value) is list else value
            )

        return ask

    def _call(self, name: str, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """Meanwhile it serves the reference's calls to the functions that it has been given."""
        exchange = self._exchange
        with self._one_call_at_a_time:
            exchange.ask(name, args, keywords)
            while (message := exchange.receive())[0] not in (VALUE, ERROR):
                key, given, named = message
                exchange.reply(VALUE, exchange.objects.by_key[key](*given, **named), {}, given)
        return result_of(name, args, *message)

    def class_name(self, value: Any) -> str:
        return next(filter(None, map(self._classes.get, type(value).__mro__)), "")

    def class_named(self, name: str) -> type:
        """A class that only the reference has gets a bare one here, which holds the attributes."""
        own = self._namespace.get(name)
        return own if isinstance(own, type) else type(name, (), {})

    def function_for(self, key: str) -> Opaque:
        return Opaque(key)


def _forward(*args: Any, _ask: Callable[..., Any], **keywords: Any) -> Any:
    return _ask(*args, **keywords)

"""Puts the reference in the place of a failing function or class, wherever the submission refers to it."""

import dis
import gc
import inspect
import sys
import threading
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from types import FunctionType
from typing import Any, NoReturn

from fenshu_student.cases.stand_in import StandIn
from fenshu_student.kernel.exchange import Exchange
from fenshu_student.kernel.imitation import Imitation
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.reach import is_own
from fenshu_student.replay import protocol


class Helpers(Exchange):
    def __init__(self, namespace: dict[str, Any], end: protocol.WorkerEnd, own_code: OwnCode) -> None:
        super().__init__(end)
        self._namespace, self._own_code = namespace, own_code
        self._classes: dict[type, str] = {}
        """The classes whose methods the reference runs, each with its question."""
        self._chaining: set[str] = set()
        """The methods of theirs that return their object, which a caller may rely on."""
        self._one_call_at_a_time = threading.RLock()

    def replace(self, name: str, stand_in: StandIn) -> None:
        if stand_in.methods:
            self._replace_class(name, stand_in)
        else:
            self._replace_function(name, stand_in)

    def _replace_function(self, name: str, stand_in: StandIn) -> None:
        original = self._namespace.get(name)
        is_plain = isinstance(original, FunctionType) and not original.__closure__
        relayed: Callable[..., Any] = partial(self.call, name)
        if stand_in.example is not None and callable(original):
            relayed = Imitation(relayed, _copy_of(original) if is_plain else original, stand_in.example)
        ask = _asker(relayed, stand_in.arity, original)
        if isinstance(original, FunctionType) and is_plain:
            # It is changed in place, so that whatever refers to it follows.
            original.__code__, original.__kwdefaults__ = _forward.__code__, {"_ask": ask}
            original.__defaults__ = None
        else:
            vars(ask).update(getattr(original, "__dict__", {}))  # A decorator may keep a count there.
            self._rebind(name, ask)

    def _rebind(self, name: str, replacement: Any) -> None:
        """Aliases, default arguments, and the lists and dicts that hold what the name held get the replacement too."""
        original = self._namespace.get(name)
        self._namespace[name] = replacement
        if original is None:
            return
        for holder in [
            self._namespace,
            *(gc.get_referrers(original) if is_own(original, self._own_code) else []),
        ]:
            # Python keeps copies of what the dict of a class holds, which a direct change would leave stale.
            if type(holder) is dict and "__module__" not in holder:
                holder.update({key: replacement for key, each in holder.items() if each is original})
            elif type(holder) is list:
                holder[:] = [replacement if each is original else each for each in holder]
        for value in self._namespace.values():
            if isinstance(value, FunctionType) and value.__defaults__:
                value.__defaults__ = tuple(
                    replacement if each is original else each for each in value.__defaults__
                )
            elif isinstance(value, type) and is_own(value, self._own_code):
                for key in [key for key, each in vars(value).items() if each is original]:
                    setattr(value, key, replacement)

    def _replace_class(self, name: str, stand_in: StandIn) -> None:
        """It is changed in place, so that its subclasses follow. One whose objects have no `vars` is replaced."""
        own = self._namespace.get(name)
        if not isinstance(own, type) or own.__module__ in sys.stdlib_module_names or not own.__dictoffset__:
            self._rebind(name, own := type(name, (), {}))
        self._classes[own] = name
        for method, kind in stand_in.methods.items():
            if kind == "method" and _returns_its_object(vars(own).get(method)):
                self._chaining.add(f"{name}.{method}")
            ask = self._method(f"{name}.{method}")
            setattr(
                own,
                method,
                {"method": ask, "static": staticmethod(ask), "property": property(ask, ask)}[kind],
            )

    def _method(self, name: str) -> Callable[..., Any]:
        """A class binds only a real function to its objects."""

        def ask(*args: Any, **keywords: Any) -> Any:
            result = self.call(name, *args, **keywords)
            return args[0] if result is None and name in self._chaining else result

        return ask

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


def _asker(relayed: Callable[..., Any], arity: int, original: Any) -> Callable[..., Any]:
    """The student's version may have other names for its parameters, and more of them."""
    signature = inspect.signature(original) if isinstance(original, FunctionType) else None

    def ask(*args: Any, **keywords: Any) -> Any:
        if keywords and signature:
            bound = signature.bind(*args, **keywords)
            bound.apply_defaults()
            args = bound.args
            keywords = {} if len(args) >= arity else bound.kwargs
        return relayed(*args[:arity], **keywords)

    return ask


def _returns_its_object(method: Any) -> bool:
    if not isinstance(method, FunctionType):
        return False
    return any(
        "LOAD_FAST" in load.opname
        and load.argval in method.__code__.co_varnames[:1]
        and step.opname == "RETURN_VALUE"
        for load, step in pairwise(dis.get_instructions(method))
    )


def _copy_of(function: Any) -> FunctionType:
    copy = FunctionType(function.__code__, function.__globals__, argdefs=function.__defaults__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _forward(*args: Any, _ask: Callable[..., Any], **keywords: Any) -> Any:
    return _ask(*args, **keywords)

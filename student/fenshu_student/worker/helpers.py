"""Puts the reference in the place of a failing function, wherever the submission refers to it."""

import builtins
import inspect
import threading
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

from numpy import float64

from fenshu_student.running import channel
from fenshu_student.values import codec
from fenshu_student.values.others import Opaque
from fenshu_student.values.walk import fingerprint, usable, with_leaves

_MOST_CALL_NUMBERS = 1_000_000
_FUNCTION = "function "
_one_call_at_a_time = threading.RLock()


def replace(namespace: dict[str, Any], name: str, arity: int, end: channel.WorkerEnd) -> None:
    original = namespace.get(name)
    ask = _asker(name, arity, original, end)
    if isinstance(original, FunctionType) and not original.__closure__:
        # It is changed in place, so that aliases and default arguments follow.
        original.__code__, original.__kwdefaults__ = _forward.__code__, {"_ask": ask}
        original.__defaults__ = None
        return
    for key, value in list(namespace.items()) if original is not None else ():
        if value is original:
            namespace[key] = ask
        elif isinstance(value, FunctionType) and value.__defaults__:
            value.__defaults__ = tuple(ask if each is original else each for each in value.__defaults__)
    namespace[name] = ask


def answer(namespace: dict[str, Any], end: channel.WorkerEnd) -> bytes:
    """In the reference's own worker: answers one call that a submission made."""

    def function_for(leaf: Any) -> Any:
        """The submission's functions stay in its own worker, and are called there."""
        is_function = type(leaf) is Opaque and leaf.description.startswith(_FUNCTION)
        return partial(_exchange, end, leaf.description, {}) if is_function else leaf

    try:
        name, args, keywords = with_leaves(usable(codec.loads(end.receive())), function_for)
        before = [*map(fingerprint, args)]
        value = namespace[name](*args, **keywords)
        changed = {at: each for at, each in enumerate(args) if fingerprint(each) != before[at]}
        return codec.dumps(["value", value, changed])
    except Exception as error:
        return codec.dumps(["error", type(error).__name__, str(error)[:200]])


def _asker(name: str, arity: int, original: Any, end: channel.WorkerEnd) -> Callable[..., Any]:
    signature = inspect.signature(original) if isinstance(original, FunctionType) else None

    def ask(*args: Any, **keywords: Any) -> Any:
        if keywords and signature:
            bound = signature.bind(*args, **keywords)
            bound.apply_defaults()
            args = bound.args
            keywords = {} if len(args) >= arity else bound.kwargs
        with _one_call_at_a_time:
            return _exchange(end, name, keywords, *args[:arity])

    return ask


def _exchange(end: channel.WorkerEnd, name: str, keywords: dict[str, Any], *args: Any) -> Any:
    """Makes a call in the other worker, and serves that worker's calls to any function among the arguments."""
    functions = {f"{_FUNCTION}{at}": each for at, each in enumerate(args) if callable(each)}
    sent = [Opaque(f"{_FUNCTION}{at}") if callable(each) else each for at, each in enumerate(args)]
    end.send(channel.CALL, codec.dumps([name, sent, keywords], _MOST_CALL_NUMBERS))
    while (reply := usable(codec.loads(end.receive())))[0] in functions:
        end.send(
            channel.VALUE, codec.dumps(["value", functions[reply[0]](*reply[1]), {}], _MOST_CALL_NUMBERS)
        )
    outcome, value, more = reply
    if outcome != "value":
        kind = getattr(builtins, value, None)
        raise (kind if isinstance(kind, type) and issubclass(kind, Exception) else ValueError)(
            f"{name}: {more}"
        )
    for at, changed in more.items():
        if isinstance(args[at], dict):
            args[at].clear()
            args[at].update(changed)
        else:
            args[at][:] = changed
    return float64(value) if type(value) is float else value


def _forward(*args: Any, _ask: Callable[..., Any], **keywords: Any) -> Any:
    return _ask(*args, **keywords)

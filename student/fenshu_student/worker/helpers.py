"""Puts the reference in the place of a failing function, wherever the submission refers to it."""

import builtins
import inspect
import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any

from numpy import float64

from fenshu_student.running import channel
from fenshu_student.values import codec

_MOST_CALL_NUMBERS = 1_000_000
_one_call_at_a_time = threading.Lock()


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


def answer(namespace: dict[str, Any], call: bytearray) -> bytes:
    """In the reference's own worker: answers one call that a submission made."""
    try:
        name, args, keywords = codec.loads(call)
        return codec.dumps([namespace[name](*args, **keywords), None])
    except Exception as error:
        return codec.dumps([None, [type(error).__name__, str(error)[:200]]])


def _asker(name: str, arity: int, original: Any, end: channel.WorkerEnd) -> Callable[..., Any]:
    signature = inspect.signature(original) if isinstance(original, FunctionType) else None

    def ask(*args: Any, **keywords: Any) -> Any:
        if keywords and signature:
            bound = signature.bind(*args, **keywords)
            bound.apply_defaults()
            args = bound.args
            keywords = {} if len(args) >= arity else bound.kwargs
        with _one_call_at_a_time:
            end.send(channel.CALL, codec.dumps([name, args[:arity], keywords], _MOST_CALL_NUMBERS))
            value, error = codec.loads(end.receive())
        if error:
            raise getattr(builtins, error[0], ValueError)(f"{name}: {error[1]}")
        return float64(value) if type(value) is float else value

    return ask


def _forward(*args: Any, _ask: Callable[..., Any], **keywords: Any) -> Any:
    return _ask(*args, **keywords)

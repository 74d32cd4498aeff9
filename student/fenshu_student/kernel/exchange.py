"""Calls between a submission's worker and the reference's. The trusted side passes each one on."""

import builtins
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import repeat, starmap
from math import inf
from typing import Any

from numpy import float64

from fenshu_student.kernel.shared_objects import SharedObjects, Side
from fenshu_student.replay import protocol
from fenshu_student.values import codec
from fenshu_student.values.walk import fingerprints, usable

_MAX_CALL_NUMBERS = 1_000_000


class Exchange(Side):
    """A message is a title and two parts: a function with its arguments and keywords, or how a call ended."""

    def __init__(self, end: protocol.WorkerEnd) -> None:
        self._end, self._objects = end, SharedObjects(self)

    def call(self, name: str, /, *args: Any, **keywords: Any) -> Any:
        """Meanwhile it answers the calls that come back."""
        self._end.send(protocol.CALL, self._message(name, [[*args], keywords], (), _MAX_CALL_NUMBERS))
        while (message := self._received())[0] not in protocol.ENDINGS:
            self._answer(lambda: message)
        return _result_of(name, args, *message)

    def answer_next(self) -> None:
        self._answer(self._received)

    def function_for(self, key: str) -> Any:
        return partial(self.call, key)

    @abstractmethod
    def function_named(self, name: str, arguments: int) -> Callable[..., Any]:
        """Finds what the other side calls by name, or raises."""

    def _answer(self, message: Callable[[], tuple[str, Any, Any]]) -> None:
        try:
            name, args, keywords = message()
            is_lent, before = name.startswith(protocol.LENT), fingerprints(args)
            function = self._objects.by_key[name] if is_lent else self.function_named(name, len(args))
            title, value = protocol.RESULT, function(*args, **keywords)
            if isinstance(value, Iterator) and not self.class_name(value):
                title, value = protocol.ITERATOR, value.__next__
            changed = {at: args[at] for at, now in enumerate(fingerprints(args)) if now != before[at]}
            reply = self._message(title, [value, changed], [args, keywords])
        except Exception as error:
            reply = self._message(protocol.ERROR, [type(error).__name__, str(error)[:200]])
        self._end.send(protocol.VALUE, reply)

    def _received(self) -> tuple[str, Any, Any]:
        title, parts, states = usable(codec.loads(self._end.receive(protocol.DATA)))
        first, second = self._objects.unpacked(parts, states)
        return title, first, second

    def _message(self, title: str, parts: list[Any], given: Any = (), max_numbers: float = inf) -> bytes:
        """The attributes of the objects among `given` go along, since a call may have changed them."""
        (parts, _), states = self._objects.packed([parts, given])
        return codec.dumps([title, parts, states], max_numbers)


def _result_of(name: str, args: Sequence[Any], title: str, value: Any, more: Any) -> Any:
    """Ends a call here as it ended there. `more` is an error's text, or the arguments that were changed."""
    if title == protocol.ERROR:
        kind = getattr(builtins, value, None)
        is_known = isinstance(kind, type) and issubclass(kind, Exception)
        raise (kind if kind and is_known else ValueError)(
            more if name.startswith(protocol.LENT) else f"{name}: {more}"
        )
    for at, changed in more.items():
        if isinstance(args[at], dict):
            args[at].clear()
            args[at].update(changed)
        else:
            args[at][:] = changed
    if title == protocol.ITERATOR:
        # The mapped function ends the iteration by raising StopIteration, as the iterator there did.
        return starmap(value, repeat(()))
    return float64(value) if type(value) is float else value

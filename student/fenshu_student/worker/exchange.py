"""Calls between a submission's worker and the reference's. The trusted side passes each one on."""

import builtins
from collections.abc import Sequence
from math import inf
from typing import Any

from numpy import float64

from fenshu_student.running import channel
from fenshu_student.values import codec
from fenshu_student.values.walk import usable
from fenshu_student.worker.shared_objects import SharedObjects, Side

VALUE, ERROR = "value", "error"
_MOST_CALL_NUMBERS = 1_000_000


class Exchange:
    """A message is a title and two parts: a function with its arguments and keywords, or how a call ended."""

    def __init__(self, end: channel.WorkerEnd, side: Side) -> None:
        self._end, self.objects = end, SharedObjects(side)

    def ask(self, name: str, args: Sequence[Any], keywords: dict[str, Any]) -> None:
        self._end.send(channel.CALL, self._message(name, [[*args], keywords], (), _MOST_CALL_NUMBERS))

    def reply(self, title: str, value: Any, more: Any, given: Any = ()) -> None:
        """The attributes of the objects among `given` go along, since the call may have changed them."""
        self._end.send(channel.VALUE, self._message(title, [value, more], given, inf))

    def receive(self) -> tuple[str, Any, Any]:
        title, parts, states = usable(codec.loads(self._end.receive()))
        first, second = self.objects.unpacked(parts, states)
        return title, first, second

    def _message(self, title: str, parts: list[Any], given: Any, most_numbers: float) -> bytes:
        (parts, _), states = self.objects.packed([parts, given])
        return codec.dumps([title, parts, states], most_numbers)


def result_of(name: str, args: Sequence[Any], title: str, value: Any, more: Any) -> Any:
    """Ends a call here as it ended there. `more` is an error's text, or the arguments that were changed."""
    if title != VALUE:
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

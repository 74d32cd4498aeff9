"""Undoes what one case leaves on a class, so that state shared by its objects fails only the cases that test it."""

from collections import Counter, OrderedDict, defaultdict, deque
from types import FunctionType
from typing import Any

_CONTAINERS = (list, deque, set, dict, defaultdict, Counter, OrderedDict)
# A larger container is a table of constants, and too slow to refill for each case.
_MAX_ITEMS = 10_000


class ClassState:
    """Saves a class's attributes, and the containers in them and in its methods' defaults."""

    def __init__(self, answer: Any) -> None:
        self._answer, self._attributes = answer, _attributes(answer)
        values = list(self._attributes.values())
        defaults = [value.__defaults__ or () for value in values if type(value) is FunctionType]
        self._containers = _with_copies(values + [default for given in defaults for default in given])

    def restore(self) -> None:
        if not isinstance(self._answer, type):
            return
        now = _attributes(self._answer)
        for name in now.keys() - self._attributes.keys():
            type.__delattr__(self._answer, name)
        for name, value in self._attributes.items():
            if name not in now or now[name] is not value:
                type.__setattr__(self._answer, name, value)
        for container, copy in self._containers:
            container.clear()
            (container.extend if isinstance(container, list | deque) else container.update)(copy)


def _attributes(answer: Any) -> dict[str, Any]:
    """Names with two underscores are Python's own records, unless they are methods."""
    own = vars(answer) if isinstance(answer, type) else {}
    return {name: value for name, value in own.items() if not name.endswith("__") or callable(value)}


def _with_copies(values: list[Any]) -> list[tuple[Any, Any]]:
    found: dict[int, tuple[Any, Any]] = {}
    room = _MAX_ITEMS
    while values:
        value = values.pop()
        if type(value) in _CONTAINERS and id(value) not in found and len(value) <= room:
            found[id(value)], room = (value, value.copy()), room - len(value)
            values += value.values() if isinstance(value, dict) else value
    return list(found.values())

"""Follows a call's values, to find the line on which one part of its result got its value."""

import linecache
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import getitem
from types import FrameType
from typing import Any

import numpy as np

_MAX_EVENTS, _MAX_NUMBERS, _MAX_PARTS = 4000, 2000, 8
_UPDATE = re.compile(r"\s*(\w+) *[-+*/]=")

Keys = tuple[Any, ...]
"""They lead from a result to one of its parts."""


@dataclass
class _Call:
    file: str
    given: set[Any]
    line: int = 0
    """The line that is running."""
    runs: Counter[int] = field(default_factory=Counter)
    first_seen: dict[Any, int] = field(default_factory=dict)
    """For each value, the line after which a variable first held it."""
    inner: list[tuple[int, "_Call"]] = field(default_factory=list)
    """Each call of a helper, with its line."""


def origin_of(
    call: Callable[[], Any], files: Collection[str], wrong: Keys, right: Sequence[Keys]
) -> tuple[str, int] | None:
    """Gives the file and the line. It enters a helper only if all that the helper was given is right."""
    result, outermost = _followed(call, files)
    wanted = _key(reduce(getitem, wrong, result))
    current = next((inner for _, inner in outermost.inner if wanted in inner.first_seen), None)
    if not current or not (line := current.first_seen[wanted]):
        return None
    # With no right part to go by, a loop's last round says nothing of where its value went wrong.
    if not right and current.runs[line] > 1:
        return None
    known = current.given.union(*(_keys_in(reduce(getitem, keys, result)) for keys in right))
    while helpers := [
        inner
        for at, inner in current.inner
        if at == line and inner.first_seen.get(wanted) and inner.given <= known
    ]:
        current, line = helpers[0], helpers[0].first_seen[wanted]
    return current.file, line


def _followed(call: Callable[[], Any], files: Collection[str]) -> tuple[Any, _Call]:
    stack, left = [_Call("", set())], _MAX_EVENTS

    def on_event(frame: FrameType, event: str, returned: Any) -> Any:
        nonlocal left
        # A comprehension or a lambda is part of the line that holds it.
        if frame.f_code.co_filename not in files or "<" in frame.f_code.co_name or left <= 0:
            return None
        left -= 1
        values = {key for value in (*frame.f_locals.values(), returned) for key in _keys_in(value)}
        if event == "call":
            stack.append(_Call(frame.f_code.co_filename, values))
            stack[-2].inner.append((stack[-2].line, stack[-1]))
        current = stack[-1]
        for key in values:
            current.first_seen.setdefault(key, current.line)
        # A step such as `loss += penalty` gives the value even if it adds nothing, which may be the fault.
        if update := _UPDATE.match(linecache.getline(current.file, current.line)):
            current.first_seen |= dict.fromkeys(_keys_in(frame.f_locals.get(update[1])), current.line)
        if event == "line":
            current.line = frame.f_lineno
            current.runs[current.line] += 1
        elif event == "return":
            stack.pop()
        return on_event

    earlier = sys.gettrace()
    sys.settrace(on_event)
    try:
        return call(), stack[0]
    finally:
        sys.settrace(earlier)


def _keys_in(value: Any) -> Iterator[Any]:
    if (key := _key(value)) is not None:
        yield key
    if type(value) in (tuple, dict) and len(value) <= _MAX_PARTS:
        parts = value.values() if type(value) is dict else value
        yield from (key for key in map(_key, parts) if key is not None)


def _key(value: Any) -> Any:
    """Gives what tells a number, an array or a list of those from others. For anything else it gives None."""
    if isinstance(value, np.ndarray | np.number | float):
        array = np.asarray(value)
        return (array.shape, array.tobytes()) if array.size <= _MAX_NUMBERS else None
    if type(value) is list and value and not isinstance(value[-1], list):
        return (len(value), last) if (last := _key(value[-1])) else None
    return None

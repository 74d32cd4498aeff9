"""Reads what a worker sent, trusting none of it. Anything malformed counts as a crash."""

from typing import Any

from fenshu.sandbox.process import Stopped
from fenshu_student import codec
from fenshu_student.calling import MOST_FRAMES, MOST_TEXT, Answer, Frame, Raised

_MALFORMED = (TypeError, ValueError, AttributeError, IndexError, KeyError)


def answers(payload: bytes) -> list[Answer]:
    try:
        values, trouble = codec.loads(payload)
        found = [Answer(value) for value in _of(list, values)]
        for position, (error, changed, stopped) in trouble.items():
            changed = tuple(_of(int, each) for each in changed[:64])
            stopped = "out_of_memory" if _of(str, stopped) else ""
            found[position] = Answer(
                values[position], None if error is None else _raised(error), changed, stopped
            )
    except _MALFORMED:
        raise Stopped("crash") from None
    return found


def loaded(payload: bytes) -> tuple[dict[int, Raised], set[str]]:
    """The errors of top-level statements, and the questions that have no function."""
    try:
        failures, absent = codec.loads(payload)
        return {_of(int, i): _raised(error) for i, error in failures.items()}, {
            _of(str, name) for name in absent
        }
    except _MALFORMED:
        raise Stopped("crash") from None


def values(payload: bytes, count: int) -> list[Any]:
    try:
        found: list[Any] = _of(list, codec.loads(payload))
    except _MALFORMED:
        raise Stopped("crash") from None
    if len(found) != count:
        raise Stopped("crash")
    return found


def _raised(error: Any) -> Raised:
    kind, message, frames, missing = error
    kept = [
        Frame(_text(place), _of(int, line) % 10**9, _text(code)) for place, line, code in frames[:MOST_FRAMES]
    ]
    return Raised(_text(kind), _text(message), tuple(kept), _text(missing))


def _text(value: Any) -> str:
    return str(_of(str, value))[:MOST_TEXT]


def _of(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(kind)
    return value

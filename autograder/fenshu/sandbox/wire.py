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


def short_answer(payload: bytes) -> Any:
    try:
        return codec.loads(payload[: 1 << 16])
    except codec.DecodeError:
        raise Stopped("crash") from None


def excess(payload: bytes, expected_size: int) -> int:
    """How far a reply outweighs any right answer of that size, in bytes of the judge's memory."""
    header = min(len(payload), int.from_bytes(payload[:4], "little"))
    arrays = len(payload) - header
    return max(0, arrays - 16_000 - 32 * expected_size) + 40 * max(0, header - 4000 - 30 * expected_size)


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

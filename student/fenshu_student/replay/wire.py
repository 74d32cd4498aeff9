"""Reads what a worker sent, trusting none of it. Anything malformed counts as a crash."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fenshu_student.cases.observation import MAX_FRAMES, MAX_TEXT, CodeLine, Raised
from fenshu_student.replay import protocol
from fenshu_student.replay.process import Worker, crashed
from fenshu_student.values import codec
from fenshu_student.values.value_type import expect

_MAX_RECORD_BYTES = 1 << 16


def ask(worker: Worker, kind: type, action: str, *arguments: Any) -> Any:
    """Makes a request whose reply is one small value of this kind."""
    worker.request(action, *arguments)
    return reply(worker, kind)


def reply(worker: Worker, kind: type) -> Any:
    sent, payload = worker.receive()
    if sent != protocol.REPLY:
        raise crashed()
    return record(payload, kind)


def record(payload: bytes, kind: type) -> Any:
    with _checked():
        return expect(kind, codec.loads(payload[:_MAX_RECORD_BYTES]))


def value(payload: bytes) -> Any:
    try:
        return codec.loads(payload)
    except codec.DecodeError:
        raise crashed() from None


def measures(payload: bytes) -> tuple[Any, ...]:
    with _checked():
        changed, steps, called = record(payload, tuple)
        return (
            tuple(expect(int, position) for position in changed[:64]),
            expect(int, steps),
            tuple(map(_text, called[:64])),
        )


def raised(payload: bytes) -> Raised:
    with _checked():
        kind, message, frames, missing, bases = record(payload, tuple)
        kept = (
            CodeLine(_text(at), expect(int, line) % 10**9, _text(code))
            for at, line, code in frames[:MAX_FRAMES]
        )
        return Raised(_text(kind), _text(message), tuple(kept), _text(missing), tuple(map(_text, bases[:16])))


def excess(payload: bytes, expected_size: int) -> int:
    """Says how far a value outweighs any right one of that size, in bytes of our memory."""
    header = min(len(payload), int.from_bytes(payload[:4], "little"))
    arrays = len(payload) - header
    return max(0, arrays - 16_000 - 32 * expected_size) + 40 * max(0, header - 4000 - 30 * expected_size)


def _text(content: Any) -> str:
    return str(expect(str, content))[:MAX_TEXT]


@contextmanager
def _checked() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError, LookupError):
        raise crashed() from None

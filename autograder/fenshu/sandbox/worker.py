"""The process that runs a submission. It is given code and arguments, and sends back values.

Nothing here is trusted: the submission can rewrite all of it, and gains nothing by that.
"""

import inspect
import linecache
import marshal
import os
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import numpy.random

from fenshu.sandbox import channel
from fenshu.sandbox.parcel import Unpacked
from fenshu.sandbox.top_level import TopLevel
from fenshu_student.calling import call, is_unwritten
from fenshu_student.codec import MOST_DEPTH, Encoder, Opaque, dumps, loads
from fenshu_student.forbid import forbidding

_MOST_SHORT_ANSWER = 1000
_MOST_CALL_NUMBERS = 1_000_000
_NUMPY = vars(numpy)
_PRISTINE_NUMPY = dict(_NUMPY)


class Worker:
    def __init__(self, end: channel.WorkerEnd) -> None:
        self.end = end
        self.main = sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(self.main)
        self.places: dict[str, str] = {}

    def serve(self) -> None:
        self.end.send(channel.READY)
        while True:
            action, *arguments = marshal.loads(self.end.receive())
            getattr(self, action)(*arguments)

    def load(
        self,
        bodies: dict[str, list[Any]],
        sources: dict[str, str],
        questions: tuple[str, ...],
        reused_names: set[str],
        spare_bytes: int,
    ) -> None:
        for place, text in sources.items():
            self.places[f"<{place}>"] = place
            linecache.cache[f"<{place}>"] = (len(text), None, text.split("\n"), f"<{place}>")
        _reset_shared_state()
        top_level = TopLevel(self._announce, self.places.get, spare_bytes)
        top_level.run(bodies, self.namespace, reused_names)
        absent = [name for name in questions if not _is_answer(self.namespace.get(name))]
        self.end.send(channel.LOADED, dumps([top_level.failures, absent]))

    def _announce(self, number: int) -> None:
        self.end.send(channel.STATEMENT, number.to_bytes(4, "little"))

    def read(self, name: str) -> None:
        self.end.send(channel.ANSWERS, dumps(self.namespace.get(name), _MOST_SHORT_ANSWER))

    def run(
        self, name: str, outline: bytes, most_numbers: int, forbidden: tuple[str, ...], one_by_one: bool
    ) -> None:
        """Sends `[values, {position: [error, changed, stopped]}]` for all the cases, or for each in turn."""
        numbers = self.end.receive()
        if not one_by_one:
            with self._function(name, forbidden) as function:
                if self._run_plainly(function, Unpacked(outline, numbers), most_numbers):
                    return
        with self._function(name, forbidden) as function:
            self._run_watchfully(function, Unpacked(outline, numbers), most_numbers, one_by_one)

    @contextmanager
    def _function(self, name: str, forbidden: tuple[str, ...]) -> Iterator[Any]:
        _reset_shared_state()
        with forbidding(forbidden, self.namespace, self.places.get):
            yield self.namespace.get(name)

    def _run_plainly(self, function: Any, cases: Unpacked, most_numbers: int) -> bool:
        """Sends nothing if any call raised or changed its arguments, since it does not know which."""
        encoder = Encoder()
        try:
            values = [_added(function(*arguments), encoder, most_numbers) for arguments in cases.calls]
        except BaseException:
            return False
        if is_unchanged := cases.is_unchanged():
            self.end.send(channel.ANSWERS, encoder.finish([values, encoder.add({})]))
        return is_unchanged

    def _run_watchfully(self, function: Any, cases: Unpacked, most_numbers: int, one_by_one: bool) -> None:
        values: list[Any] = []
        encoder, trouble = Encoder(), {}
        for arguments in cases.calls:
            answer = call(function, arguments, self.places.get)
            if answer.error or answer.changed or answer.stopped:
                trouble[len(values)] = answer[1:]
            values.append(_added(answer.value, encoder, most_numbers))
            if one_by_one:
                self.end.send(channel.ANSWERS, encoder.finish([values, encoder.add(trouble)]))
                encoder, values, trouble = Encoder(), [], {}
            elif answer.stopped:
                break
        if not one_by_one:
            self.end.send(channel.ANSWERS, encoder.finish([values, encoder.add(trouble)]))

    def replace(self, arities: dict[str, int]) -> None:
        """From now on, the judge answers calls to these functions."""
        for name, arity in arities.items():
            original = self.namespace.get(name)
            ask = self._asker(name, arity, original)
            if isinstance(original, FunctionType) and not original.__closure__:
                # Changed in place, so that aliases and default arguments follow.
                original.__code__, original.__kwdefaults__ = _forward.__code__, {"_ask": ask}
                original.__defaults__ = None
            else:
                self._rebind(original, ask)
                self.namespace[name] = ask

    def _rebind(self, original: Any, replacement: Any) -> None:
        for name, value in list(self.namespace.items()) if original is not None else ():
            if value is original:
                self.namespace[name] = replacement
            elif isinstance(value, FunctionType) and value.__defaults__:
                value.__defaults__ = tuple(
                    replacement if each is original else each for each in value.__defaults__
                )

    def _asker(self, name: str, arity: int, original: Any) -> Callable[..., Any]:
        signature = inspect.signature(original) if isinstance(original, FunctionType) else None

        def ask(*args: Any, **keywords: Any) -> Any:
            if keywords and signature:
                bound = signature.bind(*args, **keywords)
                bound.apply_defaults()
                args = bound.args
                keywords = {} if len(args) >= arity else bound.kwargs
            self.end.send(channel.CALL, dumps([name, args[:arity], keywords], _MOST_CALL_NUMBERS))
            value, error = loads(self.end.receive())
            if error:
                kind = getattr(sys.modules["builtins"], error[0], ValueError)
                raise kind(f"{name}: {error[1]}")
            return np.float64(value) if type(value) is float else value

        return ask

    def leave_scratch(self) -> None:
        """In the reference's own worker: nothing that the submission writes may be imported or read."""
        sys.path[-1] = os.path.join(os.path.dirname(sys.path[-1]), "given")
        os.chdir(sys.path[-1])

    def answer(self, packed: bytes) -> None:
        """In the reference's own worker: answers one call that a submission made."""
        try:
            name, args, keywords = loads(bytearray(packed))
            reply = [self.namespace[name](*args, **keywords), None]
        except Exception as error:
            reply = [None, [type(error).__name__, str(error)[:200]]]
        self.end.send(channel.ANSWERS, dumps(reply))


def _added(value: Any, encoder: Encoder, most_numbers: int) -> Any:
    kind = type(value)
    if kind is float:
        return value
    return encoder.add(
        _compacted(value, most_numbers) if kind is list or kind is tuple else value, most_numbers
    )


def _compacted(value: Any, most_numbers: int, depth: int = 2) -> Any:
    """Nested lists of numbers travel and compare much faster as arrays. So do the parts of a pair of them."""
    if type(value) not in (list, tuple) or not depth:
        return value
    first, size = value, 1
    for _ in range(MOST_DEPTH):
        if type(first) in (list, tuple) and first:
            size, first = size * len(first), first[0]
    if size > 2 * most_numbers:
        return Opaque("huge list")
    is_short = len(value) <= 4
    if isinstance(first, int | float | np.number) and not (is_short and type(value) is tuple):
        with suppress(Exception):
            if (array := np.array(value)).dtype.kind in "biuf":
                return array
    return type(value)(_compacted(part, most_numbers, depth - 1) for part in value) if is_short else value


def _forward(*args: Any, _ask: Callable[..., Any], **keywords: Any) -> Any:
    return _ask(*args, **keywords)


def _is_answer(value: Any) -> bool:
    return callable(value) and not is_unwritten(value)


def _reset_shared_state() -> None:
    """The same submission gets the same score, a warning is never an error, and NumPy is unpatched."""
    _NUMPY.update(_PRISTINE_NUMPY)
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.getrandbits  # What an unseeded generator starts from.
    np.seterr(all="ignore")
    warnings.simplefilter("ignore")

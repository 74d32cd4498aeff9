"""Answers a submission's calls, in the reference's own worker."""

from collections.abc import Collection, Iterator
from inspect import getattr_static
from itertools import islice
from typing import Any

from fenshu_student.running import channel
from fenshu_student.values.walk import fingerprints
from fenshu_student.worker.exchange import ERROR, VALUE, Exchange, result_of

_MOST_ITEMS = 1_000_000


class ReferenceEnd:
    def __init__(self, namespace: dict[str, Any], end: channel.WorkerEnd) -> None:
        self._namespace, self._exchange = namespace, Exchange(end, self)
        self._relayed: Collection[str] = ()

    def answer(self, relayed: Collection[str]) -> None:
        """`relayed` names the questions that the reference answers for this caller."""
        self._relayed = relayed
        try:
            name, args, keywords = self._exchange.receive()
            before = fingerprints(args)
            value = self._function_named(name, len(args))(*args, **keywords)
            if isinstance(value, Iterator) and not self.class_name(value):
                value = [*islice(value, _MOST_ITEMS)]
            changed = {at: args[at] for at, now in enumerate(fingerprints(args)) if now != before[at]}
            self._exchange.reply(VALUE, value, changed, given=[args, keywords])
        except Exception as error:
            self._exchange.reply(ERROR, type(error).__name__, str(error)[:200])

    def class_name(self, value: Any) -> str:
        is_ours = type(value).__module__ == "__main__" and hasattr(value, "__dict__")
        return type(value).__name__ if is_ours else ""

    def class_named(self, name: str) -> type:
        # An object of a later class would give away that question's answers.
        if name not in self._relayed or not isinstance(found := self._namespace[name], type):
            raise TypeError(f"the grader cannot stand in for `{name}`")
        return found

    def function_for(self, key: str) -> Any:
        """The submission's functions stay in its own worker, and are called there."""

        def call_back(*args: Any, **keywords: Any) -> Any:
            self._exchange.ask(key, args, keywords)
            return result_of(key, args, *self._exchange.receive())

        return call_back

    def _function_named(self, name: str, arguments: int) -> Any:
        question, _, method = name.partition(".")
        answer = self._namespace[question]
        if method and isinstance(found := getattr_static(answer, method), property):
            return found.fget if arguments == 1 else found.fset
        return getattr(answer, method) if method else answer

"""Keeps objects alike in a submission's worker and the reference's, while the reference runs their methods.

An object travels as a key, and its attributes go along with each call and each reply. A function, or an
attribute that cannot travel, such as a deque, stays where it was made. The other side holds only its key.
"""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

from numpy import generic, ndarray
from numpy.random import PCG64, Generator, default_rng

from fenshu_student.replay.protocol import LENT
from fenshu_student.values.others import Opaque
from fenshu_student.values.tables import Tables
from fenshu_student.values.walk import fingerprint

States = dict[str, tuple[str, dict[str, Any]]]
"""The name of each object's class and its attributes, by the object's key."""

_OBJECT, _GENERATOR = "object ", "numpy.random.Generator"
_PLAIN = {ndarray, int, float, complex, bool, str, type(None), set, frozenset, Opaque}


class Side(ABC):
    @abstractmethod
    def class_name(self, value: Any) -> str:
        """Gives nothing for a value whose attributes are not to be shared."""

    @abstractmethod
    def class_named(self, name: str) -> type:
        """Gives the class for an object that the other side has made, or raises."""

    @abstractmethod
    def function_for(self, key: str) -> Any:
        """Gives what stands here for a function of the other side's."""


class SharedObjects:
    def __init__(self, side: Side) -> None:
        self._side = side
        self.by_key: dict[str, Any] = {}
        self._keys: dict[int, str] = {}
        self._class_names: dict[int, str] = {}
        """For each object that the other side has made, by its id."""

    def packed(self, value: Any) -> tuple[Any, States]:
        names: dict[int, str] = {}
        found: list[Any] = []

        def keyed(part: Any, is_attribute: bool = False) -> Any:
            if type(part) in _PLAIN:
                return part
            if name := self._class_name(part):
                found.extend([part] * (id(part) not in names))
                names[id(part)] = name
                return Opaque(self._key(part, _OBJECT))
            if callable(part):
                return Opaque(self._key(part, LENT))
            travels = not is_attribute or isinstance(part, generic) or Tables().takes(part)
            return part if travels else Opaque(self._key(part, _OBJECT))

        packed, states = _mapped(value, keyed), States()
        for each in found:  # The list grows as it is read.
            states[self._keys[id(each)]] = (
                names[id(each)],
                _mapped(_attributes(each), lambda part: keyed(part, True)),
            )
        return packed, states

    def unpacked(self, value: Any, states: States) -> Any:
        for key, (name, _) in states.items():
            if key not in self.by_key:
                made = default_rng(0) if name == _GENERATOR else object.__new__(self._side.class_named(name))
                self._keep(key, made)
                self._class_names[id(made)] = name
        for key, (_, attributes) in states.items():
            if self._class_name(
                self.by_key[key]
            ):  # What is only held here is not the other side's to change.
                _update(self.by_key[key], _mapped(attributes, self._looked_up))
        return _mapped(value, self._looked_up)

    def _class_name(self, part: Any) -> str:
        """A generator is shared too, so that both sides draw from one stream."""
        if type(part) is Generator and type(part.bit_generator) is PCG64:
            return _GENERATOR
        return self._class_names.get(id(part)) or self._side.class_name(part)

    def _key(self, part: Any, prefix: str) -> str:
        if id(part) not in self._keys:
            # Both sides make keys, and so does each copy of a shell.
            self._keep(prefix + secrets.token_hex(12), part)
        return self._keys[id(part)]

    def _keep(self, key: str, value: Any) -> None:
        self.by_key[key], self._keys[id(value)] = value, key

    def _looked_up(self, part: Any) -> Any:
        key = part.description if type(part) is Opaque else ""
        if key.startswith(LENT) and key not in self.by_key:
            self._keep(key, self._side.function_for(key))
        return self.by_key.get(key, part) if key else part


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """A subclass of a container, such as a Counter, is left whole, since it would arrive as something else."""
    if type(value) is dict:
        return {key: _mapped(part, change) for key, part in value.items()}
    return (
        type(value)(_mapped(part, change) for part in value)
        if type(value) in (list, tuple)
        else change(value)
    )


def _attributes(shared: Any) -> Any:
    return shared.bit_generator.state if type(shared) is Generator else vars(shared)


def _update(shared: Any, sent: Mapping[str, Any]) -> None:
    """What has not changed is kept, since other names may refer to it."""
    if type(shared) is Generator:
        shared.bit_generator.state = sent
        return
    attributes = vars(shared)
    for name in attributes.keys() - sent.keys():
        del attributes[name]
    for name, value in sent.items():
        if name not in attributes or _as_it_travels(attributes[name]) != _as_it_travels(value):
            attributes[name] = value


def _as_it_travels(value: Any) -> Any:
    return fingerprint(_mapped(value, lambda part: part.item() if isinstance(part, generic) else part))

"""Tells whether a function is self-contained, and all that its results then depend on.

Such a function reaches only constants, functions like itself, and the parts of a few libraries that keep no
state. It changes nothing but its arguments, so it gives the same results wherever all of that is the same.
"""

import builtins
import sys
import tracemalloc
from collections.abc import Iterator
from dis import opmap
from hashlib import sha256
from types import FunctionType, ModuleType
from typing import Any

import numpy

from fenshu_student.kernel import unattended
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.shell import is_numpy_changed
from fenshu_student.source.names import with_nested

_CONSTANTS = (int, float, complex, bool, str, bytes, type(None))
_LIBRARIES = {
    "builtins",
    "numpy",
    "math",
    "cmath",
    "itertools",
    "collections",
    "functools",
    "operator",
    "heapq",
}
_CHANGING_STEPS = {
    opmap[name] for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR", "IMPORT_NAME")
}
# What those libraries have for chance, raw memory, settings, files and looking things up by name.
_NOT_SELF_CONTAINED = (
    "__", "random", "empty", "matlib", "seterr", "setbufsize", "set_printoptions", "ctypes", "testing",
    "as_strided", "resize",
    "open", "save", "load", "dump", "tofile", "fromfile", "fromregex", "genfromtxt", "memmap",
    "eval", "exec", "globals", "vars", "getattr", "setattr", "delattr",
)  # fmt: skip
_MAX_PARTS = 500


class _ReachesFurther(Exception):
    pass


def digest_of(answer: Any, own_code: OwnCode) -> str:
    """Digests all that a self-contained answer depends on. Any other answer gets an empty string."""
    # NumPy's own code calls `np.array` too, so a slip such as `np.array = 3` can reach any answer.
    # And where the notebook has sent its output elsewhere, a `print` leaves a trace.
    if is_numpy_changed() or sys.stdout is not sys.__stdout__:
        return ""
    try:
        return sha256(ascii([*_Walk(own_code).parts(answer, ()), _settings()]).encode()).hexdigest()
    except (_ReachesFurther, RecursionError, ValueError):
        return ""


def _settings() -> list[Any]:
    limits = sys.getrecursionlimit(), getattr(sys, "get_int_max_str_digits", int)()
    watchers = sys.gettrace(), sys.getprofile(), tracemalloc.is_tracing()
    return [limits, watchers, sys.stdout.closed, numpy.get_printoptions()]


class _Walk:
    def __init__(self, own_code: OwnCode) -> None:
        self._own_code, self._seen = own_code, set[tuple[int, tuple[str, ...]]]()

    def parts(self, value: Any, names: tuple[str, ...]) -> Iterator[Any]:
        """`names` are all those that the code which holds the value uses, as globals or as attributes."""
        if type(value) in _CONSTANTS:
            yield value
            return
        is_students = type(value) is FunctionType and self._own_code.includes(value.__code__.co_filename)
        yield (value.__code__.co_filename, hash(value.__code__)) if is_students else id(value)
        if (key := (id(value), () if is_students else names)) in self._seen:
            return
        self._seen.add(key)
        if len(self._seen) > _MAX_PARTS:
            raise _ReachesFurther
        if is_students:
            yield from self._of_function(value)
        elif type(value) is tuple:
            yield from (part for item in value for part in self.parts(item, names))
        elif type(value) is ModuleType and _is_stateless(value.__name__):
            yield from self._looked_up(names, vars(value))
        elif not _is_from_a_library(value):
            raise _ReachesFurther

    def _of_function(self, function: FunctionType) -> Iterator[Any]:
        codes = with_nested(function.__code__)
        names = tuple(name for code in codes for name in code.co_names)
        if (
            function.__closure__
            or vars(function)
            or any(name.startswith(_NOT_SELF_CONTAINED) for name in names)
            or any(not _CHANGING_STEPS.isdisjoint(code.co_code[::2]) for code in codes)
        ):
            raise _ReachesFurther
        for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
            yield from self.parts(default, names)
        yield from self._looked_up(names, function.__globals__)
        yield from self._looked_up(names, vars(builtins))

    def _looked_up(self, names: tuple[str, ...], space: dict[str, Any]) -> Iterator[Any]:
        for name in names:
            if name in space:
                yield name
                yield from self.parts(space[name], names)


def _is_stateless(name: str) -> bool:
    words = name.split(".")
    return words[0].lstrip("_") in _LIBRARIES and not any(
        word.startswith(_NOT_SELF_CONTAINED) for word in words
    )


def _is_from_a_library(value: Any) -> bool:
    """Says whether it is one of their own functions or classes, and not an object that the notebook made."""
    try:
        module, name = "numpy" if type(value) is numpy.ufunc else value.__module__, value.__name__
        if module == unattended.__name__:  # A worker's own `print` only discards.
            return True
        return _is_stateless(f"{module}.{name}") and vars(sys.modules[module]).get(name) is value
    except Exception:  # The student's own class can raise anything.
        return False

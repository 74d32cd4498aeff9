"""Makes a browser's NumPy, which is newer and has integers of 32 bits, behave more like the grader's."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from types import ModuleType
from typing import Any

import numpy as np
from numpy.lib import NumpyVersion

WIDER: dict[Any, Any] = {np.dtype("int32"): np.dtype("int64"), np.dtype("uint32"): np.dtype("uint64")}
_DEFAULT_TYPES = {"int_": np.int64, "intp": np.int64, "long": np.int64, "uint": np.uint64, "uintp": np.uint64}
# These work in the default integer, however small the type that they are given.
_ACCUMULATING = {"sum", "prod", "cumsum", "cumprod", "trace", "reduce", "accumulate"}
_PRODUCTS = {"dot", "vdot", "inner", "outer", "convolve", "polyval", "matrix_power"}


@cache
def restore_removed(graders_version: str) -> None:
    """Gives back the usual functions that NumPy has removed or changed since the grader's version."""
    if NumpyVersion(graders_version) >= np.__version__:
        return
    removed = {"trapz": np.trapezoid, "row_stack": np.vstack, "in1d": _in1d}
    vars(np).update({name: function for name, function in removed.items() if name not in vars(np)})
    eig, eigvals, cross = np.linalg.eig, np.linalg.eigvals, np.cross

    @wraps(eig)
    def real_eig(a: Any) -> Any:
        found = eig(a)
        is_real = np.isrealobj(a) and not found.eigenvalues.imag.any()
        return type(found)(*(part.real for part in found)) if is_real else found

    @wraps(eigvals)
    def real_eigvals(a: Any) -> Any:
        found = eigvals(a)
        return found.real if np.isrealobj(a) and not found.imag.any() else found

    @wraps(cross)
    def plane_cross(a: Any, b: Any, *arguments: Any, **keywords: Any) -> Any:
        if arguments or keywords or not np.shape(a)[-1:] == np.shape(b)[-1:] == (2,):
            return cross(a, b, *arguments, **keywords)
        a, b = np.asarray(a), np.asarray(b)
        return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]

    vars(np.linalg).update(eig=real_eig, eigvals=real_eigvals)
    vars(np).update(cross=plane_cross)


def _in1d(*arguments: Any, **keywords: Any) -> Any:
    return np.isin(*arguments, **keywords).ravel()


@contextmanager
def wide_integers(namespaces: Iterable[dict[str, Any]]) -> Iterator[None]:
    """For the code in these namespaces, `int` and NumPy's functions give integers of 64 bits."""
    changes = []
    for names in {id(names): names for names in namespaces}.values():
        new = {name: _Wide(value) for name, value in names.items() if _is_numpys(value)}
        new |= {name: kind for name, kind in _NUMBER_TYPES.items() if name not in names}
        changes.append((names, new, {name: names[name] for name in new if name in names}))
    try:
        for names, new, _ in changes:
            names.update(new)
        yield
    finally:
        for names, new, old in changes:
            for name in new:
                names.pop(name, None)
            names.update(old)


def _is_numpys(value: Any) -> bool:
    """Says whether it is one of NumPy's modules or functions."""
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0] == "numpy"
    with suppress(Exception):  # A notebook may hold an object that raises on any question.
        owner = getattr(value, "__self__", None)
        if isinstance(value, np.ufunc) or isinstance(owner, np.ufunc | np.random.RandomState):
            return True
        is_function = callable(value) and not isinstance(value, type) and hasattr(value, "__name__")
        return is_function and str(getattr(value, "__module__", "")).startswith("numpy")
    return False


class _Wide:
    """Stands for one of NumPy's modules or functions, and widens the integers that go in and come out."""

    def __init__(self, original: Any) -> None:
        self._original = original

    def __getattr__(self, name: str) -> Any:
        if self._original is np and name in _DEFAULT_TYPES:
            return _DEFAULT_TYPES[name]
        value = getattr(self._original, name)
        return _Wide(value) if _is_numpys(value) else value

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        function, name = self._original, self._original.__name__
        if arguments and name in _ACCUMULATING and "dtype" not in keywords:
            first = _as_array(arguments[0])
            if isinstance(first, np.ndarray) and first.dtype.kind in "iu":
                arguments = (first.astype(f"{first.dtype.kind}8"), *arguments[1:])
        elif isinstance(function, np.ufunc) or name in _PRODUCTS:
            if arguments and all(type(argument) is int for argument in arguments):
                arguments = (_widened(np.asarray(arguments[0])), *arguments[1:])
            arguments = tuple(map(_as_array, arguments))
        result = _call_answer(function, *arguments, **keywords)
        # An answer that asks for 32 bits gets them from the grader too.
        return result if any(map(_is_narrow, (*arguments, *keywords.values()))) else _widened(result)


def _call_answer(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """`forbid` and `must_call` count a call from a function of this name as one that the answer made."""
    return function(*arguments, **keywords)


def _as_array(value: Any) -> Any:
    return _widened(np.asarray(value)) if isinstance(value, list | tuple | range) else value


def _is_narrow(value: Any) -> bool:
    kind = value.dtype if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(kind, str):
        return kind in ("int32", "uint32", "i4", "u4")
    return kind is np.int32 or kind is np.uint32 or (isinstance(kind, np.dtype) and kind in WIDER)


def _widened(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_widened, value))
    if isinstance(value, np.ndarray | np.generic) and value.dtype in WIDER:
        return value.astype(WIDER[value.dtype])
    return value


class _NumberType(type):
    """Stands for `int` or `float`. NumPy takes a class's `dtype` for the type that it means."""

    builtin: type

    def __call__(cls, *arguments: Any, **keywords: Any) -> Any:
        # The grader's NumPy takes an array of one number for that number, whatever its shape.
        if arguments and isinstance(arguments[0], np.ndarray):
            if arguments[0].size != 1:
                raise TypeError("only length-1 arrays can be converted to Python scalars")
            return cls.builtin(arguments[0].item())
        return cls.builtin(*arguments, **keywords)

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls.builtin, name)

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, cls.builtin)


_NUMBER_TYPES: dict[str, Any] = {
    kind.__name__: _NumberType(kind.__name__, (), {"builtin": kind, "dtype": np.dtype(name)})
    for kind, name in ((int, "int64"), (float, "float64"))
}

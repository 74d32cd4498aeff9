"""Keeps edited code small and quick. A signal cannot stop one huge power, and a notebook has no memory limit."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any

from fenshu_student.source.expression_edits import changed

_POWER, _RANGE = "_fenshu_power", "_fenshu_range"
_MAX_BITS, _MAX_RANGE, _MAX_BYTES = 50_000, 10**7, 512 << 20


class TooMuchWork(BaseException):
    pass


def _power(base: Any, exponent: Any) -> Any:
    are_whole = isinstance(base, Integral) and isinstance(exponent, Integral)
    if are_whole and (abs(int(base)).bit_length() - 1) * int(exponent) > _MAX_BITS:
        raise TooMuchWork
    return base**exponent


def _range(*arguments: int) -> range:
    numbers = range(*arguments)
    if numbers[_MAX_RANGE:]:
        raise TooMuchWork
    return numbers


GUARDS = {_POWER: _power, _RANGE: _range}
"""Code that `guarded` gives needs these among its globals."""


def guarded(node: Any) -> Any:
    """Gives a copy of a tree in which each power and each `range` is checked before it is worked out."""
    if isinstance(node, list):
        return [*map(guarded, node)]
    if not isinstance(node, ast.AST) or isinstance(node, ast.Name | ast.Constant) or not node._fields:
        return node
    new = changed(node, **{field: guarded(value) for field, value in ast.iter_fields(node)})
    match new:
        case ast.BinOp(base, ast.Pow(), exponent):
            return _call(_POWER, [base, exponent], new)
        case ast.AugAssign(target, ast.Pow(), exponent):
            power = _call(_POWER, [changed(target, ctx=ast.Load()), exponent], new)
            return ast.copy_location(ast.Assign([target], power), new)
        case ast.Call(ast.Name("range"), arguments):
            return _call(_RANGE, arguments, new)
    return new


def _call(name: str, arguments: list[ast.expr], place: ast.AST) -> ast.Call:
    return ast.copy_location(
        ast.Call(ast.copy_location(ast.Name(name, ast.Load()), place), arguments, []), place
    )


@contextmanager
def little_memory() -> Iterator[None]:
    """Limits what the block may allocate, on Linux. A worker has a limit already."""
    if sys.platform != "linux":
        yield
        return
    import resource

    usual, ceiling = resource.getrlimit(resource.RLIMIT_AS)
    if usual != resource.RLIM_INFINITY or not (pages := _pages_in_use()):
        yield
        return
    try:
        resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + _MAX_BYTES, ceiling))
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (usual, ceiling))


def _pages_in_use() -> int:
    try:
        with open("/proc/self/statm", "rb") as file:
            return int(file.read().split()[0])
    except OSError:
        return 0

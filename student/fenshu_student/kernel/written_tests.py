"""Runs an imported test beside the answers, and collects the values that it would have compared."""

import ast
import importlib
import io
import linecache
from collections.abc import Mapping
from contextlib import nullcontext, redirect_stdout
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from fenshu_student.questions.tested import FILE, NOTE, Seen
from fenshu_student.values.others import Opaque

_MAX_PRINTED = 20_000
_SCALARS = (type(None), bool, int, float, complex, str)


def run_test(
    namespace: dict[str, Any],
    source: str,
    is_cell: bool,
    shows: bool,
    _number: int,
    files: Mapping[str, np.ndarray] = {},
) -> Any:
    """A cell runs in the notebook's own namespace, and any other test in a copy of it."""
    for name, data in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data.tobytes())
        importlib.invalidate_caches()
    notes: list[tuple[int, list[Any], list[Any]]] = []

    def note(comparison: int, values: tuple[Any, ...], expected: tuple[Any, ...] = ()) -> None:
        # Only the master's run, at release, has `expected`.
        wanted = [_plain(value, is_strict=True) for value in expected]
        notes.append((comparison, [*map(_plain, values)], wanted))

    scope, printed, last = namespace if is_cell else dict(namespace), io.StringIO(), None
    scope[NOTE] = note
    linecache.cache[FILE] = (len(source), None, source.splitlines(keepends=True), FILE)
    body = ast.parse(source, FILE).body
    final = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
    with redirect_stdout(printed) if shows else nullcontext(), np.errstate(all="warn", under="ignore"):
        exec(compile(ast.Module(body[:-1] if final else body, []), FILE, "exec"), scope)
        if final:
            last = eval(compile(ast.Expression(final), FILE, "eval"), scope)
    shown = printed.getvalue() + (repr(last) if shows and last is not None else "")
    is_number = isinstance(last, Real) and not isinstance(last, bool) and abs(last) < 1e9  # type: ignore[operator]
    return tuple(Seen(notes, shown[:_MAX_PRINTED], float(last) if is_number else None))  # type: ignore[arg-type]


def _plain(value: Any, is_strict: bool = False) -> Any:
    """Gives a copy that can be sent. Unless `is_strict`, it converts what only acts as a number or an array."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, np.generic):
        # A narrow float is compared in its own precision.
        return np.array(value) if isinstance(value, np.float32 | np.float16) else _plain(value.item())
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufc" and not np.ma.is_masked(value):
        return np.array(value)
    if isinstance(value, dict):
        return {key: _plain(item, is_strict) for key, item in value.items()}
    for kind in (list, tuple, set):
        if isinstance(value, kind):
            return kind(_plain(item, is_strict) for item in value)
    try:
        if not is_strict:
            return _converted(value)
    except Exception:  # A class of the student's own can raise anything.
        pass
    return Opaque(type(value).__name__)


def _converted(value: Any) -> Any:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, frozenset):
        return _plain(set(value))
    array = np.asarray(value)
    if array.dtype.kind in "biufc":
        return np.array(array) if array.ndim else array.item()
    if array.ndim:
        items = _plain(array.tolist())
        return np.array(items) if np.array(items).dtype.kind in "biufc" else items
    number = complex(value)
    if number.imag:
        return number
    return int(value) if value == int(value) else number.real

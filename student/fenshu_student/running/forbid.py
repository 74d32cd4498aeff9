"""Keeps a question's forbidden shortcuts from working, under any name that they were imported by."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

from fenshu_student.running.places import Places


class Forbidden(BaseException):
    """Not an Exception, so that a fallback in `except Exception` does not hide the reason."""


@contextmanager
def forbidding(names: Sequence[str], namespace: dict[str, Any], places: Places) -> Iterator[None]:
    swapped = []
    for name in names:
        original = resolve_name(name)
        guard = _guard(name, original, places)
        spaces = [namespace, *(getattr(module, "__dict__", {}) for module in list(sys.modules.values()))]
        for space in spaces:
            for key in [key for key, value in space.items() if value is original]:
                swapped.append((space, key, original))
                space[key] = guard
    try:
        yield
    finally:
        for space, key, original in swapped:
            space[key] = original


def _guard(name: str, original: Callable[..., Any], places: Places) -> Any:
    class Guard:
        def __call__(self, *args: Any, **kwargs: Any) -> Any:
            caller = sys._getframe(1)
            # A library that the student may use is free to call it.
            if places.is_students(caller.f_code.co_filename) or str(
                caller.f_globals.get("__package__")
            ).startswith("fenshu"):
                raise Forbidden(name)
            return original(*args, **kwargs)

        def __getattr__(self, attribute: str) -> Any:
            return getattr(original, attribute)

    return Guard()

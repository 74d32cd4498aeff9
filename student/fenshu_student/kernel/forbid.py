"""Keeps a question's forbidden shortcuts from working, and notes calls to its required helpers, under any name."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from types import FrameType, ModuleType
from typing import Any

from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.questions.rules import resolved


class Forbidden(BaseException):
    """It is not an Exception, so that a fallback in `except Exception` does not hide the reason."""


class Watch:
    def __init__(
        self, forbidden: Sequence[str], must_call: Sequence[str], namespace: dict[str, Any], own_code: OwnCode
    ) -> None:
        self.called: dict[str, None] = {}
        self._forbidden, self._must_call = forbidden, must_call
        self._namespace, self._own_code = namespace, own_code
        self._methods: dict[tuple[type, str], str] = {}
        """These methods are written in C, and cannot be swapped out."""
        self._undo: list[Callable[[], None]] = []

    @contextmanager
    def installed(self) -> Iterator["Watch"]:
        try:
            for name in self._forbidden:
                self._forbid(name, *resolved(name))
            for name in self._must_call:
                original = resolved(name)[1] if "." in name else self._namespace.get(name)
                if callable(original):
                    self._swap({id(original): self._noting(name, original)})
            yield self
        finally:
            for undo in reversed(self._undo):
                undo()

    def __enter__(self) -> None:
        """Starts watching one case."""
        self.called.clear()
        if self._methods:
            self._earlier_profile = sys.getprofile()
            sys.setprofile(self._profile)

    def __exit__(self, *_: object) -> None:
        if self._methods:
            sys.setprofile(self._earlier_profile)

    def _forbid(self, name: str, owner: Any, original: Any) -> None:
        if isinstance(original, ModuleType):
            members = (getattr(original, key, None) for key in dir(original) if not key.startswith("_"))
            guards = {}
            for member in members:
                is_own = str(getattr(member, "__module__", "")).startswith(original.__name__)
                if is_own and callable(member) and not inspect.isclass(member):
                    guards[id(member)] = self._guard(name, member)
            self._swap(guards)
        elif not inspect.isclass(owner):
            self._swap({id(original): self._guard(name, original)})
        elif inspect.isfunction(original):
            key, guard = name.rpartition(".")[2], self._guard(name, original)
            self._undo.append(
                (lambda: setattr(owner, key, original)) if key in vars(owner) else lambda: delattr(owner, key)
            )
            setattr(owner, key, guard)
        else:
            self._methods[owner, name.rpartition(".")[2]] = name

    def _swap(self, replacements: dict[int, Any]) -> None:
        modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
        for space in [self._namespace, *modules]:
            for key, value in [item for item in space.items() if id(item[1]) in replacements]:
                self._undo.append(lambda space=space, key=key, value=value: space.__setitem__(key, value))  # type: ignore[misc]
                space[key] = replacements[id(value)]

    def _is_answer(self, frame: FrameType) -> bool:
        """A library that the student may use is free to call what they may not."""
        is_ours = (
            frame.f_globals.get("__package__") == "fenshu_given" or frame.f_code.co_name == "_call_answer"
        )
        return is_ours or self._own_code.includes(frame.f_code.co_filename)

    def _guard(self, name: str, original: Any) -> Any:
        def before(caller: FrameType) -> None:
            if self._is_answer(caller):
                raise Forbidden(name)

        return _wrapped(original, before)

    def _noting(self, name: str, original: Any) -> Any:
        return _wrapped(original, lambda _: self.called.setdefault(name))

    def _profile(self, frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call" and self._own_code.includes(frame.f_code.co_filename):
            for (owner, method), name in self._methods.items():
                if called.__name__ == method and isinstance(called.__self__, owner):
                    raise Forbidden(name)


def _wrapped(original: Any, before: Callable[[FrameType], Any]) -> Any:
    if inspect.isfunction(original):

        @wraps(original)
        def function(*args: Any, **kwargs: Any) -> Any:
            before(sys._getframe(1))
            return original(*args, **kwargs)

        return function

    class Wrapper:
        """It keeps the attributes of a ufunc, such as `np.add.reduce`."""

        def __call__(self, *args: Any, **kwargs: Any) -> Any:
            before(sys._getframe(1))
            return original(*args, **kwargs)

        def __getattr__(self, attribute: str) -> Any:
            return getattr(original, attribute)

    return Wrapper()

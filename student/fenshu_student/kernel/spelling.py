"""Lets a path that works on Windows or macOS find its file in the worker's folder.

Those systems ignore case and the encoding of accents, and Windows takes `\\` for `/`. A path that exists as
it is written is never changed. The sandbox checks a changed path as it does any other.
"""

import glob
import io
import os
import pathlib
import sys
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import update_wrapper
from typing import Any

_FINDERS = ("access", "chdir", "listdir", "lstat", "remove", "rmdir", "scandir", "stat", "unlink")


def folded(text: str) -> str:
    """Gives one form for all the spellings that Windows or macOS take for one name."""
    return unicodedata.normalize("NFD", text).casefold().rstrip(". ")


class Spelling:
    def __init__(self, *folders: str) -> None:
        self._folders = tuple({f"{name}/" for path in folders for name in (path, os.path.realpath(path))})
        # These are taken before they are replaced.
        self._exists, self._list = os.access, os.listdir

    def of(self, path: Any, creates: bool = False, appends: bool = False) -> Any:
        """Gives the path as the folder spells it. Anything that it cannot improve comes back unchanged."""
        if not isinstance(path, str | bytes | os.PathLike):
            return path
        with suppress(OSError, ValueError):  # The function that was called will say what is wrong.
            if not self._exists(path, os.F_OK) and (found := self._find(os.fsdecode(path), creates, appends)):
                return os.fsencode(found) if isinstance(os.fspath(path), bytes) else found
        return path

    def _find(self, written: str, creates: bool, appends: bool) -> str | None:
        plain = written.replace("\\", "/")
        full, is_from_windows = os.path.abspath(plain), plain != written
        if not (written and f"{full}/".startswith(self._folders)):
            return None
        # On Linux, a student may save both `X.npy` and `x.npy`, and the second must not replace the first.
        keeps_its_name = creates and not (appends or is_from_windows)
        found = None if keeps_its_name else self._existing(full)
        if creates and not found:
            found = self._new(full)
            if is_from_windows:  # `os.makedirs` and `Path.parent` took this path for a single name.
                os.makedirs(os.path.dirname(found), exist_ok=True)
        if not found or (found == full and not is_from_windows):
            return None
        return found if os.path.isabs(plain) else os.path.relpath(found)

    def _existing(self, full: str) -> str | None:
        if self._exists(full, os.F_OK):
            return full
        top = next((folder for folder in self._folders if full.startswith(folder)), None)
        if top is None:
            return None
        matches = [top]
        for part in map(folded, full.removeprefix(top).split("/")):
            matches = [
                os.path.join(folder, name)
                for folder in matches
                if self._exists(f"{folder}/", os.R_OK)
                for name in self._list(folder)
                if folded(name) == part
            ]
        return matches[0] if len(matches) == 1 else None

    def _new(self, full: str) -> str:
        folder, name = os.path.split(full)
        return os.path.join(self._existing(folder) or self._new(folder), name)


class _StandIn:
    """Like the built-in function that it replaces, it does not turn into a method when a class holds it."""

    def __init__(self, real: Any, call: Callable[..., Any]) -> None:
        update_wrapper(self, real)
        self._call = call

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        return self._call(*arguments, **options)

    def __reduce__(self) -> str:
        return str(vars(self)["__name__"])


def forgive(*folders: str) -> None:
    """Replaces the few functions through which all Python code reaches a file."""
    if os.name == "nt":
        return
    spelt = Spelling(*folders).of

    def opening(real: Any) -> Any:
        def call(file: Any, mode: Any = "r", *rest: Any, **options: Any) -> Any:
            creates = isinstance(mode, str) and "r" not in mode
            return real(spelt(file, creates, creates and "a" in mode), mode, *rest, **options)

        return call

    def opening_by_flags(real: Any) -> Any:
        def call(path: Any, flags: int, *rest: Any, **options: Any) -> Any:
            if options.get("dir_fd") is None:
                path = spelt(path, bool(flags & os.O_CREAT), not flags & (os.O_TRUNC | os.O_EXCL))
            return real(path, flags, *rest, **options)

        return call

    def taking(real: Any, **creates: bool) -> Any:
        """The keywords name the leading parameters, and say whether the function makes that path."""

        def call(*arguments: Any, **options: Any) -> Any:
            if any(key.endswith("dir_fd") and value is not None for key, value in options.items()):
                return real(*arguments, **options)
            for key in creates.keys() & options.keys():
                options[key] = spelt(options[key], creates[key])
            return real(*map(spelt, arguments, creates.values()), *arguments[len(creates) :], **options)

        return call

    def matching(real: Any) -> Any:
        def call(pathname: Any, **options: Any) -> Any:
            return real(pathname.replace("\\", "/") if isinstance(pathname, str) else pathname, **options)

        return call

    finders = [io.open_code, *(getattr(os, name) for name in _FINDERS)]
    _replace_everywhere(
        [
            (open, opening(open)),
            (os.open, opening_by_flags(os.open)),
            (os.mkdir, taking(os.mkdir, path=True)),
            (glob.iglob, matching(glob.iglob)),
            *((real, taking(real, src=False, dst=True)) for real in (os.rename, os.replace)),
            *((real, taking(real, path=False)) for real in finders),
        ]
    )


def _replace_everywhere(calls: list[tuple[Any, Callable[..., Any]]]) -> None:
    """IPython, NumPy and the standard library took their own references when they were imported."""
    stand_ins = {id(real): _StandIn(real, call) for real, call in calls}
    tables = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
    with suppress(KeyError, AttributeError):  # `np.loadtxt` looks up its opener here.
        tables.append(sys.modules["numpy.lib._datasource"]._file_openers._file_openers)
    for table in tables:
        for name in [name for name, value in table.items() if id(value) in stand_ins]:
            table[name] = stand_ins[id(table[name])]
    for kind in (*vars(glob).values(), *vars(pathlib).values()):
        for name, member in list(vars(kind).items()) if isinstance(kind, type) else ():
            if stand_in := stand_ins.get(id(member.__func__ if isinstance(member, staticmethod) else member)):
                setattr(kind, name, stand_in)
    for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        supported.update([stand_ins[id(member)] for member in supported if id(member) in stand_ins])

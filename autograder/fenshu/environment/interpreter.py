"""Finds the interpreter that a release is graded on, or the nearest thing to it."""

import sys
from dataclasses import dataclass
from pathlib import Path

from fenshu.environment.cache import cache_folders, open_to_others, writable_cache
from fenshu.environment.pins import Pins
from fenshu.environment.prefix import STAMP, WHY, executable_in, is_finished, name_for, note

RUNNING = f"{sys.version_info.major}.{sys.version_info.minor}"
_MAX_NAMED = 6
# A change in one of these is the likeliest to change an answer, so they are named first.
_FIRST = ("numpy", "torch", "scipy", "pandas", "scikit-learn", "matplotlib", "pillow")


@dataclass(frozen=True)
class Python:
    executable: str
    differences: tuple[str, ...] = ()
    """Empty when this is the release's environment."""
    why: str = ""
    """Why the release's environment could not be had."""

    @property
    def notice(self) -> str:
        if not self.differences:
            return ""
        named, rest = self.differences[:_MAX_NAMED], self.differences[_MAX_NAMED:]
        listed = "; ".join(named)
        if rest:
            listed += f"; and {len(rest)} more"
        why = f" That environment could not be had: {self.why.rstrip('.')}." if self.why else ""
        return (
            f"This is not the environment that the release fixes. It has {listed}.{why} "
            "Answers that may fail only for this reason are marked pending, for a person. "
            "To get the right environment, grade again on a machine that reaches PyPI and conda-forge, "
            "with FENSHU_CACHE naming a folder that only you can write if the usual cache will not do. "
            "On Gradescope, build the autograder again and read the output of setup.sh."
        )


def python_for(pins: Pins, build: bool = True) -> Python:
    """With `build` false, this uses no network and only the standard library."""
    if note(Path(sys.prefix), STAMP) == name_for(pins) or (pins.python == RUNNING and not differences(pins)):
        return Python(sys.executable)
    for folder in cache_folders():
        prefix = folder / name_for(pins)
        if is_finished(prefix, pins) and not open_to_others(prefix):
            return Python(str(executable_in(prefix)))
    why = note(Path(sys.prefix), WHY) or "it has not been built on this machine"
    if build:
        try:
            return Python(str(executable_in(_built_in_cache(pins))))
        except (OSError, ImportError) as error:
            why = str(error)
    return Python(sys.executable, differences(pins), why)


def differences(pins: Pins) -> tuple[str, ...]:
    """Lists how the running interpreter differs from the pins."""
    from fenshu.environment.installed import installed_versions

    found, wanted = installed_versions(), pins.versions()
    phrases = [] if pins.python == RUNNING else [f"Python {RUNNING}, not {pins.python}"]
    for name in dict.fromkeys([*(name for name in _FIRST if name in wanted), *wanted]):
        if name not in found:
            phrases.append(f"no {name}")
        elif found[name].removesuffix("+cpu") != wanted[name]:
            phrases.append(f"{name} {found[name]}, not {wanted[name]}")
    return tuple(phrases)


def _built_in_cache(pins: Pins) -> Path:
    from filelock import FileLock, Timeout

    from fenshu.environment.building import build
    from fenshu.environment.tools import announce

    prefix = writable_cache() / name_for(pins)
    lock = FileLock(f"{prefix}.lock", mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        announce("Waiting for another fenshu, which is building the same environment.")
        lock.acquire()
    try:
        if not is_finished(prefix, pins):
            build(pins, prefix)
    finally:
        lock.release()
    if shared := open_to_others(prefix):
        raise PermissionError(f"other users can write {shared}. Remove it")
    return prefix

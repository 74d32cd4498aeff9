"""What a worker can import: the standard library, the assignment's packages and the student's modules.

The same holds on every machine, so a package that the instructor happens to have changes no grade.
"""

import importlib.machinery as machinery
import importlib.util
import os
import sys
from collections.abc import Callable, Collection, Mapping
from types import ModuleType
from typing import Any

from fenshu.sandbox.inert import INERT_PACKAGES, fill_inert


class ListedPackages:
    """Finds packages at known paths, with no need to list the folder that holds all the others."""

    def __init__(self, paths: Mapping[str, str]) -> None:
        self.paths = dict(paths)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> machinery.ModuleSpec | None:
        location = self.paths.get(name)
        if location is None:
            return None
        if os.path.isfile(location):
            return importlib.util.spec_from_file_location(name, location)
        if os.path.isfile(start := os.path.join(location, "__init__.py")):
            return importlib.util.spec_from_file_location(name, start)
        spec = machinery.ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [location]
        return spec


class Invented:
    """Finds modules that have no file, and has `fill` give them their content."""

    def __init__(self, knows: Callable[[str], bool], fill: Callable[[ModuleType], None]) -> None:
        self._knows, self.exec_module = knows, fill

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> machinery.ModuleSpec | None:
        return machinery.ModuleSpec(name, self, is_package=True) if self._knows(name) else None  # type: ignore[arg-type]

    def create_module(self, spec: machinery.ModuleSpec) -> None:
        return None


def inert_packages(real: Collection[str]) -> Invented:
    names = set(INERT_PACKAGES).difference(real)
    return Invented(lambda name: name.split(".")[0] in names, fill_inert)


def student_modules(names: Collection[str], fill: Callable[[ModuleType], None]) -> Invented:
    def fill_in_place(module: ModuleType) -> None:
        if not any(name.startswith(module.__name__ + ".") for name in names):
            module.__package__ = module.__name__.rpartition(".")[0]
        fill(module)

    return Invented(lambda name: any(f"{known}.".startswith(f"{name}.") for known in names), fill_in_place)


def reach_past_closed_folders(listed: ListedPackages, scratch: str) -> str:
    """Lets a worker under another user import from, say, /root/.pyenv. Returns its way to the scratch folder.

    A path through /proc/self/fd starts at the open folder, so the closed ones above it are never entered.
    """
    packages = [os.path.dirname(path) for path in [*listed.paths.values(), scratch]]
    roots = sorted(
        {path for path in [*sys.path, *packages] if os.path.isdir(path) and _is_closed(path)}, key=len
    )
    opened = {root: os.open(root, os.O_PATH) for root in reversed(roots)}

    def moved(path: str) -> str:
        for root, descriptor in opened.items():
            if f"{path}/".startswith(f"{root}/"):
                return f"/proc/self/fd/{descriptor}{path[len(root) :]}"
        return path

    sys.path[:] = map(moved, sys.path)
    listed.paths = {name: moved(path) for name, path in listed.paths.items()}
    for module in list(sys.modules.values()):
        if isinstance(paths := getattr(module, "__dict__", {}).get("__path__"), list):
            paths[:] = map(moved, paths)
    return moved(scratch)


def _is_closed(path: str) -> bool:
    for folder in {path, os.path.realpath(path)}:
        while (folder := os.path.dirname(folder)) != "/":
            if not os.stat(folder).st_mode & 0o001:
                return True
    return False

"""Lets one assignment's Python files import each other, and keeps them apart from those of the next."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fenshu.course.installed import is_installed


@contextmanager
def own_modules(folder: Path, solutions: Path) -> Iterator[None]:
    """Within this, both folders are first on the import path, and `folder` is the working folder."""
    working_folder, import_path, no_bytecode = Path.cwd(), list(sys.path), sys.dont_write_bytecode
    os.chdir(folder)
    sys.path[:0] = [str(folder), str(solutions)]
    sys.dont_write_bytecode = True
    # Two assignments may each have a module of one name.
    own = _module_names(folder) | _module_names(solutions)
    shadowed = {key: sys.modules.pop(key) for key in list(sys.modules) if key.split(".")[0] in own}
    loaded = set(sys.modules)
    try:
        yield
    finally:
        # A shared module is imported afresh for the next assignment, whose release must see it being read.
        shared = [key for key in sys.modules.keys() - loaded if _is_authors(sys.modules[key])]
        for key in shared:
            del sys.modules[key]
        os.chdir(working_folder)
        sys.path[:], sys.dont_write_bytecode = import_path, no_bytecode
        for key in [key for key in sys.modules if key.split(".")[0] in own]:
            del sys.modules[key]
        sys.modules.update(shadowed)


def _module_names(folder: Path) -> set[str]:
    if not folder.is_dir():
        return set()
    return {path.stem for path in folder.iterdir() if path.suffix == ".py" or any(path.glob("*.py"))}


def _is_authors(module: object) -> bool:
    # A lazy module may import more when it is asked for an attribute that it lacks.
    spec = getattr(module, "__dict__", {}).get("__spec__")
    if spec is None:
        return False
    places = [spec.origin] if spec.has_location else spec.submodule_search_locations or ()
    return any(not is_installed(place) for place in places)

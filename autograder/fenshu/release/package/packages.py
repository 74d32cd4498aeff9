"""The packages of an assignment: their pinned versions, and the modules worth loading ahead."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from fenshu.course.assignment import Assignment, Source
from fenshu.course.author_errors import AuthorError, SourceLine
from fenshu.course.settings import Settings, key_place
from fenshu.course.tested import parsed as parsed_cell
from fenshu.environment.installed import modules_of, with_dependencies
from fenshu.environment.lock import read_lock
from fenshu.environment.pins import BASE, Pins
from fenshu.environment.resolve import Unresolvable, parsed, pins_for


@dataclass(frozen=True)
class Packages:
    pins: Pins
    preload: tuple[str, ...]


def packages_of(assignment: Assignment) -> Packages:
    pins = pins_of(assignment.folder, assignment.settings)
    if assignment.is_imported:
        return _of_imported(assignment, pins)
    listed = [parsed(line).name for line in assignment.settings.packages]
    try:
        installed = with_dependencies(listed)
    except metadata.PackageNotFoundError as error:
        raise AuthorError(
            key_place(assignment.folder / "assignment.toml", "packages"),
            f"`{error.name}` is not installed here, and its environment could not be had. Try again online.",
        ) from None
    _check_judges(
        assignment.judges_source, {*sys.stdlib_module_names, "numpy", *modules_of(installed.values())}
    )
    _check_forbidden(assignment, {*sys.stdlib_module_names, *pins.modules})
    modules = modules_of(installed[name] for name in listed) - {"numpy"}
    preload = {name for name in _wanted(assignment) if name.split(".")[0] in modules and _is_module(name)}
    return Packages(pins, _with_pytorch(preload, pins))


def _of_imported(assignment: Assignment, pins: Pins) -> Packages:
    """An imported lesson's code runs only in the sandbox, so its packages need not be installed beside fenshu."""
    _check_judges(assignment.judges_source, {*sys.stdlib_module_names, *pins.modules})
    _check_forbidden(assignment, {*sys.stdlib_module_names, *pins.modules})
    added = {*pins.modules} - {*BASE.modules}
    # A name that is no module fails to import, which preloading passes over.
    preload = {name for name in _wanted(assignment) if name.split(".")[0] in added}
    return Packages(pins, _with_pytorch(preload, pins))


def _with_pytorch(preload: set[str], pins: Pins) -> tuple[str, ...]:
    """PyTorch is too large to import within a worker's memory, whichever package or cell brings it in."""
    if "torch" in pins.modules:
        preload = preload | {"torch", "torch._dynamo"}  # The first optimiser imports the second, slowly.
    return tuple(sorted(preload))


def pins_of(folder: Path, settings: Settings) -> Pins:
    with blaming_the_key(folder, settings):
        return pins_for(settings.python, settings.wanted, read_lock(folder))


@contextmanager
def blaming_the_key(folder: Path, settings: Settings) -> Iterator[None]:
    """Sends the author to the line of `assignment.toml` that asks for what cannot be had."""
    names: dict[str, list[str]] = {}
    path = folder / "assignment.toml"
    for key in ("packages", "notebook_packages"):
        try:
            names[key] = [parsed(line).name for line in getattr(settings, key)]
        except Unresolvable as error:
            raise AuthorError(key_place(path, key), str(error)) from None
    try:
        yield
    except Unresolvable as error:
        # The key to blame is the one whose package the resolver names, ahead of the general remedy.
        words = set(re.findall(r"[\w-]+", error.problem))
        keys = [key for key in names if words.intersection(names[key])]
        keys += ["python"] if settings.python != BASE.python else [key for key in names if names[key]]
        raise AuthorError(key_place(path, keys[0]) if keys else SourceLine(path), str(error)) from None


def _check_forbidden(assignment: Assignment, allowed: set[str]) -> None:
    for question in assignment.functions.values():
        for shortcut in question.forbid:
            if (module := shortcut.split(".")[0]) not in allowed and not hasattr(builtins, module):
                problem = f"answers cannot import `{module}`, so `{shortcut}` needs no forbidding."
                raise AuthorError(
                    question.place, f"{problem} Remove it, or list the package under `packages`."
                )


def _check_judges(judges: Source, allowed: set[str]) -> None:
    """Refuses a judge that needs the assignment's folder, which a notebook and Gradescope do not have."""
    neighbours = {path.name for path in judges.path.parent.iterdir()}
    for node in ast.walk(judges.tree):
        place = SourceLine(judges.path, getattr(node, "lineno", 1))
        for module in _imported(node):
            if module.split(".")[0] not in allowed:
                problem = f"a judge cannot import `{module}`, which is not there when it grades."
                raise AuthorError(
                    place, f"{problem} Copy the code here, or list the package under `packages`."
                )
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            folder, slash, _ = node.value.partition("/")
            if folder in neighbours and (slash or "." in folder):
                problem = f"a judge cannot read `{node.value}`, which is not there when it grades."
                raise AuthorError(
                    place, f"{problem} Write the data into judges.py, or pass it as an argument."
                )


def _wanted(assignment: Assignment) -> Iterator[str]:
    """Yields the modules that the author imports or forbids, since students are likely to import those."""
    trees = [
        source.tree
        for source in (assignment.reference, *assignment.modules.values(), *assignment.alternatives.sources)
    ]
    cells = {cell.text for lesson in assignment.lessons.values() for cell in lesson if cell.kind == "code"}
    trees += filter(None, map(parsed_cell, cells))  # A lesson may show code that does not parse.
    yield from (name for tree in trees for node in ast.walk(tree) for name in _imported(node))
    for question in assignment.functions.values():
        yield from (name for shortcut in question.forbid for name in (shortcut, shortcut.rpartition(".")[0]))


def _imported(node: ast.AST) -> list[str]:
    """Lists the names that an import statement mentions, of which some may be no modules."""
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _is_module(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except (ImportError, AttributeError, ValueError):
        return False

"""The packages that an assignment lets students import: their modules, and their pinned versions."""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from fenshu.course.assignment import Assignment, Source
from fenshu.course.places import AuthorError, Place
from fenshu.course.settings import key_place


@dataclass(frozen=True)
class Packages:
    modules: tuple[str, ...]
    their_dependencies: tuple[str, ...]
    preload: tuple[str, ...]
    pins: dict[str, str]
    """Requirement lines, by distribution."""


def packages_of(assignment: Assignment) -> Packages:
    place = key_place(assignment.folder / "assignment.toml", "packages")
    listed: dict[str, metadata.Distribution] = {}
    pins: dict[str, str] = {}
    for line in assignment.settings.packages:
        try:
            requirement = Requirement(line)
            name = canonicalize_name(requirement.name)
            listed[name] = metadata.distribution(name)
        except InvalidRequirement:
            raise AuthorError(
                place, f'`{line}` is not a package. Write it as "scipy" or "scipy==1.15.3".'
            ) from None
        except metadata.PackageNotFoundError:
            raise AuthorError(
                place,
                f"`{line}` is not installed here. Install it beside fenshu, and list it by pip's name for it.",
            ) from None
        if requirement.specifier:
            pins[name] = line
    every = _with_dependencies(listed)
    pins = {name: pins.get(name) or _pin(name, every[name]) for name in sorted(every)}
    modules = sorted({module for each in listed.values() for module in _modules(each)} - {"numpy"})
    others = sorted({module for each in every.values() for module in _modules(each)} - {"numpy", *modules})
    allowed = {*sys.stdlib_module_names, "numpy", *modules, *others}
    _check_forbidden(assignment, allowed)
    _check_judges(assignment.judges_source, allowed)
    preload = sorted(
        {name for name in _wanted(assignment) if name.split(".")[0] in modules and _is_module(name)}
    )
    return Packages(tuple(modules), tuple(others), tuple(preload), pins)


def _with_dependencies(listed: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    every, pending = dict(listed), list(listed.values())
    while pending:
        for requirement in map(Requirement, pending.pop().requires or ()):
            name = canonicalize_name(requirement.name)
            if name not in every and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
                every[name] = metadata.distribution(name)
                pending.append(every[name])
    return every


def _pin(name: str, distribution: metadata.Distribution) -> str:
    """The version that was verified, or the nearest below it where Gradescope's Python is too old for that."""
    pythons = SpecifierSet(distribution.metadata["Requires-Python"] or "")
    oldest = next((f"3.{minor}" for minor in range(10, 20) if f"3.{minor}.99" in pythons), "3.10")
    exact = f"{name}=={distribution.version}"
    if oldest == "3.10":
        return exact
    return f'{exact} ; python_version >= "{oldest}"\n{name}<={distribution.version} ; python_version < "{oldest}"'


def _modules(distribution: metadata.Distribution) -> set[str]:
    files = (file for file in distribution.files or () if file.suffix in (".py", ".so", ".pyd"))
    names = {re.sub(r"\..*(py|so|pyd)$", "", file.parts[0]) for file in files}
    names.update((distribution.read_text("top_level.txt") or "").split())
    return {name for name in names if name.isidentifier() and name != "fenshu"}


def _check_forbidden(assignment: Assignment, allowed: set[str]) -> None:
    for question in assignment.functions.values():
        for shortcut in question.forbid:
            if (module := shortcut.split(".")[0]) not in allowed:
                problem = f"answers cannot import `{module}`, so `{shortcut}` needs no forbidding."
                raise AuthorError(
                    question.place, f"{problem} Remove it, or list the package under `packages`."
                )


def _check_judges(judges: Source, allowed: set[str]) -> None:
    """Here the assignment's folder is at hand, but judges also run in notebooks and on Gradescope."""
    neighbours = {path.name for path in judges.path.parent.iterdir()}
    for node in ast.walk(judges.tree):
        place = Place(judges.path, getattr(node, "lineno", 1))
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
    """What the author imports or forbids is what students will import, and is loaded before any fork."""
    for source in (assignment.reference, *assignment.alternatives.sources):
        yield from (name for node in ast.walk(source.tree) for name in _imported(node))
    for question in assignment.functions.values():
        yield from (shortcut.rpartition(".")[0] for shortcut in question.forbid)


def _imported(node: ast.AST) -> list[str]:
    """The names that an import statement mentions, of which some may be no modules."""
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _is_module(name: str) -> bool:
    try:
        return find_spec(name) is not None
    except (ImportError, AttributeError):
        return False

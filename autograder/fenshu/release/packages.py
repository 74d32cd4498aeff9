"""The packages that an assignment lets students import: their modules, and their pinned versions."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from fenshu.course.assignment import Assignment
from fenshu.course.places import AuthorError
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
                place, f"`{line}` is not installed here. Install it with pip, beside fenshu."
            ) from None
        if requirement.specifier:
            pins[name] = line
    every = _with_dependencies(listed)
    pins = {name: pins.get(name) or _pin(name, every[name]) for name in sorted(every)}
    modules = sorted({module for each in listed.values() for module in _modules(each)} - {"numpy"})
    others = sorted({module for each in every.values() for module in _modules(each)} - {"numpy", *modules})
    preload = sorted({name for name in _imported(assignment) if name.split(".")[0] in modules})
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


def _imported(assignment: Assignment) -> Iterator[str]:
    """What the reference and the alternatives import is what students will, and is loaded before any fork."""
    for source in (assignment.reference, assignment.alternatives):
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module
                parent = find_spec(node.module.split(".")[0]) and find_spec(node.module)
                if parent and parent.submodule_search_locations:
                    children = (f"{node.module}.{alias.name}" for alias in node.names if alias.name != "*")
                    yield from (child for child in children if find_spec(child))

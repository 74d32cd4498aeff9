"""What is installed beside fenshu."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata

from fenshu.environment.pins import canonical


def installed_versions() -> dict[str, str]:
    """The working folder can be on `sys.path`, and uploads in it must not count."""
    folders = [each for each in sys.path if each.endswith(("site-packages", "dist-packages"))]
    found = reversed(list(metadata.distributions(path=folders)))
    headers = (each.metadata for each in found)
    return {canonical(each["Name"]): each["Version"] for each in headers if "Name" in each}


def with_dependencies(names: Iterable[str]) -> dict[str, metadata.Distribution]:
    from packaging.requirements import Requirement

    every = {canonical(name): metadata.distribution(name) for name in names}
    pending = list(every.values())
    while pending:
        for requirement in map(Requirement, pending.pop().requires or ()):
            name = canonical(requirement.name)
            if name not in every and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
                every[name] = metadata.distribution(name)
                pending.append(every[name])
    return every


def modules_of(distributions: Iterable[metadata.Distribution]) -> set[str]:
    files = (file for each in distributions for file in each.files or ())
    tops = {file.parts[0] for file in files if file.suffix in (".py", ".so", ".pyd")}
    names = {re.sub(r"\..*(py|so|pyd)$", "", top) for top in tops}
    return {name for name in names if name.isidentifier()} - {"fenshu", "bin"}

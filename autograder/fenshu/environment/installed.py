"""What is installed beside fenshu."""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata

from fenshu.environment.pins import canonical


def installed_versions() -> dict[str, str]:
    """The working folder can be on `sys.path`, and uploads in it must not count."""
    folders = [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]
    found = reversed(list(metadata.distributions(path=folders)))
    headers = (distribution.metadata for distribution in found)
    return {canonical(header["Name"]): header["Version"] for header in headers if "Name" in header}


def with_dependencies(names: Iterable[str]) -> dict[str, metadata.Distribution]:
    from packaging.requirements import Requirement

    every = {canonical(name): metadata.distribution(name) for name in names}
    pending = list(every.values())
    while pending:
        for requirement in map(Requirement, pending.pop().requires or ()):
            name = canonical(requirement.name)
            if name not in every and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
                # conda-forge's PyTorch names packages that it can do without.
                with suppress(metadata.PackageNotFoundError):
                    every[name] = metadata.distribution(name)
                    pending.append(every[name])
    return every


def modules_of(distributions: Iterable[metadata.Distribution]) -> set[str]:
    return modules_among(str(file) for distribution in distributions for file in distribution.files or ())


def modules_among(files: Iterable[str]) -> set[str]:
    """Gives the top-level modules, from paths within `site-packages`."""
    tops = {file.partition("/")[0] for file in files if file.endswith((".py", ".so", ".pyd"))}
    names = {re.sub(r"\..*(py|so|pyd)$", "", top) for top in tops}
    return {name for name in names if name.isidentifier()} - {"fenshu", "bin"}

"""Chooses a release's versions. `python -m fenshu.environment.resolve` writes the base anew."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from packaging.requirements import InvalidRequirement, Requirement

from fenshu.environment.building import announce
from fenshu.environment.cache import cache_folders, key, open_to_others, writable_cache
from fenshu.environment.installed import installed_versions, modules_of, with_dependencies
from fenshu.environment.pins import BASE, BASE_FILE, Pins, canonical, read_pins, split
from fenshu.environment.tools import ToolFailed, Tools
from fenshu.errors import UserError

_COLAB = {"numpy": "2.1.3", "matplotlib": "3.10.0", "pillow": "11.3.0", "tqdm": "4.67.3", "pandas": "2.2.3"}
_BASE_NEEDS = (
    *(f"{name}=={_COLAB[name]}" for name in ("numpy", "matplotlib", "pillow", "tqdm")),
    "ipython",
    "ipywidgets>=8,<9",
    "nbformat",
    "msgspec",
    "psutil",
    "landlock>=1.0.0.dev5 ; sys_platform == 'linux'",
    "pyseccomp ; sys_platform == 'linux'",
)
# uv's name for each value of `sys_platform`.
_PLATFORMS = {"linux": "linux", "darwin": "macos", "win32": "windows"}


class Unresolvable(UserError):
    """What the author wants cannot be had. The caller knows where the author wrote it."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(f"{problem}. {remedy}")
        self.problem = problem


def pins_for(python: str, wanted: Sequence[str]) -> Pins:
    requirements = [parsed(line) for line in wanted]
    if python == BASE.python and all(map(_is_in_base, requirements)):
        return BASE
    name = f"pins-{key(python, sorted(set(map(str, requirements))), BASE.requirements)}.json"
    for folder in cache_folders():
        with suppress(OSError, UserError):
            if not open_to_others(folder / name):
                return read_pins(folder / name)
    announce(f"Choosing versions for Python {python}...")
    try:
        pins = _resolved(python, requirements)
    except ToolFailed as error:
        if "No solution found" in str(error):
            raise Unresolvable(
                f"these packages cannot be had together for Python {python}: {error}",
                "Correct the name, or state versions that agree and have wheels for Linux, macOS and Windows. "
                'A version that you state, such as "numpy==2.3.1", replaces the default one.',
            ) from None
        pins = _as_installed(python, requirements, str(error))
        announce(
            f"Warning: {error}. The versions installed beside fenshu are pinned, unchecked. "
            "Once online, delete its folder in dist/ and release again."
        )
        return pins
    _remember(pins, name)
    return pins


def parsed(line: str) -> Requirement:
    with suppress(InvalidRequirement):
        requirement = Requirement(line)
        if not requirement.url:
            requirement.name = canonical(requirement.name)
            return requirement
    raise Unresolvable(f"`{line}` is not a package", 'Write it as "scipy" or "scipy==1.15.3".')


def _is_in_base(requirement: Requirement) -> bool:
    versions = (BASE.versions(platform).get(requirement.name) for platform in _PLATFORMS)
    return not requirement.extras and all(
        version and version in requirement.specifier for version in versions
    )


def _resolved(python: str, requirements: Sequence[Requirement]) -> Pins:
    """Resolves once for each platform, which proves that there are wheels for each."""
    stated = {requirement.name for requirement in requirements if requirement.specifier}
    wanted = [*(line for line in _BASE_NEEDS if parsed(line).name not in stated), *map(str, requirements)]
    preferred = installed_versions() | dict(split(line)[:2] for line in BASE.requirements) | _COLAB
    platforms_of: dict[str, list[str]] = defaultdict(list)
    with TemporaryDirectory() as scratch:
        tools, unpacked = Tools(Path(scratch)), Path(scratch, "unpacked")
        for platform, name in _PLATFORMS.items():
            target = ("--python", sys.executable, "--python-version", python, "--python-platform", name)
            lines = tools.resolve(wanted, preferred, *target)
            # Only a wheel itself tells which modules it holds.
            if new := [line for line in lines if line not in platforms_of]:
                tools.install(new, *target, "--target", unpacked)
            for line in lines:
                platforms_of[line].append(platform)
            preferred |= dict(split(line)[:2] for line in lines)
        modules = modules_of(metadata.distributions(path=[str(unpacked)]))
    return _pins(python, [_marked(*entry) for entry in platforms_of.items()], modules)


def _marked(line: str, platforms: list[str]) -> str:
    marker = " or ".join(f"sys_platform == '{platform}'" for platform in platforms)
    return line if len(platforms) == len(_PLATFORMS) else f"{line} ; {marker}"


def _as_installed(python: str, requirements: Sequence[Requirement], why: str) -> Pins:
    """Gives the base, and whatever it lacks as it is installed beside fenshu."""
    remedy = "Release once with a network; the versions are then remembered."
    if python != BASE.python:
        raise Unresolvable(f"only the versions for Python {BASE.python} are built in, and {why}", remedy)
    beyond = [requirement for requirement in requirements if not _is_in_base(requirement)]
    try:
        every = with_dependencies(requirement.name for requirement in beyond)
    except metadata.PackageNotFoundError as error:
        raise Unresolvable(f"`{error.name}` is not installed here, and {why}", remedy) from None
    lines = {name: f"{name}=={distribution.version}" for name, distribution in every.items()}
    lines |= {split(line)[0]: line for line in BASE.requirements}
    for requirement in beyond:
        exact = [
            clause.version
            for clause in requirement.specifier
            if clause.operator == "==" and "*" not in clause.version
        ]
        version = exact[0] if exact else every[requirement.name].version
        if requirement.extras or not requirement.specifier.contains(version, prereleases=True):
            raise Unresolvable(
                f"`{requirement}` cannot be pinned from what is installed here, and {why}", remedy
            )
        lines[requirement.name] = f"{requirement.name}=={version}"
    return _pins(python, list(lines.values()), {*BASE.modules, *modules_of(every.values())})


def _pins(python: str, lines: list[str], modules: set[str]) -> Pins:
    return Pins(python, tuple(sorted(lines, key=split)), tuple(sorted(modules)))


def _remember(pins: Pins, name: str) -> None:
    try:
        with NamedTemporaryFile(dir=writable_cache(), delete=False) as file:
            file.write(pins.dumps())
        draft = Path(file.name)
        draft.chmod(0o644)
        draft.replace(draft.with_name(name))
    except OSError as error:
        announce(
            f"Warning: these versions cannot be remembered, so the next release may choose others: {error}."
        )


if __name__ == "__main__":
    BASE_FILE.write_bytes(_resolved(BASE.python, ()).dumps())

"""Chooses a release's versions. `python -m fenshu.environment.resolve` writes the base anew."""

from collections.abc import Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from packaging.requirements import InvalidRequirement, Requirement

from fenshu.environment.cache import cache_folders, key, open_to_others, writable_cache
from fenshu.environment.choosing import NO_SOLUTION, PLATFORMS, Chooser
from fenshu.environment.installed import modules_of, with_dependencies
from fenshu.environment.lock import Lock
from fenshu.environment.pins import BASE, BASE_FILE, Pins, canonical, read_pins, split
from fenshu.environment.tools import ToolFailed, Tools, announce
from fenshu.errors import UserError

_COLAB = {"numpy": "2.1.3", "matplotlib": "3.10.0", "pillow": "11.3.0", "tqdm": "4.67.3", "pandas": "2.2.3"}
_BASE_NEEDS = (
    "numpy",
    "matplotlib",
    "pillow",
    "tqdm",
    "ipython",
    "ipywidgets>=8,<9",
    "nbformat",
    "msgspec",
    "psutil",
    "landlock>=1.0.0.dev5 ; sys_platform == 'linux'",
    "pyseccomp ; sys_platform == 'linux'",
)


class Unresolvable(UserError):
    """What the author wants cannot be had. The caller knows where the author wrote it."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(f"{problem}. {remedy}")
        self.problem = problem


class Offline(Unresolvable):
    """The index could not be asked. `problem` has the tool's words."""


def pins_for(python: str, wanted: Sequence[str], earlier: Lock | None = None) -> Pins:
    """Without a network, this pins what is installed, and warns."""
    try:
        return lock_for(python, wanted, earlier).pins
    except Offline as error:
        pins = _as_installed(python, [parsed(line) for line in wanted], error.problem)
        announce(
            f"Warning: {error.problem}. The versions installed beside fenshu are pinned, unchecked. "
            "Once online, release again."
        )
        return pins


def lock_for(python: str, wanted: Sequence[str], earlier: Lock | None = None, upgrade: bool = False) -> Lock:
    """Keeps as many of the earlier versions as it can. With `upgrade`, it keeps none."""
    requirements = [parsed(line) for line in wanted]
    asked = tuple(sorted(set(map(str, requirements))))
    if upgrade:
        earlier = None
    if earlier and (earlier.wanted, earlier.pins.python) == (asked, python) and _has_the_base(earlier.pins):
        return earlier
    if is_base(python, wanted) and (not earlier or {*BASE.requirements} <= {*earlier.pins.requirements}):
        return Lock(asked, BASE)
    if earlier and earlier.pins != BASE:
        return Lock(asked, _chosen(python, requirements, earlier))
    # A first choice is remembered, so that an import and this machine's other assignments share one environment.
    name = f"pins-{key(python, asked, BASE.requirements)}.json"
    if not upgrade and (pins := _remembered(name)):
        return Lock(asked, pins)
    pins = _chosen(python, requirements, None)
    _remember(pins, name)
    return Lock(asked, pins)


def is_base(python: str, wanted: Sequence[str]) -> bool:
    return python == BASE.python and all(_is_in_base(parsed(line)) for line in wanted)


def parsed(line: str) -> Requirement:
    with suppress(InvalidRequirement):
        requirement = Requirement(line)
        if not requirement.url:
            requirement.name = canonical(requirement.name)
            return requirement
    raise Unresolvable(f"`{line}` is not a package", 'Write it as "scipy" or "scipy==1.15.3".')


def _is_in_base(requirement: Requirement) -> bool:
    versions = (BASE.versions(platform).get(requirement.name) for platform in PLATFORMS)
    return not requirement.extras and all(
        version and version in requirement.specifier for version in versions
    )


def _has_the_base(pins: Pins) -> bool:
    """A later fenshu may need a package that an earlier one did not."""
    return {parsed(line).name for line in _BASE_NEEDS} <= pins.versions("linux").keys()


def _chosen(
    python: str, requirements: Sequence[Requirement], earlier: Lock | None, known: Pins = BASE
) -> Pins:
    announce(f"Choosing versions for Python {python}...")
    preferred = dict(split(line)[:2] for line in BASE.requirements) | _COLAB
    if earlier:
        # A version that the author no longer states goes back to the default.
        once_stated = _stated([parsed(line) for line in earlier.wanted]) - _stated(requirements)
        versions = (split(line)[:2] for line in earlier.pins.requirements)
        preferred |= {name: version for name, version in versions if name not in once_stated}
    needs = (f"{line}=={preferred[line]}" if line in _COLAB else line for line in _BASE_NEEDS)
    wanted = [line for line in needs if parsed(line).name not in _stated(requirements)]
    try:
        with TemporaryDirectory() as scratch:
            return Chooser(python, preferred, Tools(Path(scratch))).choose(
                [*wanted, *map(str, requirements)], known
            )
    except ToolFailed as error:
        if NO_SOLUTION not in str(error):
            raise Offline(str(error), "Try again with a network.") from None
        raise Unresolvable(
            f"these packages cannot be had together for Python {python}: {error}",
            "Correct the name, or state versions that agree and have wheels for Linux, macOS and Windows. "
            'A version that you state, such as "numpy==2.3.1", replaces the default one.',
        ) from None


def _stated(requirements: Sequence[Requirement]) -> set[str]:
    return {requirement.name for requirement in requirements if requirement.specifier}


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
    if "torch" in every:
        raise Unresolvable(f"a CPU build of PyTorch must be looked up, and {why}", remedy)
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
    modules = {*BASE.modules, *modules_of(every.values())}
    return Pins(python, tuple(sorted(lines.values(), key=split)), tuple(sorted(modules)))


def _remembered(name: str) -> Pins | None:
    for folder in cache_folders():
        with suppress(OSError, UserError):
            if not open_to_others(folder / name):
                pins = read_pins(folder / name)
                # Pins with triton are those of PyTorch for CUDA, so the versions are chosen again.
                if not {"torch", "triton"} <= pins.versions("linux").keys():
                    return pins
    return None


def _remember(pins: Pins, name: str) -> None:
    with suppress(OSError):
        with NamedTemporaryFile(dir=writable_cache(), delete=False) as file:
            file.write(pins.dumps())
        draft = Path(file.name)
        draft.chmod(0o644)
        draft.replace(draft.with_name(name))


if __name__ == "__main__":
    BASE_FILE.write_bytes(_chosen(BASE.python, (), None, known=Pins(BASE.python, (), ())).dumps())

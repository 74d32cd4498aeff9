"""Fetches Pyodide, the Python that runs in a browser, and the packages that a site carries for it."""

import json
import shutil
import tarfile
import urllib.request
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import Any

from fenshu.environment.choosing import NO_SOLUTION
from fenshu.environment.installed import modules_of
from fenshu.environment.pins import canonical
from fenshu.environment.pytorch import CONDA_NAMES
from fenshu.environment.resolve import parsed
from fenshu.environment.tools import ToolFailed, Tools
from fenshu.release.package.archives import Tree, zipped

LOCK = "pyodide-lock.json"
FOR_KERNEL = ("micropip", "ipython", "jedi", "comm")
"""JupyterLite's kernel needs these in order to start."""
_CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK)
# The kernel brings its own stand-ins for these.
_STOOD_IN = ("ipykernel", "widgetsnbextension")
_SECONDS_TO_ANSWER = 30

Listing = dict[str, dict[str, Any]]
"""The packages of Pyodide's lock file, by name."""


class NotForBrowsers(Exception):
    """The text says which package a browser cannot have, and why."""


def fetch_core(version: str, own_site: str, tools: Tools) -> Tree:
    """npm knows this machine's mirror, if it has one. Without npm, the files come from Pyodide's own site."""
    if npm := shutil.which("npm"):
        options = ("--ignore-scripts", "--fetch-retries=0", "--loglevel=error")
        tools.run("fetching Pyodide with npm", npm, "pack", f"pyodide@{version}", *options)
        with tarfile.open(tools.scratch / f"pyodide-{version}.tgz") as archive:
            files = {name: archive.extractfile(f"package/{name}") for name in _CORE}
            return {name: file.read() for name, file in files.items() if file}
    core = {}
    for name in _CORE:
        try:
            with urllib.request.urlopen(f"{own_site}/{name}", timeout=_SECONDS_TO_ANSWER) as response:
                core[name] = response.read()
        except OSError as error:
            raise ToolFailed(
                f"npm is not installed, and fetching {own_site}/{name} failed ({error})"
            ) from None
    return core


def with_packages(
    core: Tree, own_site: str, wanted: Sequence[str], preferred: Mapping[str, str], tools: Tools, target: Path
) -> Tree:
    """Adds NumPy and the pure Python that is needed, by way of `target`. The rest stays on Pyodide's own site."""
    lock = json.loads(core[LOCK])
    listed: Listing = lock["packages"]
    python = lock["info"]["python"]
    platform = f"wasm32-pyemscripten_{lock['info']['abi_version']}"
    options = ("--python-platform", platform, "--python-version", python)
    lines = [*FOR_KERNEL, "numpy", *wanted]
    unlisted = [line for line in lines if parsed(line).name not in (*listed, *_STOOD_IN)]
    excluded = tools.write([*listed, *_STOOD_IN, *CONDA_NAMES], "excluded.txt")
    try:
        chosen = tools.resolve(unlisted, preferred, *options, "--excludes", excluded)
    except ToolFailed as error:
        if NO_SOLUTION in str(error) or "unsatisfiable" in str(error):
            names = ", ".join(f"`{line}`" for line in unlisted if line in wanted)
            raise NotForBrowsers(
                f"of {names}, one has no build for a browser, or needs a package that has none: {error}"
            ) from None
        raise
    tools.install(chosen, *options, "--target", target)
    added = {
        canonical(found.name): _entry(found, python) for found in metadata.distributions(path=[str(target)])
    }
    for name, entry in added.items():
        for needed in entry["depends"]:
            if needed not in listed and needed not in added:
                raise NotForBrowsers(f"`{name}` needs `{needed}`, which has no build for a browser")
    listed |= added
    carried = _carried([*(parsed(line).name for line in lines), *added], listed)
    # PyPI may lack Pyodide's own version of NumPy. The next one that it has is the likeliest to suit the rest.
    nearest = [f"{name}>={listed[name]['version']}" for name in sorted(carried - added.keys())]
    tools.install(nearest, *options, "--resolution", "lowest", "--target", target)
    wheels = {}
    for found in metadata.distributions(path=[str(target)]):
        name, wheel = canonical(found.name), _wheel(found)
        file = _file_name(name, found.version)
        wheels[file] = wheel
        listed[name] |= {"version": found.version, "file_name": file, "sha256": sha256(wheel).hexdigest()}
    for entry in listed.values():
        if entry["file_name"] not in wheels:
            entry["file_name"] = f"{own_site}/{entry['file_name']}"
    return core | wheels | {LOCK: json.dumps(lock, sort_keys=True).encode()}


def listing_entry(name: str, version: str, imports: Iterable[str], depends: Iterable[str]) -> dict[str, Any]:
    """Describes a wheel to Pyodide, which loads it when a cell imports one of its modules."""
    return {
        "name": name,
        "version": version,
        "file_name": _file_name(name, version),
        "imports": sorted(imports),
        "depends": sorted(depends),
        "install_dir": "site",
        "package_type": "package",
        "sha256": "",
    }


def _file_name(name: str, version: str) -> str:
    return f"{name.replace('-', '_')}-{version}-py3-none-any.whl"


def _entry(found: metadata.Distribution, python: str) -> dict[str, Any]:
    return listing_entry(canonical(found.name), found.version, modules_of([found]), {*_needs(found, python)})


def _needs(found: metadata.Distribution, python: str) -> Iterator[str]:
    browser = {
        "sys_platform": "emscripten",
        "platform_system": "Emscripten",
        "platform_machine": "wasm32",
        "os_name": "posix",
        "python_version": python.rpartition(".")[0],
        "python_full_version": python,
        "extra": "",
    }
    for line in found.requires or ():
        requirement = parsed(line)
        if requirement.name not in _STOOD_IN and (
            not requirement.marker or requirement.marker.evaluate(browser)
        ):
            yield requirement.name


def _carried(names: Collection[str], listed: Listing) -> set[str]:
    """Lists the packages that the site itself serves: the pure ones and NumPy, the one compiled package on PyPI."""
    carried, pending = set(), [*map(canonical, names)]
    for name in pending:  # The list grows as it is read.
        is_pure = name in listed and listed[name]["file_name"].endswith("-none-any.whl")
        if (is_pure or name == "numpy") and name not in carried:
            carried.add(name)
            pending += map(canonical, listed[name]["depends"])
    return carried


def _wheel(found: metadata.Distribution) -> bytes:
    """uv installs wheels but does not keep them, so this packs one again, without scripts and tests."""
    files = (
        file
        for file in found.files or ()
        if file.parts[0] not in ("..", "bin", "etc", "share")
        and file.name != "RECORD"
        and "tests" not in file.parts
    )
    return zipped({file.as_posix(): file.read_binary() for file in files})

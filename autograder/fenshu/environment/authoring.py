"""The packages that fenshu needs in order to release, for a Python that has only a release's packages.

They are kept in a folder of their own, so that no worker sees them and no grader installs them.
"""

import shutil
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from fenshu.environment.cache import key, open_to_others, writable_cache
from fenshu.environment.installed import installed_versions
from fenshu.environment.pins import Pins, split
from fenshu.environment.prefix import name_for
from fenshu.environment.tools import Tools, announce

_NOT_FOR_RELEASING = ("flask", "ipykernel", "otter-grader", "waitress")
# A release writes down the versions of these, and does not run them.
_ONLY_NAMED = ("fenshu", "py-rattler", "uv")


def authoring_packages(pins: Pins, python: str) -> Path:
    """Gives their folder, after installing them if need be. Raises OSError if that cannot be done."""
    from filelock import FileLock

    needs, named = _needs(pins), {name: metadata.version(name) for name in _ONLY_NAMED}
    folder = writable_cache() / f"{name_for(pins)}-authoring-{key(needs, named)}"
    with FileLock(f"{folder}.lock", mode=0o600):
        if not folder.is_dir():
            announce("Installing fenshu's own packages beside the release's environment...")
            draft = Path(f"{folder}.new")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir(0o700)
            _install(needs, pins, python, draft / "site-packages")
            for name, version in named.items():
                record = draft / "site-packages" / f"{name.replace('-', '_')}-{version}.dist-info"
                record.mkdir()
                (record / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n", encoding="utf-8")
            draft.rename(folder)
    if shared := open_to_others(folder):
        raise PermissionError(f"other users can write {shared}. Remove it")
    return folder / "site-packages"


def _needs(pins: Pins) -> list[str]:
    from packaging.requirements import Requirement

    left_out = {*_NOT_FOR_RELEASING, *_ONLY_NAMED, *pins.versions()}
    return [
        f"{need.name}{need.specifier}"
        for need in map(Requirement, metadata.requires("fenshu") or ())
        if need.name not in left_out and (not need.marker or need.marker.evaluate({"extra": ""}))
    ]


def _install(needs: list[str], pins: Pins, python: str, target: Path) -> None:
    with TemporaryDirectory() as scratch:
        tools, present = Tools(Path(scratch)), pins.versions()
        lines = tools.resolve(needs, installed_versions() | present, "--python", python)
        lacking = [line for line in lines if split(line)[0] not in present]
        tools.install(lacking, "--python", python, "--target", target, "--compile-bytecode")

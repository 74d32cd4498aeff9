"""Puts a release into `dist/`, whole or not at all, and knows when it is up to date."""

import itertools
import json
import shutil
import sys
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import Any

import fenshu
from fenshu.course.folder import Course
from fenshu.course.settings import read_settings
from fenshu.release.archives import Tree, read_tree, student_package, write_tree

FORMAT = 1
STAMP = "release.json"


def fingerprint(course: Course, name: str) -> str:
    """Of everything that a release depends on: its sources, fenshu, Python and the packages."""
    settings = read_settings(course.sources(name)[0] / "assignment.toml")
    framework = {
        key: data for key, data in read_tree(Path(fenshu.__file__).parent).items() if "starter/" not in key
    }
    trees = [*map(read_tree, course.sources(name)), framework, student_package()]
    installed = metadata.distributions() if settings.packages else [metadata.distribution("numpy")]
    versions = sorted(f"{each.name} {each.version}" for each in installed)
    return sha256(
        json.dumps([[_digests(tree) for tree in trees], sys.version_info[:2], versions]).encode()
    ).hexdigest()


def is_current(folder: Path, source: str) -> bool:
    stamp = _stamp(folder)
    return stamp.get("source") == source and stamp["files"].items() <= _digests(read_tree(folder)).items()


def publish(folder: Path, files: Tree, source: str) -> Path | None:
    """Returns where the previous release was kept, if somebody had worked in it."""
    draft, previous = (folder.with_name(f".{folder.name}.{state}") for state in ("new", "old"))
    if previous.exists() and not folder.exists():
        previous.rename(folder)  # An earlier swap was cut short.
    for leftover in (draft, previous):
        shutil.rmtree(leftover, ignore_errors=True)
    stamp = {"format": FORMAT, "source": source, "files": _digests(files)}
    write_tree(draft, files | {STAMP: json.dumps(stamp, indent=1).encode()})
    kept = None
    if folder.exists():
        if _holds_work(folder):
            names = (folder.with_name(f"{folder.name}.edited-{number}") for number in itertools.count(1))
            kept = next(path for path in names if not path.exists())
        folder.rename(kept or previous)
    draft.rename(folder)
    shutil.rmtree(previous, ignore_errors=True)
    return kept


def _holds_work(folder: Path) -> bool:
    released = _stamp(folder).get("files", {})
    present = _digests(read_tree(folder))
    return any(released.get(name) != digest for name, digest in present.items() if name != STAMP)


def _stamp(folder: Path) -> dict[str, Any]:
    try:
        stamp = json.loads((folder / STAMP).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return stamp if stamp.get("format") == FORMAT else {}


def _digests(tree: Tree) -> dict[str, str]:
    return {name: sha256(data).hexdigest() for name, data in sorted(tree.items())}

"""Lists files for JupyterLite's drive. A student's own copy, kept by the browser, hides the file of that name."""

import json
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

from fenshu.release.package.archives import Tree, under

INDEX = "all.json"
_DATE = "2020-01-01T00:00:00Z"


def drive_files(files: Tree) -> Tree:
    folders: dict[PurePosixPath, dict[str, Any]] = defaultdict(dict)
    for name, data in sorted(files.items()):
        path = PurePosixPath(name)
        folders[path.parent][path.name] = _model(path, "notebook" if path.suffix == ".ipynb" else "file") | {
            "size": len(data),
            "mimetype": "text/plain" if _is_text(data) else "application/octet-stream",
            "writable": not needs_exact_copy(name, data),
        }
        for folder in path.parents[:-1]:
            folders[folder.parent][folder.name] = _model(folder, "directory")
    indexes = {
        str("api/contents" / folder / INDEX): json.dumps({"content": [*models.values()]}).encode()
        for folder, models in folders.items()
    }
    return under("files", files) | indexes


def needs_exact_copy(name: str, data: bytes) -> bool:
    """The drive writes JSON anew, so 1.0 becomes 1, and it may read any other file as UTF-8."""
    _, _, suffixes = PurePosixPath(name).name.partition(".")
    return not name.endswith((".py", ".ipynb")) and ("json" in suffixes.lower() or not _is_text(data))


def _is_text(data: bytes) -> bool:
    return data.decode("utf-8-sig", "replace").encode() == data


def _model(path: PurePosixPath, kind: str) -> dict[str, Any]:
    dates = {"created": _DATE, "last_modified": _DATE}
    unknown = dict.fromkeys(("content", "format", "mimetype", "size"))
    return {"name": path.name, "path": str(path), "type": kind, "writable": True, **dates, **unknown}

"""Puts handouts into the application. A site holds no file of the course that a handout does not."""

import json
from collections.abc import Iterable, Mapping
from hashlib import sha256

from fenshu.course.settings import Settings
from fenshu.environment.pins import split
from fenshu.environment.resolve import parsed
from fenshu.release.package.archives import Tree, under, zipped
from fenshu.release.site.application import PYODIDE
from fenshu.release.site.drive import INDEX, drive_files, needs_exact_copy
from fenshu.release.site.pages import entry_pages, notebook_path
from fenshu.release.site.pyodide import FOR_KERNEL, LOCK, listing_entry
from fenshu_student.language import pick
from fenshu_student.notebook.browser import EXACT_COPIES, GRADERS_NUMPY, instructions
from fenshu_student.notebook.handout import MANIFEST

_ARCHIVE = "fenshu-handout"
_CONFIGURATION = "jupyter-lite.json"
_KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
_AUTOSAVE_SECONDS = 3
_START = b"""import { loadPyodide as load } from "./pyodide.mjs";

// Each look at the notebook's folder is a slow request, so imports search that folder last.
export async function loadPyodide(options) {
  const pyodide = await load(options);
  pyodide.runPython("import sys; sys.path.sort(key=lambda folder: not folder)");
  return pyodide;
}
"""


def site_tree(assignment: str, settings: Settings, handouts: Mapping[str, Tree], application: Tree) -> Tree:
    """`handouts` holds the handout in each language."""
    on_drive: Tree = {}
    for language, handout in handouts.items():
        on_drive[notebook_path(assignment, language)] = handout[f"{assignment}.ipynb"]
        on_drive |= under(language, {"README.txt": instructions(language).encode()})
        on_drive |= under(language, {name: handout[name] for name in _shipped(handout)})
    titles = {language: pick(settings.title, language) for language in handouts}
    site = (
        application | drive_files(on_drive) | entry_pages(assignment, titles, application["lab/index.html"])
    )
    site |= _archive(next(iter(handouts.values())), settings.wanted, application[f"{PYODIDE}/{LOCK}"])
    return site | {_CONFIGURATION: _configuration(site), f"{PYODIDE}/start.mjs": _START}


def _shipped(handout: Tree) -> list[str]:
    return [*json.loads(handout[f"tests/{MANIFEST}"])["shipped"]]


def _archive(handout: Tree, wanted: Iterable[str], lock_file: bytes) -> Tree:
    """The checks load as one package, since each file on the drive costs several requests.

    They never reach the browser's storage, so a corrected site replaces them. Every language has the same.
    """
    files = {name: data for name, data in handout.items() if name.startswith(("fenshu_student/", "tests/"))}
    exact = {name: handout[name] for name in _shipped(handout) if needs_exact_copy(name, handout[name])}
    pins = dict(split(line)[:2] for line in handout["requirements.txt"].decode().splitlines())
    files[GRADERS_NUMPY] = pins["numpy"].encode()
    files["fenshu_handout-0.dist-info/METADATA"] = (
        f"Metadata-Version: 2.1\nName: {_ARCHIVE}\nVersion: 0\n".encode()
    )
    wheel = zipped(files | under(EXACT_COPIES, exact))
    lock, digest = json.loads(lock_file), sha256(wheel).hexdigest()
    # Pyodide sees only the imports of a cell, and not those of a lesson's modules.
    needed = {"numpy", *(parsed(line).name for line in wanted)} & lock["packages"].keys()
    # Its version is in the name of its file, so a browser never takes an earlier one for it.
    entry = listing_entry(_ARCHIVE, str(int(digest[:12], 16)), ["fenshu_student"], needed)
    lock["packages"][_ARCHIVE] = entry | {"sha256": digest}
    return under(PYODIDE, {entry["file_name"]: wheel, LOCK: json.dumps(lock, sort_keys=True).encode()})


def _configuration(site: Tree) -> bytes:
    """It names no storage, so the browser keeps the work by the site's address, whatever is published there."""
    configuration = json.loads(site[_CONFIGURATION])
    data, lock = configuration["jupyter-config-data"], f"{PYODIDE}/{LOCK}"
    data["contentsAllJsonFile"] = INDEX
    data["settingsOverrides"] = {
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": _AUTOSAVE_SECONDS}
    }
    data["litePluginSettings"][_KERNEL] |= {
        "pyodideUrl": f"./{PYODIDE}/start.mjs",
        "loadPyodideOptions": {
            "lockFileURL": f"./{lock}?sha256={sha256(site[lock]).hexdigest()}",
            "packages": [*FOR_KERNEL, _ARCHIVE],
        },
    }
    return json.dumps(configuration, indent=1).encode()

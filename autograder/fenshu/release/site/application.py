"""Builds the part of a site that holds nothing of a course: JupyterLite, Pyodide and packages."""

import io
import os
import sys
import zipfile
from collections.abc import Mapping, Sequence
from importlib import import_module, metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from fenshu.environment.cache import key, writable_cache
from fenshu.environment.tools import Tools, announce
from fenshu.errors import UserError
from fenshu.release.package.archives import Tree, digests, read_tree, under, zipped
from fenshu.release.site.pyodide import fetch_core, with_packages

PYODIDE = "static/pyodide"
_HERE = Path(__file__)
_TOOLS = ("jupyterlite-core", "jupyterlite-pyodide-kernel")
_EXTENSIONS = "share/jupyter/labextensions"


def jupyterlite_versions() -> list[str]:
    try:
        return [*map(metadata.version, _TOOLS)]
    except metadata.PackageNotFoundError as error:
        raise UserError(
            f"--site needs JupyterLite, and `{error.name}` is not installed beside fenshu. "
            'On Python 3.11 or later, install fenshu with its extra: pip install "/path/to/fenshu[site]"'
        ) from None


def application(wanted: Sequence[str], preferred: Mapping[str, str]) -> Tree:
    """It is kept in the cache, so that a corrected site needs no network."""
    recipe = digests({path.name: path.read_bytes() for path in (_HERE, _HERE.with_name("pyodide.py"))})
    name = key(jupyterlite_versions(), sorted(wanted), sorted(preferred.items()), recipe)
    kept = writable_cache() / f"site-{name}.zip"
    if not zipfile.is_zipfile(kept):
        announce("Fetching Python and the packages for the browser. They are kept for later runs.")
        with TemporaryDirectory(dir=kept.parent) as scratch:
            draft = Path(scratch, kept.name)
            draft.write_bytes(zipped(_built(wanted, preferred, Tools(Path(scratch)))))
            draft.replace(kept)
    return unzipped(kept.read_bytes())


def _built(wanted: Sequence[str], preferred: Mapping[str, str], tools: Tools) -> Tree:
    kernel = import_module("jupyterlite_pyodide_kernel.constants")
    core = fetch_core(kernel.PYODIDE_VERSION, kernel.PYODIDE_CDN_URL, tools)
    packages = tools.scratch / "packages"
    python = with_packages(core, kernel.PYODIDE_CDN_URL, wanted, preferred, tools, packages)
    return _jupyterlite([_kernel_extension(), *_extensions_in(packages)], tools) | under(PYODIDE, python)


def _kernel_extension() -> Path:
    files = metadata.files("jupyterlite-pyodide-kernel") or ()
    manifest = next(file for file in files if _EXTENSIONS in file.as_posix() and file.name == "package.json")
    return Path(os.path.normpath(manifest.locate())).parent


def _extensions_in(packages: Path) -> list[Path]:
    """A package such as ipywidgets has a part that runs in the page."""
    patterns = (f"{_EXTENSIONS}/*/package.json", f"{_EXTENSIONS}/@*/*/package.json")
    return sorted(manifest.parent for pattern in patterns for manifest in packages.glob(pattern))


def _jupyterlite(extensions: Sequence[Path], tools: Tools) -> Tree:
    """JupyterLite publishes what it finds around it, so it runs in an empty folder, without the user's settings."""
    empty, output = tools.scratch / "empty", tools.scratch / "output"
    empty.mkdir()
    tools.run(
        "building JupyterLite",
        *(sys.executable, "-m", "jupyterlite_core", "build", "--apps=lab", "--no-sourcemaps"),
        *(f"--lite-dir={empty}", f"--output-dir={output}", "--ignore-sys-prefix"),
        *(f"--LiteBuildConfig.federated_extensions={folder}" for folder in extensions),
        JUPYTER_CONFIG_DIR=str(empty),
        JUPYTER_NO_CONFIG="1",
    )
    return read_tree(output)


def unzipped(data: bytes) -> Tree:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}

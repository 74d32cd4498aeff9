"""The files that give a bundle and a handout the release's environment."""

import shlex
from collections.abc import Iterable, Iterator
from importlib import metadata

from fenshu.environment.pins import BASE, FILE, Pins, split
from fenshu.environment.pytorch import CONDA_NAMES
from fenshu.environment.resolve import parsed
from fenshu.release.package.archives import Tree
from fenshu.release.package.rendering import render

# psutil stays in the handout, since the notebook's kernel needs it too.
_GRADER_ONLY = {"landlock", "msgspec", "pyseccomp"}
_NOTEBOOK_ONLY = ("ipykernel", "jupyterlab>=4")
_INSTALLER = "https://astral.sh/uv/install"


def bundle_files(pins: Pins) -> Tree:
    return {
        FILE: pins.dumps(),
        "requirements.txt": _text(_for_pip(pins)),
        "setup.sh": render("setup.sh", uv=metadata.version("uv"), rattler=metadata.version("py-rattler")),
        "run_autograder": render("run_autograder"),
    }


def handout_requirements(pins: Pins, wanted: Iterable[str] = ()) -> bytes:
    """Lists the pins without the grader's own packages, unless the author `wanted` one of those too."""
    left_out = _GRADER_ONLY - {parsed(line).name for line in wanted}
    return _text([*(line for line in _for_pip(pins) if split(line)[0] not in left_out), *_NOTEBOOK_ONLY])


def start_lines(pins: Pins, notebook: str) -> dict[str, tuple[str, str]]:
    """Gives each system's two commands: one installs uv, and one opens the notebook.

    The second names uvx by its path, since a terminal that was open during the install does not find it.
    """
    # Unlike `uv run`, uvx can be told to take PyTorch's CPU build.
    backend = " --torch-backend cpu" if "torch" in pins.versions() else ""
    lab = f"--python {pins.python}{backend} --with-requirements requirements.txt --from jupyterlab jupyter-lab {notebook}"
    curl, uvx = f"curl -LsSf {_INSTALLER}.sh", f"~/.local/bin/uvx {lab}"
    return {
        "windows": (
            f'powershell -ExecutionPolicy ByPass -c "irm {_INSTALLER}.ps1 | iex"',
            rf'& "$HOME\.local\bin\uvx.exe" {lab}',
        ),
        "macos": (f"{curl} | sh", uvx),
        # Debian and Ubuntu may come without curl.
        "linux": (f"(wget -qO- {_INSTALLER}.sh || {curl}) | sh", uvx),
    }


def colab_installs(wanted: Iterable[str]) -> str:
    """Writes arguments for `pip install`. They state no version, so pip leaves alone what Colab already has."""
    base = {split(line)[0] for line in BASE.requirements} - _GRADER_ONLY
    beyond = (package for package in map(parsed, wanted) if package.name not in base)
    names = (
        f"{package.name}[{','.join(sorted(package.extras))}]" if package.extras else package.name
        for package in beyond
    )
    return shlex.join(dict.fromkeys(names))


def _for_pip(pins: Pins) -> Iterator[str]:
    """PyPI has no `+cpu` version, so on Linux a plain `pip install` stops instead of fetching CUDA."""
    for line in pins.requirements:
        if split(line)[0] in CONDA_NAMES:
            yield f"{line}+cpu ; sys_platform == 'linux'"
            yield f"{line} ; sys_platform != 'linux'"
        else:
            yield line


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()

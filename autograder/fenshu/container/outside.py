"""On the instructor's machine: builds the image if need be, and starts the container."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import click

from fenshu.batch.overlap import refuse_overlap
from fenshu.container.image import name_of, recipe_for
from fenshu.container.inside import ROOT, GradeCommand
from fenshu.errors import UserError
from fenshu.release.package.archives import write_tree
from fenshu.sandbox.host.remedies import engine_to_install
from fenshu.similarity.entrants import earlier_terms

_ENGINES = ("docker", "podman")
# SELinux would otherwise keep the container from reading its mounts.
_OPTIONS = (
    "--rm",
    "--network=none",
    "--env=LOGNAME",  # The history names whoever ran the command.
    "--security-opt=no-new-privileges",
    "--security-opt=label=disable",
)


def grade_in_container(
    bundle: Path,
    paths: Sequence[Path],
    out: Path,
    jobs: int | None,
    worksheet: Path | None,
    earlier: Sequence[Path] = (),
) -> int:
    refuse_overlap(paths, out)
    earlier_terms(earlier, out)  # Inside, two mounts of one folder would pass for two folders.
    engine = _running_engine()
    image = _image(engine, bundle)
    out.mkdir(parents=True, exist_ok=True)
    mounts: list[str] = []

    def mounted(path: Path, folder: str, *options: str) -> str:
        """A mounted path keeps its name, since a submission is named after it."""
        target = f"{ROOT}/{folder}/{path.resolve().name}"
        fields = ["type=bind", f"source={path.resolve()}", f"target={target}", *options]
        mounts.append("--mount=" + ",".join(map(_csv_field, fields)))
        return target

    command = GradeCommand(
        mounted(bundle, "bundle", "readonly"),
        [mounted(path, f"class/{_digest(path)}", "readonly") for path in dict.fromkeys(paths)],
        mounted(out, "results"),
        jobs,
        mounted(worksheet, "worksheet", "readonly") if worksheet else None,
        [mounted(path, f"earlier/{_digest(path)}", "readonly") for path in dict.fromkeys(earlier)],
    )
    return subprocess.call([engine, "run", *_OPTIONS, *mounts, image, json.dumps(command)])


def _csv_field(text: str) -> str:
    if "," in text or '"' in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def _digest(path: Path) -> str:
    """The gradebook tells uploads apart by where they came from, so each path keeps one place in the container."""
    return sha256(os.fsencode(path.resolve())).hexdigest()[:12]


def _running_engine() -> str:
    installed = [path for name in _ENGINES if (path := shutil.which(name))]
    if not installed:
        raise UserError(
            f"`--container` needs Docker or Podman, and neither is here. Install {engine_to_install()}."
        )
    for engine in installed:
        answer = subprocess.run([engine, "info"], capture_output=True, text=True, errors="replace")
        if not answer.returncode:
            return engine
    said = answer.stderr.strip().split("\n")[0]
    raise UserError(
        f"{Path(engine).stem} does not answer ({said}). Start it, or `podman machine start`, and run this again."
    )


def _image(engine: str, bundle: Path) -> str:
    recipe = recipe_for(bundle)
    name = name_of(recipe)
    if subprocess.run([engine, "image", "inspect", name], capture_output=True).returncode:
        click.echo(f"Building the image {name}. It is kept for later runs.", err=True)
        with tempfile.TemporaryDirectory(prefix="fenshu-image-") as folder:
            write_tree(Path(folder), recipe)
            if subprocess.call([engine, "build", "--tag", name, folder]):
                raise UserError(
                    "The image could not be built; the lines above say why. It needs to reach Debian, PyPI and "
                    "conda-forge once, and each package needs a build for Linux on this machine's processor."
                )
    return name

"""Stands in for `docker` in a bare Debian root, so that `fenshu grade --container` can be tried without it.

It follows the Dockerfile's COPY, RUN and ENTRYPOINT. A mount is a copy that every user may read and write,
as on Docker Desktop. BARE_ROOT names the root, and IMAGES the folder for what is built.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from caps import Caps
from container import CheckFailed, run
from network import lend_network


def build(image: Path, context: Path) -> None:
    draft = image.with_suffix(".part")
    shutil.rmtree(draft, ignore_errors=True)
    subprocess.run(["cp", "--archive", os.environ["BARE_ROOT"], draft], check=True)
    variables = lend_network(draft)
    for word, _, rest in (line.partition(" ") for line in (context / "Dockerfile").read_text().splitlines()):
        if word == "COPY":
            source, target = rest.split()
            shutil.copytree(context / source, draft / target.lstrip("/"))
        elif word == "RUN":
            done = run(draft, Path("/"), json.loads(rest), variables, Caps())
            print(f"{rest} took {done.seconds:.0f} s.")
        elif word == "ENTRYPOINT":
            (draft / "entrypoint.json").write_text(rest)
        elif word not in ("FROM", "#"):
            raise CheckFailed(f"the Dockerfile's {word} is not imitated.")
    draft.rename(image)


def start(image: Path, options: list[str], arguments: list[str]) -> None:
    listed = (
        next(csv.reader([option.removeprefix("--mount=")]))
        for option in options
        if option.startswith("--mount=")
    )
    mounts = [dict(field.partition("=")[::2] for field in fields) for fields in listed]
    for mount in mounts:
        target = image / mount["target"].lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cp", "--archive", mount["source"], target], check=True)
        subprocess.run(["chmod", "--recursive", "a+rwX", target], check=True)
    try:
        command = [*json.loads((image / "entrypoint.json").read_text()), *arguments]
        print(run(image, Path("/"), command, {}, Caps()).printed)
    finally:
        for mount in (mount for mount in mounts if "readonly" not in mount):
            shutil.copytree(image / mount["target"].lstrip("/"), mount["source"], dirs_exist_ok=True)
        for folder in (image / "autograder").iterdir():
            shutil.rmtree(folder)


def main(*words: str) -> int:
    def image(name: str) -> Path:
        return Path(os.environ["IMAGES"], name.replace(":", "-"))

    match words:
        case ["image", "inspect", name]:
            return int(not image(name).is_dir())
        case ["build", "--tag", name, context]:
            build(image(name), Path(context))
        case ["run", *options, name, order]:
            start(image(name), options, [order])
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except CheckFailed as failure:
        sys.exit(str(failure))

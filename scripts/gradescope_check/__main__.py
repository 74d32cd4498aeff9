"""Started by `gradescope_check.sh`, with a release, a bare Debian root and a Python 3.10."""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from caps import CORES, MEMORY_MB, Caps, gradescope_caps
from container import PATH, CheckFailed, run
from network import lend_network, setup_variables
from uploads import Upload, problems_with, uploads_for

from fenshu.environment.pins import BASE, FILE, read_pins
from fenshu.grading.bundle import Bundle
from fenshu.release.package.archives import write_tree

AIM_SECONDS, AIM_MB = 60, 600
"""The aims hold for the base. The size of other packages is the author's choice."""
METADATA = {"id": 1, "previous_submissions": [{"results": {"output": "a secret"}}]}


@dataclass(frozen=True)
class Image:
    title: str
    root: Path
    home: Path
    """The /autograder folder, as seen from inside the root."""
    owned: Path
    """Holds everything that `setup.sh` adds."""
    variables: dict[str, str]
    setup_variables: dict[str, str]

    def outside(self, path: Path) -> Path:
        return self.root / path.relative_to("/")


def bare_debian(base: Path, folder: Path) -> Image:
    root = folder / "root"
    subprocess.run(["cp", "--archive", base.resolve(), root], check=True)
    title = f"Debian {(root / 'etc/debian_version').read_text().strip()}, bare"
    return Image(title, root, Path("/autograder"), root, {}, lend_network(root))


def this_machine(python: Path, folder: Path) -> Image:
    folder.chmod(0o755)
    (folder / "bin").mkdir()
    (folder / "bin/python3").symlink_to(python.resolve())
    variables = {"FENSHU_ENVIRONMENT": str(folder / "environment")}
    for_setup = setup_variables() | {"PATH": f"{folder / 'bin'}:{PATH}"}
    return Image(
        "This machine, from Python 3.10", Path("/"), folder / "autograder", folder, variables, for_setup
    )


def set_up(image: Image, release: Path) -> Iterator[str]:
    """Prints what `setup.sh` cost, and yields what is wrong."""
    home = image.outside(image.home)
    before = megabytes(image.owned)
    with zipfile.ZipFile(release / "autograder.zip") as archive:
        archive.extractall(home / "source")
    shutil.copyfile(home / "source/run_autograder", home / "run_autograder")
    (home / "run_autograder").chmod(0o755)
    command = ["bash", str(image.home / "source/setup.sh")]
    done = run(image.root, Path("/"), command, image.variables | image.setup_variables, Caps())
    added = megabytes(image.owned) - before
    python = f"{image.variables.get('FENSHU_ENVIRONMENT', '/opt/fenshu')}/bin/python"
    found = run(image.root, Path("/"), [python, "--version"], {}, Caps()).printed.strip()
    pins = read_pins(home / "source" / FILE)
    if not found.startswith(f"Python {pins.python}.") or "WARNING: This is not" in done.printed:
        raise CheckFailed(f"setup.sh did not build the release's environment.\n{done.printed}")
    print(f"\n{image.title}, {found}")
    print(f"  setup.sh: {done.seconds:.0f} s ({done.cpu_seconds:.0f} s of CPU), adds {added} MB")
    if pins == BASE:
        verdict = "within" if done.seconds < AIM_SECONDS and added < AIM_MB else "OVER"
        print(f"  That is {verdict} the aim of {AIM_SECONDS} s and {AIM_MB} MB.")
        # The time depends on the network and the load, but the size does not.
        if added >= AIM_MB:
            yield f"{image.title}: setup.sh adds {added} MB."


def grade(image: Image, upload: Upload, bundle: Bundle) -> Iterator[str]:
    """Prints one row of the table, and yields what is wrong."""
    home = image.outside(image.home)
    for folder in (home / "submission", home / "results"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    write_tree(home / "submission", upload.files)
    (home / "submission" / f"{bundle.id}.ipynb").write_text(upload.notebook, encoding="utf-8")
    (home / "submission_metadata.json").write_text(json.dumps(METADATA))
    # Each run on Gradescope starts from the image, so no mode that an earlier run set may help this one.
    subprocess.run(["chmod", "--recursive", "a+rX", home], check=True)
    with gradescope_caps() as caps:
        done = run(image.root, image.home, [str(image.home / "run_autograder")], image.variables, caps)
        peak, kills = caps.peak_mb(), caps.kills()
    results = json.loads((home / "results/results.json").read_text(encoding="utf-8"))
    score = f"{results.get('score')}/{bundle.points:g}"
    print(
        f"  {upload.title:<31}{score:>11}{done.seconds:>9.1f}{done.cpu_seconds:>8.1f}"
        f"{done.largest_process_mb:>12.0f}{f'{peak:.0f}' if peak else '-':>8}"
    )
    yield from problems_with(results, upload, bundle)
    if kills or max(peak or 0, done.largest_process_mb) >= MEMORY_MB:
        yield f"it reached the cap of {MEMORY_MB} MB."
    if done.processes_left:
        yield f"it left {done.processes_left} processes behind."


def check(image: Image, release: Path, bundle: Bundle) -> Iterator[str]:
    yield from set_up(image, release)
    print(f"  {'upload':<31}{'score':>11}{'seconds':>9}{'CPU s':>8}{'largest MB':>12}{'all MB':>8}")
    for upload in uploads_for(release, bundle, image.home):
        yield from (f"{image.title}, {upload.title}: {problem}" for problem in grade(image, upload, bundle))


def megabytes(folder: Path) -> int:
    return int(subprocess.check_output(["du", "--summarize", "--block-size=1M", folder]).split()[0])


def main(release: Path, base: Path, python310: Path) -> list[str]:
    with gradescope_caps() as caps:
        capped = f"Each run gets {MEMORY_MB} MB and {CORES} of a core."
        print(capped if caps.groups else f"The runs are NOT capped: no control group here ({caps.why_none}).")
    with (
        Bundle.unpacked(release / "autograder.zip") as bundle,
        tempfile.TemporaryDirectory(prefix="gradescope-", dir=base.parent) as beside_base,
        tempfile.TemporaryDirectory(prefix="gradescope-") as elsewhere,
    ):
        return [
            *check(bare_debian(base, Path(beside_base)), release, bundle),
            *check(this_machine(python310, Path(elsewhere)), release, bundle),
        ]


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    try:
        problems = main(*map(Path, sys.argv[1:]))
    except CheckFailed as failure:
        problems = [str(failure)]
    if problems:
        sys.exit("\n".join(["\ngradescope-check FAILED:", *problems]))
    print("\ngradescope-check passed.")

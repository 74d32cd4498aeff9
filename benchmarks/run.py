"""Times fenshu, Otter and nbgrader on one synthetic class, on Linux. docs/performance.md gives the method."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import platform
import re
import tempfile
from pathlib import Path

import click
import speed
from accuracy import accuracy
from bench import Bench, Sizes
from environments import OURS, ROOT
from margin import margin
from public_checks import public_check

from fenshu.course.folder import Course
from fenshu.errors import UserError
from fenshu.grading.bundle import Bundle

FULL = Sizes(against_peers=50, singly=15, small_class=300, in_a_kernel=10)
QUICK = Sizes(against_peers=6, singly=3, small_class=6, in_a_kernel=1)
MEASURES = {
    "accuracy": accuracy,
    "throughput": speed.throughput,
    "single": speed.one_submission,
    "scale": speed.large_class,
    "check": public_check,
    "margin": margin,
    "release": speed.release,
}


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"Python {platform.python_version()}, load average {os.getloadavg()[0]:.1f}"
    )


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="A few notebooks of one assignment, to see that it all runs.")
@click.option(
    "--measure",
    "-m",
    "wanted",
    multiple=True,
    type=click.Choice(list(MEASURES)),
    help="Only this. May be repeated.",
)
@click.option(
    "--course",
    "root",
    default=ROOT,
    type=click.Path(exists=True, path_type=Path),
    help="Another course folder.",
)
@click.option("--assignment", "name", default="pixels", show_default=True, help="The class's assignment.")
def main(quick: bool, wanted: tuple[str, ...], root: Path, name: str) -> None:
    try:
        course = Course.around(root.resolve())
        course.select([name])
    except UserError as error:
        raise click.ClickException(str(error)) from None
    assignments = [name] if quick else course.select(())
    click.echo(machine())
    if quick:
        click.echo("A quick run: start-up outweighs the grading, so no figure is held against its target.")
    OURS.run("fenshu", "release", *assignments, cwd=course.root)
    OURS.run("python", "-m", "compileall", "-q", "autograder", "student", cwd=ROOT)
    missed = []
    with (
        tempfile.TemporaryDirectory(prefix="fenshu-bench-") as folder,
        Bundle.unpacked(course.dist(name) / "autograder.zip") as bundle,
    ):
        bench = Bench(course, bundle, assignments, QUICK if quick else FULL, Path(folder))
        click.echo("\n| Measure | Figure | Target | Met |\n|---|---|---|---|")
        for key in wanted or MEASURES:
            for row in MEASURES[key](bench):
                verdict = "" if quick or row.is_met is None else "yes" if row.is_met else "NO"
                click.echo(f"| {row.measure} | {row.figure} | {row.target} | {verdict} |")
                missed += [row.measure] * (verdict == "NO")
    if missed:
        raise click.ClickException(f"Short of the target: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()

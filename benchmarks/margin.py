"""How far inside its time limit the slowest right answer stays."""

import time
from collections.abc import Iterator

import click
from bench import Bench, Row

from fenshu.course.assignment import Assignment
from fenshu.course.load import opened
from fenshu.grading.bundle import Bundle
from fenshu.release.authors_code import authors_sandbox
from fenshu.release.package.packages import packages_of
from fenshu.release.verify.trials import Trials

MIN_MARGIN = 10


def margin(bench: Bench) -> Iterator[Row]:
    for name in bench.assignments:
        with (
            opened(bench.course, name) as assignment,
            Bundle.unpacked(bench.course.dist(name) / "autograder.zip") as bundle,
        ):
            share, seconds, limit, slowest = max(_alternatives(assignment, bundle))
        figure = f"{seconds:.2f} s of {limit:g} s (`{slowest}`)"
        yield Row(f"Slowest alternative of {name}", figure, "at most a tenth", share * MIN_MARGIN <= 1)


def _alternatives(assignment: Assignment, bundle: Bundle) -> Iterator[tuple[float, float, float, str]]:
    with authors_sandbox(assignment, packages_of(assignment)) as sandbox:
        trials = Trials(assignment, sandbox)
        for checks in bundle.checks:
            for name in assignment.alternatives.of(checks.id):
                started = time.perf_counter()
                result = trials.variant(checks, assignment.alternatives, name)
                seconds = time.perf_counter() - started
                if result.score != result.points:
                    raise click.ClickException(f"The alternative `{name}` lost points.")
                yield seconds / checks.seconds, seconds, checks.seconds, name

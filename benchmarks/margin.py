"""How far inside its time limit the slowest right answer stays."""

from collections.abc import Iterator

import click
import psutil
from bench import Bench, Row

from fenshu.course.assignment import Assignment
from fenshu.course.load import opened
from fenshu.judge.bundle import Bundle
from fenshu.release.packages import packages_of
from fenshu.release.trials import Trials, authors_sandbox

LEAST_MARGIN = 10


def margin(bench: Bench) -> Iterator[Row]:
    for name in bench.assignments:
        with (
            opened(bench.course, name) as assignment,
            Bundle.unpacked(bench.course.dist(name) / "autograder.zip") as bundle,
        ):
            share, seconds, limit, slowest = max(_alternatives(assignment, bundle))
        figure = f"{seconds:.2f} s of {limit:g} s (`{slowest}`)"
        yield Row(f"Slowest alternative of {name}", figure, "at most a tenth", share * LEAST_MARGIN <= 1)


def _alternatives(assignment: Assignment, bundle: Bundle) -> Iterator[tuple[float, float, float, str]]:
    with authors_sandbox(assignment, packages_of(assignment)) as sandbox:
        trials = Trials(assignment, sandbox)
        for exam in bundle.exams:
            for name in assignment.alternatives.of(exam.id):
                before = _workers_seconds()
                result = trials.variant(exam, assignment.alternatives, name)
                seconds = _workers_seconds() - before
                if result.score != result.points:
                    raise click.ClickException(f"The alternative `{name}` lost points.")
                yield seconds / exam.checks.seconds, seconds, exam.checks.seconds, name


def _workers_seconds() -> float:
    """The CPU time of every worker that has ended, which the kernel adds to the process that forked it."""
    times = [child.cpu_times() for child in psutil.Process().children()]
    return sum(each.children_user + each.children_system for each in times)

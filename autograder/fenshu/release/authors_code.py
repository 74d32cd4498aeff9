"""Runs the reference and the known mistakes in the sandbox, so that what is stored holds where grading runs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fenshu.course.assignment import Assignment
from fenshu.errors import UserError
from fenshu.release.archives import write_tree
from fenshu.release.packages import Packages
from fenshu.sandbox.host.sandbox import Equipment, Sandbox
from fenshu_student.cases.case import Case
from fenshu_student.cases.checks import Causes, pack_arguments
from fenshu_student.cases.observation import Observation
from fenshu_student.cases.task import Task
from fenshu_student.program.plan import plain_plan
from fenshu_student.program.program import Program
from fenshu_student.running.in_worker import InWorker
from fenshu_student.running.playback import Playback
from fenshu_student.running.process import Deadline

MOST_NUMBERS = 4_000_000
_MOST_SECONDS = 24 * 3600


@contextmanager
def authors_sandbox(assignment: Assignment, packages: Packages) -> Iterator[Sandbox]:
    """With the wall where there is one, so that a reference which needs more than students get is found out."""
    with TemporaryDirectory() as given, ExitStack() as stack:
        write_tree(Path(given), assignment.files)
        limits = assignment.settings.limits.for_running()
        equipment = Equipment(limits, packages.pins, packages.pins.modules, packages.preload, Path(given))
        if notice := equipment.python(build=True).notice:
            click.echo(f"Warning: {notice}", err=True)
        try:
            sandbox = stack.enter_context(Sandbox(equipment, "landlock"))
        except UserError:
            sandbox = stack.enter_context(Sandbox(equipment, "none"))
        yield sandbox


@contextmanager
def at_the_end(sandbox: Sandbox, program: Program) -> Iterator[InWorker]:
    """A runner for answers as they stand once the whole program has run. One at a time can be open."""
    with sandbox.workers_for(program) as workers:
        workers.furnish(program)
        plan = plain_plan(program)
        yield InWorker(Playback(workers, plan, Deadline.after(_MOST_SECONDS), 1), len(plan.steps))


class AuthorsCode:
    def __init__(self, runner: InWorker, seconds: float) -> None:
        self._runner, self._seconds = runner, seconds

    @property
    def causes(self) -> Causes:
        return self._runner.causes

    def observe(self, task: Task, cases: Sequence[Case]) -> list[Observation]:
        """They end early after one that was stopped."""
        task = task._replace(most_numbers=MOST_NUMBERS, forbidden=())
        sizes = [MOST_NUMBERS] * len(cases)
        return self._runner.run_task(
            task, pack_arguments(cases), sizes, self._seconds, self._seconds
        ).observations

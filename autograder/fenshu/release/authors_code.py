"""Runs the reference and the known mistakes in the sandbox, so that what is stored holds where grading runs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import AuthorError, SourceLine
from fenshu.errors import UserError
from fenshu.release.package.archives import write_tree
from fenshu.release.package.modules import files_beside_notebook
from fenshu.release.package.packages import Packages
from fenshu.sandbox.host.capacity import default_jobs
from fenshu.sandbox.host.sandbox import Equipment, Sandbox
from fenshu_student.cases.attempts import DRAWING_FACTOR
from fenshu_student.cases.case import Case
from fenshu_student.cases.checks import Causes
from fenshu_student.cases.observation import Observation, Raised, Stopped
from fenshu_student.cases.task import Task
from fenshu_student.questions.variable import MAX_NUMBERS
from fenshu_student.replay.playback import Playback
from fenshu_student.replay.process import Deadline
from fenshu_student.replay.worker_runner import WorkerRunner
from fenshu_student.source.plan import plain_plan
from fenshu_student.source.program import Program

ONLY_WHAT_STUDENTS_MAY = (
    "It may use only what students may: list packages under `packages` and data under `files`."
)
_MAX_SECONDS = 24 * 3600
_MAX_STARTED_AHEAD = 4


@contextmanager
def authors_sandbox(assignment: Assignment, packages: Packages) -> Iterator[Sandbox]:
    """Confines the reference where the system can, which shows whether it needs more than students get."""
    with TemporaryDirectory() as given, ExitStack() as stack:
        write_tree(Path(given), files_beside_notebook(assignment, solved=True))
        limits = assignment.settings.limits.for_running()
        equipment = Equipment(limits, packages.pins, packages.pins.modules, packages.preload, Path(given))
        if notice := equipment.python(build=True).notice:
            click.echo(f"Warning: {notice}", err=True)
        try:
            sandbox = stack.enter_context(Sandbox(equipment, "landlock"))
        except UserError:
            ahead = min(_MAX_STARTED_AHEAD, default_jobs(equipment))
            sandbox = stack.enter_context(Sandbox(equipment, "none", ahead=ahead))
        yield sandbox


@contextmanager
def at_the_end(sandbox: Sandbox, program: Program) -> Iterator[WorkerRunner]:
    """Gives a runner for answers as they stand once the whole program has run. One at a time can be open."""
    with sandbox.workers_for(program) as workers:
        workers.furnish(program)
        plan = plain_plan(program)
        yield WorkerRunner(Playback(workers, plan, Deadline.after(_MAX_SECONDS), 1), len(plan.steps))


class AuthorsCode:
    def __init__(self, runner: WorkerRunner, seconds: float) -> None:
        self._runner, self._seconds = runner, seconds

    @property
    def causes(self) -> Causes:
        return self._runner.causes

    def observe(self, task: Task, cases: Sequence[Case]) -> list[Observation]:
        """Gives an observation for each case, as far as the first that was stopped."""
        task = task._replace(max_numbers=MAX_NUMBERS, forbidden=())
        factor = DRAWING_FACTOR if task.subject == "figure" else 1
        return self._runner.run_task(task, cases, factor * self._seconds).observations


def what_stopped(stop: Stopped) -> str:
    return "ran out of time" if stop.is_timeout else f"was stopped ({stop.reason.replace('_', ' ')})"


def explain_failure(
    seen: Raised | Stopped, name: str, causes: Causes, place: SourceLine, remedy: str
) -> AuthorError:
    cause = causes.get(getattr(seen, "missing", "") or name)
    error = cause.trouble if cause else seen
    if isinstance(error, Stopped):
        return AuthorError(place, f"the reference {what_stopped(error)}. {remedy}, or raise the limits.")
    lines = [frame.line for frame in error.frames if frame.place == place.path.name]
    is_denied = error.kind in ("ModuleNotFoundError", "FileNotFoundError", "PermissionError")
    return AuthorError(
        place._replace(line=lines[-1]) if lines else place,
        f"the reference raised {error.kind}: {error.message.rstrip('.: ')}. "
        + (ONLY_WHAT_STUDENTS_MAY if is_denied else f"{remedy}."),
    )

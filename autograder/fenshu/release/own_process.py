"""Runs a command on the release's Python, so that the author's code can import the release's packages."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import fenshu
import fenshu_student
from fenshu.course.folder import Course
from fenshu.course.settings import Settings, read_settings
from fenshu.environment.authoring import authoring_packages
from fenshu.environment.interpreter import python_for
from fenshu.environment.lock import read_lock
from fenshu.environment.resolve import Offline, Unresolvable, is_base, lock_for, parsed
from fenshu.errors import UserError
from fenshu_student.replay.interpreter import command, own_variables

SHARED_PACKAGES = ("numpy", "matplotlib", "pillow", "tqdm")
"""These are in the base, and are installed with fenshu too."""


def needs_own_process(settings: Settings) -> bool:
    """An assignment that asks for nothing that fenshu lacks is spared the start of a second Python."""
    try:
        names = {parsed(line).name for line in settings.packages}
        return not (is_base(settings.python, settings.wanted) and names.issubset(SHARED_PACKAGES))
    except Unresolvable:
        return True


def in_its_environment(action: Callable[..., None], course: Course, name: str, *arguments: str) -> None:
    """Calls `action(course, name, *arguments)`. Where the environment cannot be had, it does so in this process."""
    found = _other_python(course.sources(name)[0])
    if not found:
        return action(course, name, *arguments)
    python, packages = found
    with TemporaryDirectory() as scratch:
        refusal = Path(scratch, "refusal.txt")
        order = (str(packages), str(refusal), action.__module__, action.__name__, str(course.root), name)
        words = command(
            python, [fenshu, fenshu_student], "fenshu.release.own_process_entry", *order, *arguments
        )
        code = subprocess.run(words, env=own_variables(python)).returncode
        if refusal.exists():
            raise UserError(refusal.read_text(encoding="utf-8"))
    if code:
        raise UserError(f"{name}: the Python that ran its code ended with code {code}.")


def _other_python(folder: Path) -> tuple[str, Path] | None:
    settings, lock = read_settings(folder / "assignment.toml"), read_lock(folder)
    if not lock or not needs_own_process(settings):
        return None
    try:
        pins = lock_for(settings.python, settings.wanted, lock).pins
    except Offline:
        return None
    python = python_for(pins)
    if python.why:
        click.echo(f"Warning: the release's environment could not be had: {python.why}.", err=True)
    if python.executable == sys.executable:
        return None
    try:
        return python.executable, authoring_packages(pins, python.executable)
    except OSError as error:
        click.echo(f"Warning: {error}. Your code can import only what is installed beside fenshu.", err=True)
        return None

"""Keeps an assignment's lock file in step with its settings."""

import click

from fenshu.course.folder import Course
from fenshu.course.settings import read_settings
from fenshu.environment.lock import FILE, read_lock
from fenshu.environment.resolve import Offline, lock_for
from fenshu.release.package.packages import blaming_the_key


def keep_versions(course: Course, name: str, upgrade: bool = False) -> None:
    folder = course.sources(name)[0]
    settings = read_settings(folder / "assignment.toml")
    earlier = read_lock(folder)
    with blaming_the_key(folder, settings):
        try:
            lock = lock_for(settings.python, settings.wanted, earlier, upgrade)
        except Offline:
            if upgrade:
                raise
            return  # The release goes on with what is installed, which is not worth keeping.
    if lock != earlier:
        lock.write(folder)
        click.echo(
            f"{name}: its versions are now in assignments/{name}/{FILE}. Keep that file with the course.",
            err=True,
        )

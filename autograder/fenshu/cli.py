"""The `fenshu` command. Each command imports what it needs, so that `grade` and `--help` start at once."""

import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from fenshu.canvas.command import TOKEN_VARIABLE, canvas
from fenshu.errors import UserError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="fenshu")
def main() -> None:
    """Autograded NumPy exercises: write them once, release them, and grade a class.

    Start with `fenshu init my-course`. The other commands work anywhere inside that folder.
    """
    # Windows gives a pipe or a file an encoding that lacks most letters, so a name could not be printed.
    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Before NumPy loads: small arrays gain nothing from threads, and sums must not depend on their number.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[variable] = "1"
    # Beside JupyterLab, nbformat and jupytext would spend a second on loading these, which we never use.
    for module in (
        "rfc3987_syntax",
        "isoduration",
        "jupytext.sync_contentsmanager",
        "jupytext.async_contentsmanager",
    ):
        sys.modules.setdefault(module, None)  # type: ignore[arg-type]
    # No process that another command starts may inherit the token.
    if click.get_current_context().invoked_subcommand != "canvas":
        os.environ.pop(TOKEN_VARIABLE, None)


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--empty", is_flag=True, help="Leave out the starter assignments.")
def init(folder: Path, empty: bool) -> None:
    """Make a course folder with the three starter assignments.

    It will hold solutions, so keep it, and any repository made from it, private.
    """
    from fenshu.course.scaffold import init_course

    course = init_course(folder, empty)
    if empty:
        click.echo(f"Made {folder}. It will hold solutions: keep it private.")
        click.echo("In that folder, run `fenshu new ID`, or `fenshu import NOTEBOOK --id ID`.")
        return
    names = course.select(())
    click.echo(f"Made {folder}, with {', '.join(names)}. It holds solutions: keep it private.")
    click.echo("In that folder, run `fenshu release`, or `fenshu new ID` to write an assignment.")


@main.command()
@click.argument("name", metavar="ID")
def new(name: str) -> None:
    """Add a small working assignment to edit.

    It writes assignments/ID/ (what is asked) and solutions/ID/ (what stays secret).
    """
    from fenshu.course.folder import Course
    from fenshu.course.scaffold import new_assignment

    course = Course.around(Path.cwd())
    for path in new_assignment(course, name):
        click.echo(f"  {path.relative_to(course.root).as_posix()}")
    click.echo(f"Edit these, then run `fenshu verify {name}` and `fenshu release {name}`.")


@main.command("import")
@click.argument(
    "paths", metavar="NOTEBOOK...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option("--id", "name", metavar="ID", required=True, help="The new assignment's id.")
def import_(paths: Sequence[Path], name: str) -> None:
    """Add an assignment from an Otter master, or from nbgrader's source notebooks.

    It runs the master against its own tests, lists whatever does not carry over, and writes nothing if a
    solution could reach a handout.
    """
    from fenshu.course.folder import Course
    from fenshu.importers.command import import_masters

    import_masters(Course.around(Path.cwd()), paths, name)


@main.command()
@click.argument("names", metavar="[ID]...", nargs=-1)
@click.option("-q", "--question", "only", metavar="NAME", multiple=True, help="Prove only this question.")
def verify(names: Sequence[str], only: Sequence[str]) -> None:
    """Prove the tests of these assignments, or of all.

    The reference and each alternative must get full marks, the skeleton nothing. Each known mistake must
    lose points and be named, and each automatic mutant of the reference must lose points. Exits with 1,
    and says what to do, on any shortfall.
    """
    from fenshu.release import commands

    _for_each(names, lambda course, name: commands.verify(course, name, only))


@main.command()
@click.argument("names", metavar="[ID]...", nargs=-1)
@click.option("--upgrade", is_flag=True, help="Choose the packages' versions anew, and rewrite fenshu.lock.")
@click.option("--site", is_flag=True, help="Also write the handout as a site that runs in a browser.")
def release(names: Sequence[str], upgrade: bool, site: bool) -> None:
    """Verify these assignments, or all, and write them to dist/ID/.

    \b
    ID-LANGUAGE.zip     the handout for students, also unpacked in student/LANGUAGE/
    autograder.zip      the bundle for Gradescope, `fenshu grade` and `otter run` (secret)
    solution/ID.ipynb   the solution notebook (secret)
    site/               with --site, the handout as a static JupyterLite site

    A failure leaves the previous release as it was.
    """
    from fenshu.release import commands
    from fenshu.release.site.command import release_with_site

    action = release_with_site if site else commands.release
    _for_each(names, lambda course, name: action(course, name, upgrade))


@main.command()
@click.argument("bundle")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The gradebook to start or add to.",
)
@click.option(
    "--worksheet",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Moodle's grading worksheet, to fill in as DIR/moodle.csv.",
)
@click.option(
    "--earlier",
    metavar="DIR",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="An earlier term's gradebook, to compare with in similar.csv. May be repeated, and is remembered.",
)
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    help="Submissions at a time. Default: one for each core, as far as memory allows.",
)
@click.option(
    "--no-wall",
    is_flag=True,
    help="Let submissions run with access to your files and network. Only for code that you trust.",
)
@click.option(
    "--container", is_flag=True, help="Grade inside Docker or Podman: for macOS, Windows and older Linux."
)
def grade(
    bundle: str,
    paths: Sequence[Path],
    out: Path,
    worksheet: Path | None,
    earlier: Sequence[Path],
    jobs: int | None,
    no_wall: bool,
    container: bool,
) -> None:
    """Grade submissions into a gradebook, feedback pages and a class report.

    BUNDLE is an autograder.zip, or the id of an assignment in this course. A PATH that is a folder, or a
    download from Canvas, Moodle, Gradescope, Blackboard or Brightspace, holds one submission per entry;
    any other file is one submission. They are added to DIR, which keeps every upload: with no PATH, it
    regrades what changed and applies DIR/marks.csv. Exits with 0 when every submission has a result.
    """
    from fenshu.batch.earlier import remember_earlier, remembered_earlier
    from fenshu.batch.run import grade_class

    terms = earlier or remembered_earlier(out)
    if container:
        from fenshu.container.outside import grade_in_container

        if no_wall:
            raise click.UsageError("--container always has a sandbox. Leave out --no-wall.")
        code = grade_in_container(_bundle_path(bundle), paths, out, jobs, worksheet, terms)
    else:
        isolation = "none" if no_wall else "landlock"
        code = grade_class(_bundle_path(bundle), paths, out, jobs, isolation, worksheet, terms)
    remember_earlier(out, earlier)
    raise SystemExit(code)


_gradebook = click.argument(
    "out", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)


@main.command()
@_gradebook
@click.option(
    "--port",
    metavar="N",
    default=0,
    type=click.IntRange(0, 65535),
    help="The port to serve on; by default any free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def review(out: Path, port: int, no_browser: bool) -> None:
    """Open a local page to read submissions and mark them.

    DIR is the --out of `fenshu grade`. Each mark is saved at once to DIR/marks.csv. Ctrl-C stops the page
    and updates the other files.
    """
    from fenshu.review.server import serve

    serve(out, port, not no_browser)


@main.command()
@_gradebook
@click.argument("key", metavar="SUBMISSION")
@click.argument("upload", metavar="[N]", type=int, required=False)
def choose(out: Path, key: str, upload: int | None) -> None:
    """Make a student's upload N count. They are numbered from 1, as they were given.

    Without N, their newest usable upload counts again.
    """
    from fenshu.batch import amend

    amend.choose(out, key, upload)


@main.command()
@_gradebook
@click.argument("keys", metavar="SUBMISSION...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Put them back.")
def remove(out: Path, keys: Sequence[str], undo: bool) -> None:
    """Take students out of a gradebook.

    Their uploads and history are kept. They stay out until they hand in something new.
    """
    from fenshu.batch import amend

    amend.remove(out, keys, undo)


_existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)


@main.command()
@click.argument(
    "folders",
    metavar="DIR...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option(
    "--out",
    metavar="FILE",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The CSV to write.",
)
@click.option("--roster", metavar="FILE", type=_existing_file, help="The class list, as a CSV.")
@click.option(
    "--people",
    metavar="FILE",
    type=_existing_file,
    help="A CSV that names the student of each doubtful submission.",
)
@click.option(
    "--weight",
    "weights",
    metavar="ID=W",
    multiple=True,
    help="Scale this assignment to W points, in place of its own maximum.",
)
@click.option(
    "--drop", metavar="N", default=0, type=click.IntRange(min=0), help="Leave out each student's N worst."
)
@click.option(
    "--free-days",
    metavar="N",
    default=0,
    type=click.IntRange(min=0),
    help="The first N late days cost nothing.",
)
@click.option(
    "--excuse",
    "excuses",
    metavar="ID=STUDENT",
    multiple=True,
    help="Leave this assignment out of their total.",
)
def totals(
    folders: Sequence[Path],
    out: Path,
    roster: Path | None,
    people: Path | None,
    weights: Sequence[str],
    drop: int,
    free_days: int,
    excuses: Sequence[str],
) -> None:
    """Join gradebooks into one CSV: a row for each student, a column for each assignment.

    Each DIR is an --out of `fenshu grade`, and is only read. Where it is in doubt that two rows are one
    student, it writes nothing, and says how to settle that.
    """
    from fenshu.totals.command import write_totals

    write_totals(folders, out, roster, people, weights, drop, free_days, excuses)


main.add_command(canvas)


def _bundle_path(bundle: str) -> Path:
    if Path(bundle).is_file():
        return Path(bundle)
    if bundle.endswith(".zip") or Path(bundle).name != bundle:
        raise UserError(f"There is no file {bundle}. Give an autograder.zip, or an assignment's id.")
    from fenshu.course.folder import Course
    from fenshu.release.package.publish import is_current
    from fenshu.release.sources import source_digest

    course = Course.around(Path.cwd())
    (name,) = course.select([bundle])
    # An id means the assignment as it stands, never a stale release of it.
    if not is_current(course.dist(name), source_digest(course, name)):
        from fenshu.release import commands

        commands.release(course, name)
    return course.dist(name) / "autograder.zip"


def _for_each(names: Sequence[str], action: Callable[[Any, str], None]) -> None:
    """One assignment's failure does not hold up the others."""
    from fenshu.course.folder import Course

    course = Course.around(Path.cwd())
    failed = False
    for name in course.select(names):
        try:
            action(course, name)
        except UserError as error:
            click.ClickException(str(error)).show()
            failed = True
    raise SystemExit(int(failed))

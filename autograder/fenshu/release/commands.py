"""`verify` and `release`, as the terminal sees them."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
from rich import box
from rich.console import Console
from rich.table import Table

from fenshu.course.assignment import Assignment
from fenshu.course.author_errors import ErrorList
from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.errors import UserError
from fenshu.release.build import Build, build
from fenshu.release.outside_files import recording
from fenshu.release.own_process import in_its_environment
from fenshu.release.package.packages import packages_of
from fenshu.release.package.publish import is_current, outside_files, publish, still_proved
from fenshu.release.sources import question_digests, source_digest
from fenshu.release.verify.proof import OutOf, Proof
from fenshu.release.versions import keep_versions


def verify(course: Course, name: str, only: Sequence[str]) -> None:
    keep_versions(course, name)
    in_its_environment(verify_here, course, name, *only)


def release(course: Course, name: str, upgrade: bool = False) -> None:
    keep_versions(course, name, upgrade)
    if is_current(course.dist(name), source_digest(course, name)):
        click.echo(f"{name}: dist/{name} is up to date.")
    else:
        in_its_environment(release_here, course, name)


def verify_here(course: Course, name: str, *only: str) -> None:
    errors = ErrorList()
    with _proving(course, name, errors) as assignment:
        built = build(assignment, only, explore=True, errors=errors)
    # The console is wide enough that no heading is cut short, and the table takes only what it needs.
    if built.proofs:
        Console(width=200).print(_table(name, built.proofs))
    for note in (*(note for proof in built.proofs for note in proof.notes), *built.notes):
        click.echo(f"{note}\n")
    _refuse_problems(name, built, "is not proved")
    click.echo(f"{name}: {', '.join(only)} proved; the rest was not checked." if only else f"{name}: proved.")


def release_here(course: Course, name: str) -> None:
    folder, source = course.dist(name), source_digest(course, name)
    shown = folder.relative_to(course.root).as_posix()
    with recording(course, name) as read, _proving(course, name) as assignment:
        questions = question_digests(assignment, packages_of(assignment).pins)
        if source_digest(course, name) != source:  # A file was saved while it was being loaded.
            questions = {}
        unchanged = still_proved(folder, questions)
        built = build(assignment, unchanged=unchanged)
    _refuse_problems(name, built, "was not released")
    # A function that keeps its cases still rests on what its generators read last time.
    outside = {**outside_files(folder), **read} if unchanged else read
    if kept := publish(folder, built.files, source, questions, outside):
        click.echo(
            f"{name}: files in {shown} had been changed or added, so that folder is kept as {kept.name}."
        )
    if unchanged:
        click.echo(
            f"{name}: {len(unchanged)} of {len(questions)} functions are unchanged, and keep their cases."
        )
    handouts = " and ".join(file for file in built.files if file.startswith(f"{name}-"))
    click.echo(f"{name}: released into {shown}. Students get {handouts}; Gradescope gets autograder.zip.")


@contextmanager
def _proving(course: Course, name: str, errors: ErrorList | None = None) -> Iterator[Assignment]:
    with Console(stderr=True).status(f"Proving {name}"), opened(course, name, errors) as assignment:
        gc.freeze()  # What is loaded stays, and looking through it for garbage is slow.
        try:
            yield assignment
        finally:
            gc.unfreeze()


def _refuse_problems(name: str, built: Build, verdict: str) -> None:
    if built.problems:
        count = "1 problem" if len(built.problems) == 1 else f"{len(built.problems)} problems"
        raise UserError("\n\n".join([f"{name} {verdict}: {count}.", *built.problems]))


def _table(name: str, proofs: Sequence[Proof]) -> Table:
    table = Table(
        title=name, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True
    )
    table.add_column("\nquestion", no_wrap=True)
    headings = [
        "\npoints",
        "public\ncases",
        "hidden\ncases",
        "\nfacts",
        "alternatives\npassed",
        "mistakes\nnamed",
    ]
    for heading in [*headings, "mutants\ncaught", "equivalent\nmutants", ""]:
        table.add_column(heading, justify="right")
    for proof in proofs:
        counts: tuple[int | OutOf, ...] = (
            proof.public,
            proof.hidden,
            proof.facts,
            proof.alternatives,
            proof.mistakes,
            proof.mutants,
            proof.equivalent,
        )
        verdict = "[red]FAILS" if proof.problems else "[green]ok"
        table.add_row(proof.id, f"{proof.points:g}", *map(_cell, counts), verdict)
    return table


def _cell(count: int | OutOf) -> str:
    if isinstance(count, OutOf):
        return f"{count.good}/{count.of}" if count.of else "-"
    return str(count or "-")

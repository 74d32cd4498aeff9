"""`fenshu grade`, from the paths to the printed grades."""

import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec

from fenshu.batch.cache import Cache, grader_digest
from fenshu.batch.messages import Setup
from fenshu.batch.out_folder import OutFolder, refuse_overlap, why_no_submission
from fenshu.batch.places import Places
from fenshu.batch.pool import Pool, usable_cores
from fenshu.errors import UserError
from fenshu.intake.downloads.find import find_submissions
from fenshu.intake.downloads.submission import Ignored, Submission
from fenshu.marking.bundle import Bundle
from fenshu.marking.result import Result
from fenshu.report import spreadsheets, terminal
from fenshu.report.changes import changes_between, standing_of
from fenshu.report.class_page import report_html
from fenshu.report.feedback_page import feedback_html
from fenshu.report.gradescope import results_json
from fenshu.report.marks import Outline
from fenshu.report.summary import Summary
from fenshu.sandbox.host.sandbox import open_temporary_folder

INTERRUPTED = 130


def grade_class(bundle_zip: Path, paths: Sequence[Path], out: Path, jobs: int | None, wall: str) -> int:
    """Returns the exit code: 0 if every submission has a result, 1 after a fault of ours."""
    on_sigterm = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _grade_class(bundle_zip, paths, Places(out), jobs or usable_cores(), wall)
    except KeyboardInterrupt:
        terminal.print_notice("Stopped before the class files were updated. The same command carries on.")
        return INTERRUPTED
    except OSError as error:
        raise UserError(f"{error}. Once that is put right, the same command carries on.") from error
    finally:
        signal.signal(signal.SIGTERM, on_sigterm)


def _grade_class(bundle_zip: Path, paths: Sequence[Path], places: Places, jobs: int, wall: str) -> int:
    submissions, ignored = _find(paths, places.out, bundle_zip)
    with _scratch_folder() as scratch, Bundle.unpacked(bundle_zip) as bundle:
        python = bundle.equipment.python(build=True)
        if python.notice:
            terminal.print_notice(python.notice)
        cache = Cache(places, grader_digest(bundle_zip, wall, python))
        summary, reused = Summary(_outline(bundle)), 0
        with Pool(
            Setup(bundle.folder, wall, python.executable, cache, scratch), min(jobs, len(submissions))
        ) as pool:
            pool.start()
            with OutFolder.claimed(places, bundle.id, [one.key for one in submissions]) as folder:
                with terminal.progress_bar(len(submissions)) as advance:
                    for submission, result, was_cached in pool.grade(submissions):
                        _write_pages(submission, result, bundle, places)
                        summary.add(submission, result)
                        reused += was_cached
                        advance()
                _report(summary, ignored, reused, folder, places.out)
                cache.drop_other_graders()
    return 1 if summary.count("grader_fault") else 0


def _find(paths: Sequence[Path], out: Path, bundle_zip: Path) -> tuple[list[Submission], list[Ignored]]:
    refuse_overlap(paths, out)
    excuse = partial(why_no_submission, out=out.resolve(), bundle_zip=bundle_zip.resolve())
    submissions, ignored = find_submissions(paths, excuse)
    if not submissions:
        lines = [f"  Ignored {place}: {reason}" for place, reason in ignored[: terminal.MOST_LINES]]
        raise UserError("\n".join([f"There is no submission in {', '.join(map(str, paths))}.", *lines]))
    return submissions, ignored


def _outline(bundle: Bundle) -> Outline:
    language = bundle.languages[0]
    return Outline(
        bundle.title(language), language, bundle.points, {q.id: q.points for q in bundle.questions}
    )


def _write_pages(submission: Submission, result: Result, bundle: Bundle, places: Places) -> None:
    folder = places.submissions / submission.key
    places.write(folder / "results.json", msgspec.json.format(msgspec.json.encode(results_json(result))))
    places.write(folder / "feedback.html", feedback_html(submission, result, bundle.title(result.language)))


def _report(summary: Summary, ignored: list[Ignored], reused: int, folder: OutFolder, out: Path) -> None:
    standings = {row.key: standing_of(row) for row in summary.rows}
    before = folder.last_standings
    changes = None if before is None else changes_between(before, standings)
    edited = folder.publish(
        {
            "grades.csv": spreadsheets.grades_csv(summary),
            "findings.csv": spreadsheets.findings_csv(summary),
            "canvas.csv": spreadsheets.canvas_csv(summary),
            "changes.csv": None if changes is None else spreadsheets.changes_csv(changes),
            "ignored.csv": spreadsheets.ignored_csv(ignored) if ignored else None,
            "report.html": report_html(summary, ignored, changes or ()),
        }
    )
    terminal.print_results(summary, ignored, changes, reused, out)
    for path in edited:
        terminal.print_notice(f"A file that was edited since the last run is kept as {path}.")
    folder.finish(standings)


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """Takes in every temporary file, so that a job that is killed leaves none behind."""
    usual = tempfile.tempdir
    with tempfile.TemporaryDirectory(
        prefix="fenshu-", dir=open_temporary_folder(), ignore_cleanup_errors=True
    ) as folder:
        Path(folder).chmod(0o711)  # Under root, the workers run as other users.
        tempfile.tempdir = folder
        try:
            yield Path(folder)
        finally:
            tempfile.tempdir = usual

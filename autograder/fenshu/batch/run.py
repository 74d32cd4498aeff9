"""`fenshu grade`, from the paths to the printed grades."""

import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec

from fenshu.batch.cache import Cache, grader_digest
from fenshu.batch.messages import JobSetup
from fenshu.batch.out_folder import OutFolder
from fenshu.batch.overlap import refuse_overlap, why_no_submission
from fenshu.batch.pool import Pool
from fenshu.batch.publish import publish
from fenshu.errors import UserError
from fenshu.gradebook.admission import admit, known_to_canvas
from fenshu.gradebook.records import Ledger, Outline, StudentRecord
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import Staff, now, staff_lock
from fenshu.gradebook.store import VERSION, keep_result, load_ledger, save_ledger
from fenshu.gradebook.uploads import keep_upload
from fenshu.grading.bundle import Bundle
from fenshu.intake.downloads.find import find_submissions
from fenshu.intake.downloads.reading import files_of
from fenshu.intake.downloads.several_people import one_file_of_each_person, possible_uploads
from fenshu.intake.downloads.submission import Ignored, Submission
from fenshu.intake.files import File
from fenshu.intake.refusal import Rejected
from fenshu.lms.canvas_link import link_to_canvas
from fenshu.lms.moodle import Worksheet
from fenshu.report import terminal
from fenshu.sandbox.host.capacity import default_jobs
from fenshu.sandbox.host.sandbox import open_temporary_folder
from fenshu.similarity.comparison import compare_class
from fenshu.similarity.entrants import Entrant, earlier_terms
from fenshu.similarity.profile import Profiler
from fenshu_student.values.strings import printable

INTERRUPTED = 130


def grade_class(
    bundle_zip: Path,
    paths: Sequence[Path],
    out: Path,
    jobs: int | None,
    isolation: str,
    worksheet: Path | None = None,
    earlier: Sequence[Path] = (),
) -> int:
    """Returns the exit code: 0 if every submission has a result, 1 after a fault of ours."""
    on_sigterm = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _grade_class(bundle_zip, paths, ResultPaths(out), jobs, isolation, worksheet, earlier)
    except KeyboardInterrupt:
        terminal.print_notice("Stopped before the class files were updated. The same command carries on.")
        return INTERRUPTED
    except OSError as error:
        raise UserError(f"{error}. Once that is put right, the same command carries on.") from error
    finally:
        signal.signal(signal.SIGTERM, on_sigterm)


def _grade_class(
    bundle_zip: Path,
    paths: Sequence[Path],
    out_paths: ResultPaths,
    jobs: int | None,
    isolation: str,
    worksheet_file: Path | None,
    earlier: Sequence[Path],
) -> int:
    terms = earlier_terms(earlier, out_paths.out)
    stored = load_ledger(out_paths)
    known = stored.records if stored else []
    submissions, ignored = _find(paths, out_paths, bundle_zip, known)
    worksheet = Worksheet(worksheet_file) if worksheet_file else None
    with _scratch_folder() as scratch, Bundle.unpacked(bundle_zip) as bundle:
        _refuse_several_people(submissions, paths, bundle)
        python = bundle.equipment.python(build=True)
        if python.notice:
            terminal.print_notice(python.notice)
        cache = Cache(out_paths, grader_digest(bundle_zip, isolation, python))
        size = max(1, min(jobs or default_jobs(bundle.equipment), len(submissions) + len(known)))
        with Pool(JobSetup(bundle.folder, isolation, python.executable, cache, scratch), size) as pool:
            pool.start()
            with OutFolder.claimed(out_paths, bundle.id) as folder:
                link_to_canvas(out_paths, paths)
                ledger = _add_uploads(out_paths, bundle, submissions, ignored, worksheet)
                if worksheet_file:
                    out_paths.write(out_paths.worksheet, worksheet_file.read_bytes())
                reused = _grade_uploads(ledger, pool, cache)
                notices = compare_class(_entrants(out_paths, ledger), terms, Profiler(bundle), cache.profiles)
                summary = publish(folder, ledger, reused)
                for notice in [*notices, *_counted_as_one(submissions, paths, bundle)]:
                    terminal.print_notice(printable(notice))
                cache.drop_other_graders()
    return 1 if summary.count("grader_fault") else 0


def _find(
    paths: Sequence[Path], out_paths: ResultPaths, bundle_zip: Path, known: Sequence[StudentRecord]
) -> tuple[list[Submission], list[Ignored]]:
    if not paths and not out_paths.state.exists():
        raise UserError(f"{out_paths.out} holds no grades yet. Give the uploads as a PATH.")
    refuse_overlap(paths, out_paths.out)
    excuse = partial(why_no_submission, out=out_paths.out.resolve(), bundle_zip=bundle_zip.resolve())
    submissions, ignored = find_submissions(paths, excuse, known_to_canvas(known))
    if paths and not submissions:
        lines = [f"  Ignored {place}: {reason}" for place, reason in ignored[: terminal.MAX_LINES]]
        raise UserError("\n".join([f"There is no submission in {', '.join(map(str, paths))}.", *lines]))
    return submissions, ignored


def _refuse_several_people(submissions: Sequence[Submission], paths: Sequence[Path], bundle: Bundle) -> None:
    """Refuses an archive of several people's work that was given as a path of its own.

    Among other entries such an archive is only rejected, so that no student can hold up the class.
    """
    given = set(paths)
    for submission in submissions:
        refusal = (
            _read(submission, bundle, max_people=1)
            if submission.place in given and not submission.system
            else None
        )
        if isinstance(refusal, Rejected) and refusal.reason == "several_people":
            raise UserError(
                f"{submission.place} seems to hold several people's work: {refusal.fields['names']}. Unpack it, and give "
                "the folder that has an entry for each student. If it is one student's, put it in a folder, and give that."
            )


def _counted_as_one(submissions: Sequence[Submission], paths: Sequence[Path], bundle: Bundle) -> list[str]:
    """Gives a notice if all that was given is one archive, which may hold a class as well as one student."""
    if len(submissions) != 1 or submissions[0].system or submissions[0].place not in paths:
        return []
    files = _read(submissions[0], bundle, max_people=1)
    names = [] if isinstance(files, Rejected) else possible_uploads(files)
    if len(names) < 2:
        return []
    return [
        f"{submissions[0].place} was graded as one student's upload. If {', '.join(names[:3])} are different "
        "students' work, take it out with `fenshu remove`, unpack it, and give the folder."
    ]


def _read(submission: Submission, bundle: Bundle, max_people: int) -> list[File] | Rejected:
    try:
        files = list(files_of(submission))
    except Rejected as refusal:
        return refusal
    names = [] if submission.system else one_file_of_each_person(files, bundle.asked)
    return Rejected("several_people", names=", ".join(names)) if len(names) > max_people else files


def _add_uploads(
    out_paths: ResultPaths,
    bundle: Bundle,
    submissions: Sequence[Submission],
    ignored: Sequence[Ignored],
    worksheet: Worksheet | None,
) -> Ledger:
    """Returns the ledger under the bundle's outline. The stored one keeps its own until all is regraded."""
    titles = {language: bundle.title(language) for language in bundle.languages}
    questions = {question.id: question for question in bundle.questions}
    outline = Outline(titles, questions, bundle.late, bundle.scale.points_possible)
    given = {
        submission: keep_upload(out_paths, _read(submission, bundle, max_people=2))
        for submission in submissions
    }
    with staff_lock(out_paths):
        ledger = load_ledger(out_paths) or Ledger(VERSION, outline)
        ignored = [*ignored, *admit(ledger.records, given, now())]
        ledger.ignored = [(printable(str(place)), printable(reason)) for place, reason in ignored]
        if worksheet:
            worksheet.date_uploads(ledger.records)
        save_ledger(out_paths, ledger)
        ledger = msgspec.structs.replace(ledger, outline=outline)
        # This stops at a mistake in the staff's files, and ties a new mark to the answer that staff have seen.
        Staff(out_paths, ledger)
    return ledger


def _grade_uploads(ledger: Ledger, pool: Pool, cache: Cache) -> int:
    """Every upload is graded, so that staff can choose any. Returns how many results the cache had."""
    out_paths = cache.out_paths
    uploads = [upload for record in ledger.records for upload in record.uploads if upload.files]
    scores = {upload.files: upload.scores for upload in uploads if cache.confirms(upload)}
    reused = set(scores)
    distinct = list(dict.fromkeys(upload.files for upload in uploads if upload.files not in scores))
    with terminal.progress_bar(len(distinct)) as advance:
        for files, result, is_from_cache in pool.grade(distinct):
            scores[files] = keep_result(out_paths, result)
            if is_from_cache:
                reused.add(files)
            advance()
    with staff_lock(out_paths):
        Staff(out_paths, ledger)  # A mark that was typed meanwhile is for the answer as it was.
    for upload in uploads:
        upload.scores = scores[upload.files]
    return sum(upload.files in reused for upload in uploads)


def _entrants(out_paths: ResultPaths, ledger: Ledger) -> list[Entrant]:
    with staff_lock(out_paths):
        grades = Staff(out_paths, ledger).grades()
    return [Entrant(grade.record, grade.upload, out_paths) for grade in grades]


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """Holds every temporary file, so that a job that is killed leaves none behind."""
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

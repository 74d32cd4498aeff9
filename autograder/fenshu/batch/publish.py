"""Writes everything that `--out` shows, from the ledger and the staff's files. It grades nothing."""

from collections.abc import Mapping, Sequence
from zipfile import ZipFile

import msgspec

from fenshu.batch import notices
from fenshu.batch.cache import own_code_digest
from fenshu.batch.out_folder import OutFolder
from fenshu.errors import UserError
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.history import changes_between, events, snapshot_of
from fenshu.gradebook.records import Ledger, Outline, StudentRecord
from fenshu.gradebook.result_paths import CLASS_FILES, ResultPaths
from fenshu.gradebook.staff import Staff, now, staff_lock
from fenshu.gradebook.store import drop_unused_results, load_result, save_ledger
from fenshu.in_use import InUse
from fenshu.lms.canvas import canvas_csv
from fenshu.lms.canvas_link import is_linked
from fenshu.lms.feedback_zip import FeedbackZip
from fenshu.lms.moodle import Roster, Worksheet
from fenshu.report import spreadsheets, terminal
from fenshu.report.class_page import report_html
from fenshu.report.feedback_page import Feedback
from fenshu.report.summary import Summary
from fenshu.similarity.store import load_comparison


def publish(folder: OutFolder, ledger: Ledger, reused: int = 0) -> Summary:
    out_paths, outline = folder.out_paths, ledger.outline
    with staff_lock(out_paths):
        staff = Staff(out_paths, ledger)
        save_ledger(out_paths, ledger)
        staff.follow_rubrics()
        staff.note_history()
        drop_unused_results(out_paths, ledger)
        history = spreadsheets.history_csv(events(out_paths))
    grades = staff.grades()
    summary = Summary(outline, grades)
    worksheet, roster = _worksheet(out_paths, grades)
    missed = _stage_feedback(folder, summary, roster)
    snapshots = {grade.key: snapshot_of(grade) for grade in grades}
    changes = None if folder.last_snapshots is None else changes_between(folder.last_snapshots, snapshots)
    comparison = load_comparison(out_paths)
    similar = comparison.among(snapshots) if comparison else []
    files = {
        "grades.csv": spreadsheets.grades_csv(grades, outline),
        "findings.csv": spreadsheets.findings_csv(grades, outline),
        "students.csv": spreadsheets.students_csv(grades),
        **_lms_files(grades, outline, worksheet, roster),
        "changes.csv": None if changes is None else spreadsheets.changes_csv(changes),
        "history.csv": history,
        "ignored.csv": spreadsheets.ignored_csv(ledger.ignored) if ledger.ignored else None,
        "similar.csv": spreadsheets.similar_csv(similar) if comparison else None,
        "report.html": report_html(summary, ledger.ignored, changes or (), now().date(), similar),
    }
    for name, data in files.items():
        if data is not None:
            folder.stage(name, data)
    edited, in_use = folder.publish()
    paths = [out_paths.out / name for name in CLASS_FILES]
    paths = [path for path in paths if path.exists() and path not in in_use]
    terminal.print_results(summary, ledger.ignored, changes, reused, paths)
    told = [
        *notices.about_edits(edited, out_paths),
        *staff.unread_files,
        *notices.about_lateness(grades, staff, out_paths),
    ]
    is_imported = not is_linked(out_paths)  # `fenshu canvas push` needs neither canvas.csv nor feedback.zip.
    if is_imported and files["canvas.csv"]:
        told.append(notices.about_canvas(outline))
    if worksheet and roster:
        told += notices.about_worksheet(grades, outline, worksheet, roster)
    if is_imported:
        told += notices.about_feedback(missed)
    for notice in told:
        terminal.print_notice(notice)
    if in_use:
        raise UserError(f"{InUse(in_use)} Every mark is kept, and the other files are up to date.")
    folder.finish(snapshots, staff.digest)
    return summary


def publish_for_lms(out_paths: ResultPaths, grades: Sequence[Grade], outline: Outline) -> None:
    """Rewrites only the files that carry marks to a course site, which is quick enough to follow each mark."""
    files = _lms_files(grades, outline, *_worksheet(out_paths, grades))
    if made := {name: data for name, data in files.items() if data is not None}:
        with OutFolder.claimed(out_paths, wait_seconds=0) as folder:
            for name, data in made.items():
                folder.rewrite(name, data)


def _worksheet(out_paths: ResultPaths, grades: Sequence[Grade]) -> tuple[Worksheet | None, Roster | None]:
    if not out_paths.worksheet.exists():
        return None, None
    worksheet = Worksheet(out_paths.worksheet)
    return worksheet, worksheet.roster(grade.record for grade in grades)


def _lms_files(
    grades: Sequence[Grade], outline: Outline, worksheet: Worksheet | None, roster: Roster | None
) -> dict[str, bytes | None]:
    return {
        "canvas.csv": canvas_csv(grades, outline),
        "moodle.csv": worksheet.filled(grades, roster) if worksheet and roster else None,
    }


def _stage_feedback(
    folder: OutFolder, summary: Summary, roster: Roster | None
) -> Mapping[str, Sequence[StudentRecord]]:
    """Loads one result at a time, to save memory. Returns the students whose system will not take their feedback."""
    common = own_code_digest().encode() + msgspec.json.encode(summary.outline)
    draft = folder.out_paths.new_draft()
    with ZipFile(draft, "w") as archive:
        feedback_zip = FeedbackZip(archive, summary.grades, roster)
        for grade in summary.grades:
            result = load_result(folder.out_paths, grade.scores)
            summary.add(grade, result)
            feedback = Feedback(grade, result, summary.outline)
            # This is all that their files are made from, since the grade names its result by a digest.
            basis = common + msgspec.json.encode(grade)
            page = folder.stage_made(f"submissions/{grade.key}/feedback.html", basis, feedback.html)
            folder.stage_made(f"submissions/{grade.key}/results.json", basis, feedback.results_json)
            feedback_zip.add(grade, page, feedback.text)
    folder.stage("feedback.zip", draft)
    return feedback_zip.missed

"""From the ledger and the staff's files to everything that `--out` shows. It grades nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import ZipFile

import msgspec

from fenshu.batch.out_folder import OutFolder
from fenshu.gradebook.history import changes_between, events, standing_of
from fenshu.gradebook.places import CLASS_FILES
from fenshu.gradebook.records import Ledger, Record, number
from fenshu.gradebook.staff import Staff, now, staff_lock
from fenshu.gradebook.store import drop_unused_results, load_result, save_ledger
from fenshu.lms.canvas import canvas_csv
from fenshu.lms.feedback_zip import FeedbackZip
from fenshu.lms.moodle import Worksheet
from fenshu.report import spreadsheets, terminal
from fenshu.report.class_page import report_html
from fenshu.report.feedback_page import Feedback
from fenshu.report.summary import Summary


def publish(folder: OutFolder, ledger: Ledger, reused: int = 0) -> Summary:
    places, outline = folder.places, ledger.outline
    with staff_lock(places):
        staff = Staff(places, ledger)
        save_ledger(places, ledger)
        staff.note_history()
        drop_unused_results(places, ledger)
        history = spreadsheets.history_csv(events(places))
    grades = staff.grades()
    summary = Summary(outline, grades)
    worksheet = Worksheet(places.worksheet) if places.worksheet.exists() else None
    unplaced = _stage_feedback(folder, summary, worksheet)
    standings = {grade.key: standing_of(grade) for grade in grades}
    changes = None if folder.last_standings is None else changes_between(folder.last_standings, standings)
    files = {
        "grades.csv": spreadsheets.grades_csv(grades, outline),
        "findings.csv": spreadsheets.findings_csv(grades, outline),
        "students.csv": spreadsheets.students_csv(grades),
        "canvas.csv": canvas_csv(grades, outline),
        "moodle.csv": worksheet.filled(grades) if worksheet else None,
        "changes.csv": None if changes is None else spreadsheets.changes_csv(changes),
        "history.csv": history,
        "ignored.csv": spreadsheets.ignored_csv(ledger.ignored) if ledger.ignored else None,
        "report.html": report_html(summary, ledger.ignored, changes or (), now().date()),
    }
    for name, data in files.items():
        if data is not None:
            folder.stage(name, data)
    edited = folder.publish()
    paths = [places.out / name for name in CLASS_FILES if (places.out / name).exists()]
    terminal.print_results(summary, ledger.ignored, changes, reused, paths)
    for notice in _notices(summary, worksheet, unplaced, edited, places.marks):
        terminal.print_notice(notice)
    if staff.missing:
        gone = f"Marks that the review saved and {places.marks} no longer has: {staff.missing}."
        terminal.print_notice(f"{gone} They do not count. `fenshu review` can put them back.")
    folder.finish(standings, staff.digest)
    return summary


def _stage_feedback(folder: OutFolder, summary: Summary, worksheet: Worksheet | None) -> list[Record]:
    """Holds one whole result at a time. Returns those whose feedback their system will not take."""
    draft = folder.places.new_draft()
    with ZipFile(draft, "w") as archive:
        everyone = FeedbackZip(archive, summary.grades, worksheet)
        for grade in summary.grades:
            result = load_result(folder.places, grade.scores)
            summary.add(grade, result)
            feedback = Feedback(grade, result, summary.outline)
            page, results = feedback.html(), msgspec.json.format(msgspec.json.encode(feedback.results_json()))
            folder.stage(f"submissions/{grade.key}/feedback.html", page)
            folder.stage(f"submissions/{grade.key}/results.json", results)
            everyone.add(grade.record, page, feedback.text())
    folder.stage("feedback.zip", draft)
    return everyone.unplaced


def _notices(
    summary: Summary,
    worksheet: Worksheet | None,
    unplaced: Sequence[Record],
    edited: Sequence[Path],
    marks: Path,
) -> Iterator[str]:
    outline = summary.outline
    for path in edited:
        yield f"A file that was edited since the last run is kept as {path}."
    if edited:
        yield f"Marks and comments count only if they are in {marks}. `fenshu review` puts them there."
    if untimed := [each.record for each in summary.grades if outline.late and each.days_late is None]:
        yield f"The late rule was not applied where the time of submission is unknown: {_keys(untimed)}."
    if worksheet and worksheet.maximum != outline.points:
        scale = f"from {number(outline.points)} to the worksheet's maximum of {number(worksheet.maximum)}"
        yield f"The totals in moodle.csv are scaled {scale}."
    if canvas := [each for each in unplaced if each.system != "moodle"]:
        yield f"Canvas will not take the feedback of {_keys(canvas)}. Send their pages by hand."
    moodle = [each for each in unplaced if each.system == "moodle"]
    if worksheet and (
        moodle := [*moodle, *(each.record for each in summary.grades if not each.record.system)]
    ):
        yield f"The worksheet has no row for {_keys(moodle)}. Enter their marks by hand, or give a newer one."
    elif moodle:
        yield "The Moodle folders seem to be groups'. Give --worksheet, so that feedback.zip reaches their members."


def _keys(records: Sequence[Record]) -> str:
    rest = len(records) - terminal.MOST_LINES
    return ", ".join(each.key for each in records[: terminal.MOST_LINES]) + f" and {rest} more" * (rest > 0)

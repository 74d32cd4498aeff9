"""What a run tells staff after the grades: each thing that it could not do, with the remedy."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import Outline, StudentRecord, number
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import Staff
from fenshu.lms.moodle import Roster, Worksheet
from fenshu.report.terminal import MAX_LINES


def about_edits(edited: Sequence[Path], out_paths: ResultPaths) -> Iterator[str]:
    for path in edited:
        yield f"A file that was edited since the last run is kept as {path}."
    if edited:
        yield f"Marks and comments count only if they are in {out_paths.marks}. `fenshu review` puts them there."


def about_lateness(grades: Sequence[Grade], staff: Staff, out_paths: ResultPaths) -> Iterator[str]:
    if staff.lateness.rule is None:
        if staff.lateness.extensions:
            yield f"{out_paths.extensions} has no effect, since assignment.toml has no [late] rule."
        return
    if staff.date_assumption:
        yield staff.date_assumption
    rule, extensions = staff.lateness.rule, staff.lateness.extensions
    records = [grade.record for grade in grades]
    if early := [
        record
        for record in records
        if record.key in extensions and not rule.is_extended_by(extensions[record.key])
    ]:
        yield (
            f"{out_paths.extensions} has no effect for {_keys(early)}, since the date is not after the due time, "
            f"{rule.due:%Y-%m-%d %H:%M}. Check its year."
        )
    if extended := [record for record in records if record.due and rule.is_extended_by(record.due)]:
        yield f"Lateness counts from the later due date that Canvas or Moodle's worksheet gives for {_keys(extended)}."
    untimed = [grade for grade in grades if grade.upload.time is None]
    if free := [grade.record for grade in untimed if grade.days_late is None]:
        yield f"The late rule was not applied where the time of submission is unknown: {_keys(free)}."
    if charged := [grade.record for grade in untimed if grade.days_late]:
        yield f"The newest upload has no time, so it counts as late as the one before: {_keys(charged)}."
    if any(grade.record.system == "moodle" for grade in untimed):
        yield "Moodle's times of submission are in its worksheet. Give a fresh one with --worksheet."


def about_canvas(outline: Outline) -> str:
    return (
        f"canvas.csv is out of {number(outline.points)}, and Canvas does not scale it. If the assignment there has "
        "another maximum, change that before you import, or set points_possible in assignment.toml and grade again."
    )


def about_worksheet(
    grades: Sequence[Grade], outline: Outline, worksheet: Worksheet, roster: Roster
) -> Iterator[str]:
    yield (
        'When you upload moodle.csv, tick "Allow updating records that have been modified more recently", or Moodle '
        "skips anyone who got a mark or feedback since the worksheet was downloaded. Comments there are kept."
    )
    if outline.late and worksheet.has_unread_due_dates:
        yield "The worksheet's due dates could not be read. Download it in English, or put them in extensions.csv."
    if worksheet.maximum != outline.points:
        scale = f"from {number(outline.points)} to the worksheet's maximum of {number(worksheet.maximum)}"
        yield f"The totals in moodle.csv are scaled {scale}."
    if capped := [grade.record for grade in grades if (grade.total or 0) > grade.points]:
        yield f"Moodle takes no mark above the maximum, so moodle.csv has the maximum for {_keys(capped)}."
    records = (grade.record for grade in grades if grade.record.system in ("moodle", ""))
    if absent := [record for record in records if record.key not in roster.members]:
        yield (
            f"The worksheet has no row for {_keys(absent)}. Give a newer one, or enter their marks and send "
            "their pages by hand."
        )


def about_feedback(missed: Mapping[str, Sequence[StudentRecord]]) -> Iterator[str]:
    return (sentence.format(_keys(records)) for sentence, records in missed.items())


def _keys(records: Sequence[StudentRecord]) -> str:
    listed = ", ".join(record.key for record in records[:MAX_LINES])
    return f"{listed} and {len(records) - MAX_LINES} more" if len(records) > MAX_LINES else listed

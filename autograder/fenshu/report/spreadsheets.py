"""The CSV files. Excel reads their names in any script, and takes no cell for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from fenshu.intake.downloads.submission import Ignored, Submission
from fenshu.report.changes import Change
from fenshu.report.marks import number
from fenshu.report.summary import Summary
from fenshu_student.values.strings import printable

# Where the decimal mark is a comma, a semicolon starts a new cell.
_BEFORE_FORMULA = re.compile(r'(^|(?<=;))(?=[ "]*[=+\-@＝＋－＠])')


def grades_csv(summary: Summary) -> bytes:
    rows, outline = summary.rows, summary.outline
    identities = [_identity(row.submission) for row in rows]
    known = [column for column in identities[0] if any(identity[column] for identity in identities)]
    lines = [["submission", "status", "total", "max", *outline.questions, *known]]
    for row, identity in zip(rows, identities):
        scores = [number(row.marks[question].score) if row.marks else "" for question in outline.questions]
        who = [identity[column] for column in known]
        lines.append([row.key, row.status, number(row.total), number(outline.points), *scores, *who])
    return _csv(lines)


def _identity(submission: Submission) -> dict[str, str]:
    def each(field: str) -> str:
        values = [getattr(student, field) for student in submission.students]
        return "; ".join(values) if any(values) else ""

    late = {None: "", True: "yes", False: "no"}[submission.late]
    return {
        "student_name": each("name"),
        "student_id": each("id"),
        "student_email": each("email"),
        "late": late,
    }


def findings_csv(summary: Summary) -> bytes:
    """A rejected upload has no findings."""

    def lines() -> Iterable[Sequence[str]]:
        yield "submission", "question", "score", "max", "outcome", "mistake"
        for row in summary.rows:
            for question, points in summary.outline.questions.items():
                if mark := row.marks.get(question):
                    yield row.key, question, number(mark.score), number(points), mark.outcome, mark.mistake
                elif row.status == "grader_fault":
                    yield row.key, question, "", number(points), "grader_fault", ""

    return _csv(lines())


def canvas_csv(summary: Summary) -> bytes | None:
    """Students with no mark are left out, since Canvas reads an empty cell as a grade to be cleared."""
    rows = [row for row in summary.rows if row.submission.canvas_id]
    if not rows:
        return None
    repeated = summary.repeated_canvas_ids()
    lines = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", summary.outline.title],
        ["Points Possible", "", "", "", "", number(summary.outline.points)],
    ]
    for row in rows:
        if row.total is not None and row.submission.canvas_id not in repeated:
            lines.append([row.submission.names, row.submission.canvas_id, "", "", "", number(row.total)])
    return _csv(lines)


def changes_csv(changes: Sequence[Change]) -> bytes:
    lines = [
        (change.submission, change.before, change.after, " ".join(change.questions)) for change in changes
    ]
    return _csv([("submission", "before", "after", "questions"), *lines])


def ignored_csv(ignored: Sequence[Ignored]) -> bytes:
    return _csv([("entry", "reason"), *((str(place), reason) for place, reason in ignored)])


def _csv(lines: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_as_text, line) for line in lines)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    return _BEFORE_FORMULA.sub("'", cell if cell.isprintable() else printable(cell))

"""The CSV files for staff."""

from collections.abc import Iterable, Iterator, Sequence

from fenshu.gradebook.grades import Grade
from fenshu.gradebook.history import Change, Event
from fenshu.gradebook.records import EXTRA, Outline, number
from fenshu.gradebook.tables import spreadsheet
from fenshu.similarity.store import Pair


def grades_csv(grades: Sequence[Grade], outline: Outline) -> bytes:
    extras = [_extras(grade) for grade in grades]
    known = [column for column in (extras[0] if extras else ()) if any(extra[column] for extra in extras)]
    lines = [["submission", "status", "total", "max", *outline.questions, *known]]
    for grade, extra in zip(grades, extras):
        scores = [number(grade.marks[id].score) if id in grade.marks else "" for id in outline.questions]
        lines.append([*_overall(grade), *scores, *(extra[column] for column in known)])
    return spreadsheet(lines)


def _overall(grade: Grade) -> list[str]:
    return [grade.key, grade.status, number(grade.total), number(grade.points)]


def _extras(grade: Grade) -> dict[str, str]:
    def joined(field: str) -> str:
        values = [getattr(student, field) for student in grade.record.students]
        return "; ".join(values) if any(values) else ""

    is_timed = grade.days_late is not None
    return {
        "student_name": joined("name"),
        "student_id": joined("id"),
        "student_email": joined("email"),
        "late": {None: "", True: "yes", False: "no"}[grade.is_late],
        "days_late": number(grade.days_late),
        "late_cost": number(grade.late_cost) if is_timed else "",
        EXTRA: number(grade.extra or None),
    }


def students_csv(grades: Sequence[Grade]) -> bytes | None:
    """Gives a row for each member of a group. Without groups, `grades.csv` has that already."""
    if all(len(grade.record.students) < 2 for grade in grades):
        return None
    header = "student_name", "student_id", "student_email", "submission", "status", "total", "max"
    rows = (
        [*student, *_overall(grade)]
        for grade in grades
        for student in grade.record.students or [("", "", "")]
    )
    return spreadsheet([header, *rows])


def findings_csv(grades: Sequence[Grade], outline: Outline) -> bytes:
    """A rejected upload has findings only where staff gave it marks."""
    has_comments = any(mark.comment for grade in grades for mark in grade.staff.values())

    def lines() -> Iterator[Sequence[str]]:
        yield "submission", "question", "score", "max", "outcome", "mistake", "line", "comment"
        for grade in grades:
            for id, question in outline.questions.items():
                points = number(question.points)
                comment = grade.staff[id].comment if id in grade.staff else ""
                if mark := grade.marks.get(id):
                    score = number(mark.score)
                    yield grade.key, id, score, points, mark.outcome, mark.mistake, mark.line, comment
                elif grade.status == "grader_fault":
                    yield grade.key, id, "", points, "grader_fault", "", "", comment

    return spreadsheet(line if has_comments else line[:-1] for line in lines())


def changes_csv(changes: Sequence[Change]) -> bytes:
    lines = (
        (change.submission, change.before, change.after, " ".join(change.questions), change.cause)
        for change in changes
    )
    return spreadsheet([Change._fields, *lines])


def history_csv(events: Iterable[Event]) -> bytes:
    lines = ((event.time.date().isoformat(), *event[1:]) for event in events)
    return spreadsheet([("date", *Event._fields[1:]), *lines])


def similar_csv(pairs: Sequence[Pair]) -> bytes:
    lines = (
        (pair.submission.name, pair.other.name, f"{pair.score:.3f}", " ".join(pair.questions))
        for pair in pairs
    )
    return spreadsheet([("submission", "other", "score", "questions"), *lines])


def ignored_csv(ignored: Sequence[tuple[str, str]]) -> bytes:
    return spreadsheet([("entry", "reason"), *ignored])

"""What a person should look at before the grades go out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import Outline
from fenshu_student.language import spoken


class Concern(NamedTuple):
    grade: Grade
    label: str
    reason: str


def concerns_of(grades: Sequence[Grade], outline: Outline) -> list[Concern]:
    repeated = repeated_students(grades)
    return [Concern(grade, *concern) for grade in grades for concern in _concerns(grade, outline, repeated)]


def repeated_students(grades: Sequence[Grade]) -> set[str]:
    """Lists the keys of the rows that share a student with another row."""

    def people(grade: Grade) -> set[tuple[str, str]]:
        record = grade.record
        if record.system != "gradescope" and not record.canvas_id:
            return set()
        ids = (student.email or student.id for student in record.students)
        return {(record.system, id) for id in ids if id}

    counts = Counter(person for grade in grades for person in people(grade))
    return {grade.key for grade in grades if any(counts[person] > 1 for person in people(grade))}


def messages_by_language(message: str, outline: Outline) -> dict[str, str]:
    """A refusal or a fault has a line for each language in which fenshu can say it."""
    languages = dict.fromkeys(map(spoken, outline.titles))
    lines = message.split("\n")
    return dict(zip(languages, lines if len(lines) == len(languages) else [message]))


def _concerns(grade: Grade, outline: Outline, repeated: set[str]) -> Iterator[tuple[str, str]]:
    record, upload = grade.record, grade.upload
    if grade.status == "grader_fault":
        yield "grader fault", "The grader failed, so there is no total. The next run tries it again."
    elif grade.status == "pending":
        if unmarked := [
            id
            for id, mark in grade.marks.items()
            if mark.score is None and id not in (*grade.lost, *grade.held)
        ]:
            yield "pending", f"A person has yet to mark: {', '.join(unmarked)}."
    elif grade.status == "rejected":
        messages = messages_by_language(grade.scores.message, outline)
        yield "rejected", messages.get("en") or grade.scores.message
    elif grade.scores.is_blank and not grade.staff:
        yield "blank", "No question was attempted. The notebook may have been handed in unsaved."
    elif grade.total == 0 and not grade.staff and not grade.late_cost:
        yield "no marks", "Some questions were attempted, but none earned a mark."
    if grade.lost:
        yield (
            "mark undone",
            f"marks.csv has lost what the review saved for: {', '.join(grade.lost)}. Was an older copy saved over "
            "it? Choose between them on the first page of `fenshu review`.",
        )
    if grade.key in repeated:
        yield "same student", "Another row has this student, so canvas.csv holds neither. Remove one."
    if record.is_id_in_doubt:
        yield (
            "id in doubt",
            "The file's name can be read with more than one Canvas id. Enter this mark by hand.",
        )
    for question, change in grade.outdated.items():
        effect = (
            "It has no mark until you save it in the review"
            if change.holds_mark
            else "That mark still counts"
        )
        yield change.label, f"{change.reason}: {question}. {effect}."
    hidden = {comment.question for comment in grade.line_comments.values() if not comment.holds_for(upload)}
    if questions := [id for id in outline.questions if id in hidden]:
        yield (
            "comment hidden",
            f"The code has changed, so the student no longer sees a comment on a line of: {', '.join(questions)}. "
            "Remove it in the review, and write it again if it still holds.",
        )
    if grade.choice and grade.choice.among < len(record.uploads):
        yield "newer upload", "An upload has come since staff chose the one that counts."
    elif not grade.choice and record.uploads[-1].scores and upload is not record.uploads[-1]:
        yield "newer upload", "The newest upload is blank or was rejected, so an earlier one counts."
    elif not grade.choice and upload.doubt:
        yield "which upload", f"{upload.doubt} Choose the one that counts."
    if outline.late and upload.late and grade.days_late is None:
        yield "late", "Canvas calls it late but gives no time, so nothing was taken off."
    if not upload.files:
        yield (
            "not regraded",
            "An earlier fenshu graded it and kept no copy. Give its download again to regrade it.",
        )

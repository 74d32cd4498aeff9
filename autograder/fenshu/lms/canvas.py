"""Canvas's gradebook import, and the files that "Re-Upload Submissions" takes."""

import io
import re
import zipfile
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

import msgspec

from fenshu.gradebook.concerns import repeated_students
from fenshu.gradebook.grades import Grade
from fenshu.gradebook.records import Outline, StudentRecord, number
from fenshu.gradebook.tables import spreadsheet
from fenshu.intake.downloads.submission import Attachment
from fenshu.lms.pdf import text_as_pdf
from fenshu.zips import add_file


def canvas_csv(grades: Sequence[Grade], outline: Outline) -> bytes | None:
    """Students with no mark are left out, since Canvas reads an empty cell as a grade to be cleared."""
    if not any(grade.record.system == "canvas" for grade in grades):
        return None
    repeated = repeated_students(grades)
    lines = [
        # Canvas finds its column by the title, so that stays in the assignment's first language.
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", next(iter(outline.titles.values()))],
        ["Points Possible", "", "", "", "", number(outline.points)],
    ]
    for grade in grades:
        if grade.total is not None and grade.record.canvas_id and grade.key not in repeated:
            lines.append([grade.record.names, grade.record.canvas_id, "", "", "", number(grade.total)])
    return spreadsheet(lines)


def newest_attachment(record: StudentRecord) -> Attachment | None:
    """Canvas takes a comment only for a file of the submission that it now holds."""
    return max((upload.attachment for upload in record.uploads if upload.attachment), default=None)


def comment_file(
    record: StudentRecord, attachment: Attachment, page: bytes, text: Callable[[], str]
) -> dict[str, bytes]:
    """Canvas shows a comment file under the name of the student's own file, so the two must be of one type.

    The result is empty if we cannot write that type.
    """
    suffix = PurePosixPath(attachment.name).suffix.lower()
    data: bytes | None = None
    if suffix == ".ipynb":
        data = _notebook(text())
    elif suffix == ".zip":
        data = _zip(page)
    elif suffix in (".py", ".txt"):
        data = "".join(f"# {line}\n" for line in text().splitlines()).encode(errors="replace")
    elif suffix in (".html", ".htm"):
        data = page
    elif suffix == ".pdf":
        data = text_as_pdf(text())
    # Canvas takes the first two numbers between underscores for the ids.
    name = re.sub(r"[\W_]", "", record.names) or "anon"
    if name.isdigit():
        name = f"x{name}"
    path = f"{name}_{record.students[0].id}_{attachment.id}_feedback{suffix}"
    return {path: data} if data else {}


def _notebook(text: str) -> bytes:
    """The text is indented into one block of code, so nothing in it is read as Markdown or HTML."""
    source = [f"    {line}\n" for line in text.encode(errors="replace").decode().splitlines()]
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": source}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return msgspec.json.format(msgspec.json.encode(notebook), indent=1)


def _zip(page: bytes) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        add_file(archive, "feedback.html", page)
    return data.getvalue()

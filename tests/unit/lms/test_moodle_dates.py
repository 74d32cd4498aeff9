"""The times of submission and the due dates in Moodle's worksheet."""

from datetime import datetime, timezone

import pytest

from fenshu.gradebook.records import Outline
from fenshu.grading.late import LateRule
from fenshu.lms.moodle import Worksheet
from gradebooks import published, student, totals
from sample_class import OUTLINE, QUESTIONS, RELU, SOFTMAX, graded

LATE = Outline(OUTLINE.titles, QUESTIONS, LateRule(datetime(2026, 3, 1, 20, tzinfo=timezone.utc), 10))
ENGLISH = "Identifier,Full name,Status,{}Grade,Maximum Grade,Last modified (submission),Last modified (grade)"
GERMAN = "ID,Name,Status,{}Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)"


def march(day):
    return f"{day} March 2026 19:00"


def mei():
    return student("mei", "Mei", "11", "moodle")


def graded_with(folder, record, day, header=ENGLISH, headings="", dates="", status="Submitted"):
    """Gives the total out of 10, and the labels of the concerns."""
    text = f"{header.format(headings)}\nParticipant 11,Mei,{status},{dates},10,{march(day)},{march(28)}\n"
    (folder / "sheet.csv").write_text(text, encoding="utf-8")
    Worksheet(folder / "sheet.csv").date_uploads([record])
    summary = published(folder / "out", LATE, [(record, graded(SOFTMAX, RELU))], worksheet=text.encode())
    return totals(folder / "out")["mei"], [label for label, _ in summary.concerns]


def test_the_last_worksheet_decides_and_a_later_time_goes_to_a_person(tmp_path):
    record = mei()
    assert graded_with(tmp_path, record, 4) == ("7", [])
    assert graded_with(tmp_path, record, 1) == ("10", [])
    assert graded_with(tmp_path, record, 3) == graded_with(tmp_path, record, 3) == ("8", ["which upload"])
    assert graded_with(tmp_path, record, 1) == ("10", [])


def test_a_later_time_passes_to_the_upload_that_it_was_for(tmp_path):
    record = mei()
    graded_with(tmp_path, record, 1)
    graded_with(tmp_path, record, 3)
    record.uploads += mei().uploads
    for day in (3, 1):  # The second worksheet is the old one again.
        assert graded_with(tmp_path, record, day) == ("8", [])
        assert [(upload.time.day, upload.doubt) for upload in record.uploads] == [(1, ""), (3, "")]


@pytest.mark.parametrize(
    ("options", "total", "told"),
    [
        ({"headings": "Cut-off date,Due date,", "dates": f"{march(9)},{march(3)},"}, "9", "later due date"),
        ({"headings": "Due date,", "dates": "1 February 2026 19:00,"}, "7", ""),
        ({"headings": "Due date,", "dates": "3/4/2026 19:00,"}, "7", "could not be read"),
        ({"status": f"Submitted - Extension granted until: {march(4)}"}, "10", "later due date"),
        ({"header": GERMAN, "headings": "Beginn,Fällig,Ende,", "dates": f",{march(3)},{march(9)},"}, "9", ""),
        ({"header": GERMAN, "headings": "Beginn,Fällig,Ende,", "dates": f",,{march(9)},"}, "7", ""),
        ({"header": GERMAN, "headings": "Fällig,", "dates": f"{march(3)},"}, "9", ""),
        (
            {"header": GERMAN, "headings": "Fällig,Ende,", "dates": f"{march(3)},{march(9)},"},
            "7",
            "not be read",
        ),
        (
            {"header": ENGLISH.replace("Status", "Statut"), "status": f"Remis - Prolongation : {march(9)}"},
            "7",
            "could not be read",
        ),
    ],
)
def test_a_later_due_date_counts_while_the_worksheet_has_it(tmp_path, capsys, options, total, told):
    record = mei()
    assert graded_with(tmp_path, record, 4, **options)[0] == total
    assert told in capsys.readouterr().err
    assert graded_with(tmp_path, record, 4)[0] == "7"

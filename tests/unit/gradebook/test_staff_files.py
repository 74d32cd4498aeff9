"""`marks.csv` and `extensions.csv` as people type them and spreadsheets save them."""

from datetime import datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fenshu.errors import UserError
from fenshu.gradebook.staff_files import MarksFile, StaffEntry, read_extensions
from fenshu.grading.late import LateRule
from gradebooks import OUTLINE

KEYS = ["Mei Chen_11", "王小明_12", "007"]
HEADER = "submission,question,score,comment\n"
MARKS = {("Mei Chen_11", "why"): StaffEntry(1.5, "Good, but short"), ("007", "row_means"): StaffEntry(3)}


def read(path, text):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return MarksFile(path, KEYS, OUTLINE)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + 'Mei Chen_11,why,1.5,"Good, but short"\n007,row_means,3,\n',
        "\ufeffsep=;\r\nSubmission;Question;Score;Comment\r\n;;;\r\nMEI CHEN_11;Why;1,5;Good, but short\r\n7;row_means;3,00;\r\n",
        "Marks for lab 1\n\nscore\tsubmission\tquestion\tcomment\n1.5\tmei chen_11 \twhy\tGood, but short\n3\t007\trow_means\n",
        HEADER
        + "Mei Chen_11, why, 1.5, Good, but short\n\n007,row_means,３\n007,row_means,3\n王小明_12,why,,\n",
    ],
)
def test_marks_read_the_same(tmp_path, text):
    assert read(tmp_path / "marks.csv", text).entries == MARKS


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("007,wyh,1,", "no question `wyh`. Did you mean `why`"),
        ("007,why,2.5,", "out of range. Give from 0 to 2"),
        ("007,why,-1,", "out of range"),
        ("007,why,nan,", "not a number"),
        ("007,why,1,5", "decimal comma"),
        ("007,row_means,2,", "line 2 marks the same answer"),
        ('007,why,1,"never closed\n007,total,1,', "quotation marks"),
        ("007,why,1,caf\udce9", "not UTF-8"),
    ],
)
def test_a_mistake_is_told_with_its_line(tmp_path, row, told):
    with pytest.raises(UserError, match=f"marks.csv, line 3: .*{told}"):
        read(tmp_path / "marks.csv", f"{HEADER}007,row_means,3,\n{row}\n".encode(errors="surrogateescape"))


def test_saving_a_mark_keeps_the_rest_of_the_file(tmp_path):
    file = read(
        tmp_path / "marks.csv", "Lab 1\nSubmission;Question;Score;Marker\n7;why;1;Ann\n王小明_12;why;2;Bo\n"
    )
    assert file.bytes_with({("007", "why"): StaffEntry(0.5, "=1+1")}).decode("utf-8-sig").splitlines() == [
        "Lab 1",
        "Submission;Question;Score;Marker;comment",
        "007;why;0,5;Ann;'=1+1",
        "王小明_12;why;2;Bo",
    ]


@given(st.text("=-'\";, \n5a好").map(str.strip), st.sampled_from(",;"))
def test_any_comment_is_read_as_it_was_saved(tmp_path_factory, comment, delimiter):
    path = tmp_path_factory.getbasetemp() / "marks.csv"
    saved = read(path, HEADER.replace(",", delimiter)).bytes_with({("007", "why"): StaffEntry(1, comment)})
    assert read(path, saved).entries == {("007", "why"): StaffEntry(1, comment)}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-03-09 23:59", "2026-03-09 23:59:00"),
        ("2026/3/9 下午 11:59:00", "2026-03-09 23:59:00"),
        ("9 March 2026", "2026-03-09 23:59:59"),
        ("19.03.2026 08:00", "2026-03-19 08:00:00"),
        ("2026-03-09 08:00 UTC+8", "2026-03-09 08:00:00+08:00"),
        ("3/9/2026 23:59", None),
        ("March 9", None),
        ("46090", None),
        ("115/3/9", None),
        ("2026-03-09 08:00 XYZ", None),
        ("", None),
    ],
)
def test_an_extension_is_read_only_if_it_is_certain(tmp_path, typed, meant):
    path = tmp_path / "extensions.csv"
    path.write_text(f"Submission;Due\n\n7;{typed}\n", encoding="utf-8")
    if meant:
        assert str(read_extensions(path, KEYS, None).dates["007"]) == meant
    else:
        with pytest.raises(UserError, match="extensions.csv, line 3: .* Write it like"):
            read_extensions(path, KEYS, None)


@pytest.mark.parametrize(
    ("due", "other", "meant", "is_assumed"),
    [
        ("2026-03-01", "3/19/2026", "2026-03-09", False),
        ("2026-03-01", "19/3/2026", "2026-09-03", False),
        ("2026-03-01", "2026-03-19", "2026-03-09", True),
        ("2026-08-30", "2026-09-19", "2026-09-03", True),
        ("2026-03-01", "3/4/2026", "2026-03-09", True),
        ("2026-03-01", "9/3/2026", None, False),
        ("2026-04-01", "2026-04-19", None, False),
    ],
)
def test_a_spreadsheets_date_is_settled_by_the_others_or_by_the_due_time(
    tmp_path, due, other, meant, is_assumed
):
    path, rule = (
        tmp_path / "extensions.csv",
        LateRule(datetime.fromisoformat(due).astimezone(timezone.utc), 10),
    )
    path.write_text(f"submission,due\n7,3/9/26 23:59\nMei Chen_11,{other}\n")
    if meant:
        dates, assumption = read_extensions(path, KEYS, rule)
        assert str(dates["007"]) == f"{meant} 23:59:00" and ("line 2" in assumption) == is_assumed
    else:
        with pytest.raises(UserError, match="line 2: `3/9/26 23:59` could have the day or the month first"):
            read_extensions(path, KEYS, rule)

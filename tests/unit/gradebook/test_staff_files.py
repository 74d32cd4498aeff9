"""`marks.csv` as people type it and spreadsheets save it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fenshu.errors import UserError
from fenshu.gradebook.staff_files import MarksFile, StaffEntry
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

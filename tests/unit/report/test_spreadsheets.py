"""The CSV files of a synthetic class."""

from gradebooks import table
from sample_class import published_class


def test_grades(tmp_path):
    site = published_class(tmp_path)
    assert (site / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = table(site / "grades.csv")
    assert ",".join(header) == "submission,status,total,max,softmax,relu,student_name,student_id,late"
    assert {",".join(row) for row in rows} > {
        "ace,graded,10,10,6,4,Ace,001,no",
        "王 #1%,graded,1.5,10,1.5,0,王小明,2,yes",
        "formula,graded,4,10,0,4,'=1+1;'@SUM(A1),3,",
        "blank,graded,0,10,0,0,Blank,5,",
        "pdf,rejected,,10,,,Pdf,6,",
        "unlucky,grader_fault,,10,,,Unlucky,7,",
    }


def test_findings_give_no_zero_for_what_was_not_graded(tmp_path):
    site = published_class(tmp_path)
    rows = table(site / "findings.csv")
    assert rows[0] == ["submission", "question", "score", "max", "outcome", "mistake", "line"]
    assert ["王 #1%", "softmax", "1.5", "6", "wrong", "wrong_axis", ""] in rows
    assert [(row[0], row[2], row[4]) for row in rows if row[0] in ("pdf", "unlucky")] == [
        ("unlucky", "", "grader_fault")
    ] * 2

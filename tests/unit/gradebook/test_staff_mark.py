"""What becomes of a staff mark when the rubric, the points, the tests or the answer change."""

import zipfile
from dataclasses import replace

import pytest

from fenshu.batch.amend import write_files
from fenshu.errors import UserError
from fenshu.gradebook.records import Outline
from fenshu.grading.bundle import Listed
from fenshu.grading.result import Criterion, Result
from fenshu.review.live_gradebook import alias
from gradebooks import (
    OUTLINE,
    RUBRIC,
    grades,
    published,
    result_with,
    review_of,
    rows,
    save_mark,
    staff_marks,
    student,
    totals,
)

FIRST, SECOND = RUBRIC
HEADER = "submission,question,score,comment\n"


def regraded(out, points=2, files="files", **result):
    outline = Outline(OUTLINE.titles, OUTLINE.questions | {"why": Listed("why", points)})
    record = student("mei", "Mei", "1")
    record.uploads[0].files = files
    published(out, outline, [(record, result_with(points=points, **result))])
    return totals(out)["mei"]


@pytest.fixture
def out(tmp_path):
    regraded(tmp_path)
    return tmp_path


@pytest.fixture
def ticked(out):
    assert save_mark(review_of(out), "mei", "why", "1.5", "Good", [0]) == 200
    return out


def is_in_the_queue(out):
    return review_of(out).test_client().get("/token/question/why").location.endswith(alias("mei"))


@pytest.mark.parametrize(
    ("rubric", "score"),
    [
        ((SECOND, FIRST), 1.5),
        ((replace(FIRST, points=0.5), replace(SECOND, points=1.5)), 0.5),
        ((replace(FIRST, points=0.75), replace(SECOND, points=0.25)), 0.75),
        ((replace(FIRST, points=4), replace(SECOND, says="other words")), 4),
        ((replace(SECOND, points=2),), 0),
    ],
)
def test_a_score_follows_its_criteria(ticked, rubric, score):
    points = sum(criterion.points for criterion in rubric)
    assert regraded(ticked, points, rubric=rubric) == f"{3 + score:g}"
    assert staff_marks(ticked) == {("mei", "why"): (f"{score:g}", "Good")} and not is_in_the_queue(ticked)
    causes = [row["cause"] for row in rows(ticked / "history.csv") if row["question"] == "why"]
    assert causes == (["staff mark"] if score == 1.5 else ["staff mark", "rubric changed"])
    assert regraded(ticked) == "4.5"


@pytest.mark.parametrize(("put_back", "total"), [(".fenshu/decisions.json", "3.5"), ("marks.csv", "pending")])
def test_a_kill_or_a_stale_spreadsheet_never_undoes_new_weights(ticked, put_back, total):
    before = (ticked / put_back).read_bytes()
    rubric = replace(FIRST, points=0.5), replace(SECOND, points=1.5)
    regraded(ticked, rubric=rubric)
    (ticked / put_back).write_bytes(before)
    assert regraded(ticked, rubric=rubric) == total


def test_an_answer_comes_back_for_a_new_criterion_with_its_ticks(ticked):
    assert regraded(ticked, 3, rubric=(Criterion("is brief", 1), *RUBRIC)) == "pending"
    assert is_in_the_queue(ticked) and staff_marks(ticked) == {("mei", "why"): ("1.5", "Good")}
    page = review_of(ticked).test_client().get(f"/token/question/why/{alias('mei')}").text
    assert page.count('" checked>') == 1 and 'data-points="1.5" checked>' in page
    save_mark(review_of(ticked), "mei", "why", "2.5", "Good", [0, 1])
    write_files(ticked)
    assert totals(ticked) == {"mei": "5.5"} and not is_in_the_queue(ticked)


def test_a_typed_score_goes_to_a_person_when_its_points_are_lowered(out, capsys):
    (out / "marks.csv").write_text(f"{HEADER}mei,why,2,\n")
    write_files(out)
    assert regraded(out, 1, rubric=()) == "pending" and is_in_the_queue(out)
    assert "The mark was out of 2, and the maximum is now 1: why." in capsys.readouterr().out
    (out / "marks.csv").write_text(f"{HEADER}mei,why,1,\n")
    assert regraded(out, 1, rubric=()) == "4"


@pytest.mark.parametrize(
    ("score", "total", "is_flagged"), [(3, "pending", True), (0, "4", True), (2, "4", False)]
)
def test_a_mark_on_appeal_is_looked_at_again_after_a_mended_test(out, capsys, score, total, is_flagged):
    regraded(out, score=1)
    (out / "marks.csv").write_text(f"{HEADER}mei,why,2,\nmei,row_means,2,\n")
    write_files(out)
    assert regraded(out, score=score) == total
    assert ("tests changed" in capsys.readouterr().out) == is_flagged


def test_a_blank_answer_does_not_keep_an_earlier_answers_mark(ticked):
    assert regraded(ticked, files="newer", text="") == "pending" and is_in_the_queue(ticked)
    save_mark(review_of(ticked), "mei", "why", "0")
    assert regraded(ticked, files="newer", text="") == "3"


@pytest.mark.parametrize("is_marked", [True, False])
def test_a_student_reads_only_what_the_author_wrote_for_them(out, is_marked):
    if is_marked:
        save_mark(review_of(out), "mei", "why", "1.5", "", [0])
    write_files(out)
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        sent = [archive.read(name) for name in archive.namelist()]
    for data in (*sent, *(path.read_bytes() for path in (out / "submissions/mei").iterdir())):
        assert FIRST.text.encode() not in data and b"weight decay" not in data
        assert (b"names the cure" in data) == is_marked
    assert "weight decay" in review_of(out).test_client().get(f"/token/question/why/{alias('mei')}").text
    assert ("missed</span> cure" in (out / "report.html").read_text(encoding="utf-8")) == is_marked


def test_extra_credit_comes_on_top_of_full_marks(out):
    (out / "marks.csv").write_text(f"{HEADER}mei,why,2,\nmei,Extra Credit,1.5,Found a typo\n")
    assert regraded(out) == "6.5" and grades(out)["mei"]["extra credit"] == "1.5"
    assert "extra credit: 1.5" in (out / "submissions/mei/feedback.html").read_text(encoding="utf-8")
    assert save_mark(review_of(out), "mei", "extra credit", "1") == 200 and regraded(out) == "6"


@pytest.mark.parametrize(
    "name", ["marks.csv.csv", "marks.xlsx", "extension.csv", "marks (1).csv", "mark.txt"]
)
def test_a_misnamed_file_stops_the_run(out, name):
    (out / name).write_text(HEADER)
    with pytest.raises(UserError, match="is not read: only (marks|extensions).csv is"):
        write_files(out)


def test_a_workbook_beside_the_real_file_is_only_mentioned(ticked, capsys):
    for name in ("marks.xlsx", "~$marks.xlsx", "mark_scheme.csv"):
        (ticked / name).write_text("")
    write_files(ticked)
    assert capsys.readouterr().err.count("is not read") == 1


def test_a_passed_question_of_no_points_loses_no_marks(tmp_path, capsys):
    result = Result.of([replace(result_with().questions[0], score=0, points=0)], "en")
    published(
        tmp_path, Outline({"en": "Lab"}, {"row_means": Listed("row_means", 0)}), [(student("mei"), result)]
    )
    assert "row_means" not in capsys.readouterr().out

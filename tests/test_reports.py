"""The spreadsheets, pages and terminal text of a synthetic class."""

import csv
import io
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from fenshu.intake.downloads.submission import Ignored, Student, Submission
from fenshu.marking.result import GroupResult, QuestionResult, Result
from fenshu.report import spreadsheets, terminal
from fenshu.report.changes import Change, Standing, changes_between
from fenshu.report.class_page import report_html
from fenshu.report.feedback_page import feedback_html
from fenshu.report.marks import Outline
from fenshu.report.summary import Summary
from fenshu_student.cases.finding import Detail, Finding

OUTLINE = Outline("Scores & <losses>", "en", 10, {"softmax": 6, "relu": 4})
MARKUP = "<img src=x onerror=alert(1)><script>document.title='owned'</script>"


def answer(question, score, outcome="wrong", headline="", mistake="", behaviour=""):
    finding = Finding(outcome, headline, mistake, (Detail("Call:", MARKUP + "9" * 300),))
    groups = (GroupResult("typical", "typical", score > 0), GroupResult("large", MARKUP, outcome == "passed"))
    return QuestionResult(question, score, OUTLINE.questions[question], finding, finding, groups, behaviour)


def graded(softmax, relu, language="en"):
    return Result("graded", language, 10, (softmax, relu))


def student(key, name, canvas_id, late=False):
    return Submission(key, Path(key), (), (Student(name, canvas_id),), late, canvas_id)


SOFTMAX, RELU = answer("softmax", 6, "passed"), answer("relu", 4, "passed")
CLASS = [
    (student("ace", "Ace", "001"), graded(SOFTMAX, RELU)),
    (
        student("王 #1%", "王小明", "2", late=True),
        graded(
            answer("softmax", 1.5, "wrong", "軸錯了", "wrong_axis"), answer("relu", 0, behaviour="x"), "zh-TW"
        ),
    ),
    (
        student("formula", "=1+1;@SUM(A1)", "3"),
        graded(answer("softmax", 0, "wrong", "Each row is one image.", "wrong_axis"), RELU),
    ),
    (
        student("markup", MARKUP, "4"),
        graded(answer("softmax", 3, behaviour="x"), answer("relu", 0, behaviour="x")),
    ),
    (
        student("blank", "Blank", "5"),
        graded(answer("softmax", 0, "unattempted"), answer("relu", 0, "unattempted")),
    ),
    (student("pdf", "Pdf", "6"), Result("rejected", "en", 10, message=f"{MARKUP}.pdf is a PDF.")),
    (student("unlucky", "Unlucky", "7"), Result("grader_fault", "en", 10, traceback="SECRET TRACE")),
]


def summary_of(results):
    summary = Summary(OUTLINE)
    for submission, result in results:
        summary.add(submission, result)
    return summary


def table(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_grades():
    header, *rows = table(spreadsheets.grades_csv(summary_of(CLASS)))
    assert ",".join(header) == "submission,status,total,max,softmax,relu,student_name,student_id,late"
    assert {",".join(row) for row in rows} > {
        "ace,graded,10,10,6,4,Ace,001,no",
        "王 #1%,graded,1.5,10,1.5,0,王小明,2,yes",
        "formula,graded,4,10,0,4,'=1+1;'@SUM(A1),3,no",
        "blank,graded,0,10,0,0,Blank,5,no",
        "pdf,rejected,,10,,,Pdf,6,no",
        "unlucky,grader_fault,,10,,,Unlucky,7,no",
    }


def test_findings_give_no_zero_for_what_was_not_graded():
    rows = table(spreadsheets.findings_csv(summary_of(CLASS)))
    assert rows[0] == ["submission", "question", "score", "max", "outcome", "mistake"]
    assert ["王 #1%", "softmax", "1.5", "6", "wrong", "wrong_axis"] in rows
    assert [(row[0], row[2], row[4]) for row in rows if row[0] in ("pdf", "unlucky")] == [
        ("unlucky", "", "grader_fault")
    ] * 2


def test_canvas_gets_only_marks_that_are_certain():
    summary = summary_of([*CLASS, (student("again", "Again", "4"), graded(SOFTMAX, RELU))])
    header, maxima, *rows = table(spreadsheets.canvas_csv(summary))
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", OUTLINE.title]
    assert maxima == ["Points Possible", "", "", "", "", "10"]
    assert {row[1]: row[5] for row in rows} == {"001": "10", "2": "1.5", "3": "4", "5": "0"}
    assert [one.row.key for one in summary.concerns() if one.label == "same student"] == ["again", "markup"]
    assert spreadsheets.canvas_csv(summary_of([(student("a", "A", ""), graded(SOFTMAX, RELU))])) is None


def test_the_summary():
    summary = summary_of(CLASS)
    assert (summary.mean, summary.median) == (3.7, 3)
    assert summary.histogram() == [1, 1, 0, 1, 1, 0, 0, 0, 0, 1]
    assert summary.tallies()[0] == ("softmax", 6, 2.1, 1, 2, 1, 1)
    [named] = summary.patterns(named=True)
    assert (named.mistake, len(named.keys), named.example.headline) == (
        "wrong_axis",
        2,
        "Each row is one image.",
    )
    assert [(one.question, len(one.keys)) for one in summary.patterns(named=False)] == [
        ("relu", 2),
        ("softmax", 1),
    ]
    assert [one.label for one in summary.concerns()] == ["blank", "rejected", "grader fault"]


def test_the_report_does_not_depend_on_order():
    assert report_html(summary_of(CLASS), [], []) == report_html(summary_of(CLASS[::-1]), [], [])


def test_a_class_with_no_grade_still_gets_its_report():
    assert b"is a PDF" in report_html(summary_of(CLASS[-2:]), [], [])


def test_changes():
    same, rejected = Standing("3", {"a": 1, "b": 2}), Standing("rejected", {})
    before = {"same": same, "swapped": same, "mended": rejected, "left": same}
    after = {"same": same, "swapped": Standing("3", {"a": 2, "b": 1}), "mended": same, "new": same}
    assert table(spreadsheets.changes_csv(changes_between(before, after)))[1:] == [
        ["left", "3", "absent", ""],
        ["mended", "rejected", "3", ""],
        ["new", "absent", "3", ""],
        ["swapped", "3", "3", "a b"],
    ]


def test_a_small_class_is_listed_with_names_as_plain_text(capsys):
    odd = (student("odd", "[/red]\x1b[2J", "8"), graded(SOFTMAX, RELU))
    terminal.print_results(
        summary_of([*CLASS, odd]), [], [Change("ace", "6", "10", ("relu",))], 0, Path("out")
    )
    text = capsys.readouterr().out
    for expected in (
        "1.5 / 10",
        "wrong_axis",
        "[/red]",
        "is a PDF",
        "ace: 6 -> 10 (relu)",
        "out/report.html",
    ):
        assert expected in text
    assert "\x1b" not in text


def test_a_large_class_is_summarised(capsys):
    results = [(student(f"s{i}", "", str(i)), CLASS[i % 3][1]) for i in range(90)]
    terminal.print_results(summary_of(results), [], None, 0, Path("out"))
    text = capsys.readouterr().out
    assert "wrong_axis (60)" in text and "33%" in text and "90 graded" in text
    assert "s17" not in text


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    ignored = [Ignored(Path(f"class/\udcff{MARKUP}"), "a link")]
    (out / "report.html").write_bytes(report_html(summary_of(CLASS), ignored, [Change("ace", "6", "10", ())]))
    for submission, result in CLASS:
        folder = out / "submissions" / submission.key
        folder.mkdir(parents=True)
        (folder / "feedback.html").write_bytes(feedback_html(submission, result, OUTLINE.title))
    return out


@pytest.fixture(scope="module")
def page():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("needs Chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet).new_page()


@pytest.mark.parametrize("width", [340, 1280])
def test_pages_fit_the_screen_and_keep_text_as_text(site, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    pages = sorted(site.rglob("*.html"))
    assert len(pages) == len(CLASS) + 1
    for path in pages:
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.locator("script, img, link, [src]").count() == 0, path
        assert page.inner_text("h1") == OUTLINE.title


def test_the_report_leads_to_feedback_in_the_students_language(site, page):
    page.goto((site / "report.html").as_uri())
    assert "Each row is one image." in page.inner_text("#mistakes")
    assert MARKUP in page.inner_text("#concerns")
    page.locator("#everyone").get_by_role("link", name="王 #1%").click()
    page.wait_for_url("**/feedback.html")
    assert page.get_attribute("html", "lang") == "zh-TW"
    assert page.inner_text(".total") == "1.5 / 10"
    assert "部分正確" in page.inner_text("#softmax") and "軸錯了" in page.inner_text("#softmax")


def test_a_traceback_is_for_staff_only(site):
    holders = [path.name for path in site.rglob("*.html") if b"SECRET TRACE" in path.read_bytes()]
    assert holders == ["report.html"]

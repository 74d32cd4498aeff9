"""The spreadsheets, pages and terminal text of a synthetic class."""

import re
from dataclasses import replace
from datetime import datetime, timezone

import pytest

from fenshu.gradebook.records import Outline
from fenshu.grading.bundle import Listed
from fenshu.grading.late import LateRule
from fenshu.grading.result import GroupResult, QuestionResult, Result
from fenshu.report.feedback_page import Feedback
from fenshu_student.cases.finding import Detail, Finding
from gradebooks import chromium, published, student, table, totals

QUESTIONS = {
    "softmax": Listed("softmax", 6, hints={"overflows": "Subtract the maximum."}),
    "relu": Listed("relu", 4, prompt="How many are $x^2$?", answer="30730"),
}
OUTLINE = Outline({"en": "Scores & <losses>", "zh-TW": "Scores & <losses>"}, QUESTIONS)
MARKUP = "<img src=x onerror=alert(1)><script>document.title='owned'</script>"


def answer(question, score, outcome="wrong", headline="", mistake="", behaviour=""):
    finding = Finding(outcome, headline, mistake, (Detail("Call:", MARKUP + "9" * 300),))
    groups = (
        GroupResult("typical", "typical", score > 0, 1.5),
        GroupResult("large", MARKUP, outcome == "passed"),
    )
    code = f"def {question}(x):\n    return {score}  # {MARKUP}"
    return QuestionResult(
        question, score, QUESTIONS[question].points, finding, finding, groups, behaviour, code=code
    )


def graded(softmax, relu, language="en"):
    return Result("graded", language, 10, (softmax, relu))


SOFTMAX, RELU = answer("softmax", 6, "passed"), answer("relu", 4, "passed")
CLASS = [
    (student("ace", "Ace", "001", late=False), graded(SOFTMAX, RELU)),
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
    (
        student("pdf", "Pdf", "6"),
        Result("rejected", "zh-TW", 10, message=f"{MARKUP}.pdf is a PDF.\n是 PDF。"),
    ),
    (student("unlucky", "Unlucky", "7"), Result("grader_fault", "en", 10, traceback="SECRET TRACE")),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    published(out, OUTLINE, CLASS, [(f"class/{MARKUP}", "a link")])
    return out


def test_grades(site):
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


def test_findings_give_no_zero_for_what_was_not_graded(site):
    rows = table(site / "findings.csv")
    assert rows[0] == ["submission", "question", "score", "max", "outcome", "mistake", "line"]
    assert ["王 #1%", "softmax", "1.5", "6", "wrong", "wrong_axis", ""] in rows
    assert [(row[0], row[2], row[4]) for row in rows if row[0] in ("pdf", "unlucky")] == [
        ("unlucky", "", "grader_fault")
    ] * 2


def test_canvas_gets_only_marks_that_are_certain(tmp_path):
    summary = published(tmp_path, OUTLINE, [*CLASS, (student("again", "Again", "4"), graded(SOFTMAX, RELU))])
    header, maxima, *rows = table(tmp_path / "canvas.csv")
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", OUTLINE.title]
    assert maxima == ["Points Possible", "", "", "", "", "10"]
    assert {row[1]: row[5] for row in rows} == {"001": "10", "2": "1.5", "3": "4", "5": "0"}
    concerns = {label: [grade.key for grade in some] for (label, _), some in summary.concerns.items()}
    assert concerns["same student"] == ["again", "markup"]
    published(tmp_path / "plain", OUTLINE, [(student("a", system=""), graded(SOFTMAX, RELU))])
    assert not (tmp_path / "plain/canvas.csv").exists()


def test_the_summary(tmp_path):
    summary = published(tmp_path, OUTLINE, CLASS)
    assert (summary.mean, summary.median) == (3.7, 3)
    assert summary.histogram() == [1, 1, 0, 1, 1, 0, 0, 0, 0, 1]
    assert summary.tallies[0][1:] == (2.1, 19.5, 1, 2, 1, 1, 0)
    named, unnamed = summary.patterns("softmax")
    assert (named.mistake, len(named.grades), named.example.headline) == (
        "wrong_axis",
        2,
        "Each row is one image.",
    )
    assert [len(one.grades) for one in (unnamed, *summary.patterns("relu"))] == [1, 2]
    assert [label for label, _ in summary.concerns] == ["blank", "rejected", "grader fault"]


def test_a_class_with_no_grade_still_gets_its_report(tmp_path):
    published(tmp_path, OUTLINE, CLASS[-2:])
    assert b"is a PDF" in (tmp_path / "report.html").read_bytes()


def test_a_small_class_is_listed_with_names_as_plain_text(capsys, tmp_path):
    published(tmp_path, OUTLINE, CLASS[1:])
    published(tmp_path, OUTLINE, [*CLASS, (student("odd", "[/red]\x1b[2J", "8"), graded(SOFTMAX, RELU))])
    text = capsys.readouterr().out
    for expected in ("1.5 / 10", "wrong_axis", "[/red]", "is a PDF", "ace: absent -> 10", "/report.html"):
        assert expected in text
    assert "\x1b" not in text


def test_a_large_class_is_summarised(capsys, tmp_path):
    published(
        tmp_path, OUTLINE, [(student(f"s{i}", "", str(i), "moodle"), CLASS[i % 3][1]) for i in range(90)]
    )
    text = capsys.readouterr().out
    assert "wrong_axis (60)" in text and "33%" in text and "90 graded" in text
    assert "s17" not in text


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page()


def test_the_report_leads_with_the_costliest_question_in_one_language(page, tmp_path):
    overflow = answer("softmax", 3, "wrong", "要先減去最大值。", "overflows")
    skipped = answer("relu", 0, "unattempted")
    results = [
        graded(overflow, skipped, "zh-TW"),
        graded(SOFTMAX, skipped),
        graded(SOFTMAX, skipped),
        CLASS[-2][1],
    ]
    published(
        tmp_path,
        OUTLINE,
        [(student(f"key{at}", f"Name {at}", str(at)), one) for at, one in enumerate(results)],
    )
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("section").first.locator("h3").all_inner_texts() == ["relu", "softmax"]
    first, second = page.locator("#teach article").all_inner_texts()
    assert "3 not attempted" in first and "How many are" in first and "30730" in first
    assert "Subtract the maximum." in second and "Name 0" in second
    assert page.locator("#identical a").all_inner_texts() == ["Name 1", "Name 2"]
    text = page.inner_text("body")
    assert not re.search(r"[\u4e00-\u9fff]|key\d", text) and re.search(r"20\d\d-\d\d-\d\d", text)
    assert page.locator("details, [title]").count() == 0


def test_a_page_shows_the_code_and_says_why_there_are_no_marks(site, page):
    def text_of(key):
        page.goto((site / "submissions" / key / "feedback.html").as_uri())
        return page.inner_text("main")

    assert f"return 6  # {MARKUP}" in text_of("ace")
    assert "before it was saved" in text_of("blank")
    refusal = text_of("pdf")
    assert (
        refusal.index("無法批改這次上傳")
        < refusal.index("這並不是零分")
        < refusal.index("could not be graded")
    )


@pytest.mark.parametrize("width", [340, 1280])
def test_pages_fit_the_screen_and_keep_text_as_text(site, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    pages = sorted(site.rglob("*.html"))
    assert len(pages) == len(CLASS) + 1
    for path in pages:
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.locator("script, img, link, [src]").count() == 0, path
        assert page.inner_text("h1") == OUTLINE.title


def test_the_report_leads_to_feedback_in_the_students_language(site, page):
    page.goto((site / "report.html").as_uri())
    assert "Each row is one image." in page.inner_text("#teach")
    assert MARKUP in page.inner_text("#concerns")
    page.locator("#everyone").get_by_role("link", name="王小明").click()
    page.wait_for_url("**/feedback.html")
    assert page.get_attribute("html", "lang") == "zh-TW"
    assert page.inner_text(".total") == "1.5 / 10"
    assert "部分正確" in page.inner_text("#softmax") and "軸錯了" in page.inner_text("#softmax")


def test_a_traceback_is_for_staff_only(site):
    holders = [path.name for path in site.rglob("*.html") if b"SECRET TRACE" in path.read_bytes()]
    assert holders == ["report.html"]


def test_only_pages_that_would_differ_are_made_again(tmp_path, monkeypatch):
    made, html = [], Feedback.html
    monkeypatch.setattr(Feedback, "html", lambda self: made.append(self.grade.key) or html(self))

    def remade(outline=OUTLINE, results=CLASS[:3]):
        made.clear()
        published(tmp_path, outline, results)
        return sorted(made)

    everyone, page = remade(), tmp_path / "submissions/ace/feedback.html"
    first, archive = page.read_bytes(), (tmp_path / "feedback.zip").read_bytes()
    assert remade() == [] and (tmp_path / "feedback.zip").read_bytes() == archive
    for spoil in (page.unlink, lambda: page.write_text("edited")):
        spoil()
        assert remade() == ["ace"] and page.read_bytes() == first
    (tmp_path / "marks.csv").write_text("submission,question,score,comment\nace,relu,,Neat\n")
    assert remade() == ["ace"] and b"Neat" in page.read_bytes()
    assert remade(results=[(student("ace", "Ace", "001"), CLASS[3][1]), *CLASS[1:3]]) == ["ace"]
    remade()
    monkeypatch.setattr("fenshu.batch.publish.own_code_digest", lambda: "another version")
    assert remade() == everyone
    assert remade(Outline({"en": "Renamed"}, QUESTIONS)) == everyone


@pytest.mark.parametrize(
    ("body", "quoted", "marked"),
    [
        ("\ty = x\n\treturn\ty", "return y", ["    return  y"]),
        ("  return " + "9" * 400, "return " + "9" * 293, ["  return " + "9" * 400]),
        ("  if x:\n    return x\n  return x", "return x", []),
        ("\n  return x", "", []),
    ],
)
def test_the_line_at_fault_is_marked_only_if_it_is_certain(tmp_path, body, quoted, marked):
    relu = replace(answer("relu", 0), finding=Finding("wrong", "", line=quoted), code=f"def relu(x):\n{body}")
    published(tmp_path, OUTLINE, [(student("a"), graded(SOFTMAX, relu))])
    page = (tmp_path / "submissions/a/feedback.html").read_text(encoding="utf-8")
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", page) == marked


def test_an_untimed_upload_does_not_undo_lateness_and_a_rejected_one_costs_nothing(tmp_path, capsys):
    outline = Outline(OUTLINE.titles, QUESTIONS, LateRule(datetime(2026, 3, 1, tzinfo=timezone.utc), 10))
    late, again = {"system": "moodle", "time": datetime(2026, 3, 2, 12)}, student("again", system="moodle")
    again.uploads += student("again", **late).uploads
    again.uploads.reverse()
    published(tmp_path, outline, [(again, CLASS[0][1]), (student("pdf", **late), CLASS[-2][1])])
    assert totals(tmp_path) == {"again": "8", "pdf": "rejected"}
    printed = capsys.readouterr()
    assert "as late as the one before: again" in printed.err and printed.out.count("lateness") == 1


def test_a_students_page_gives_each_groups_points(site):
    pages = (path.read_text(encoding="utf-8") for path in site.glob("submissions/*/feedback.html"))
    shown = {each for page in pages for each in re.findall(r'typical <span class="figure">(.*?)<', page)}
    assert shown == {"1.5/1.5", "0/1.5"}

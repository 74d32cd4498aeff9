"""The class report and the feedback pages of a synthetic class, in a real browser."""

import re

import pytest

from gradebooks import chromium, published, student
from sample_class import CLASS, MARKUP, OUTLINE, SOFTMAX, answer, graded, published_class


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return published_class(tmp_path_factory.mktemp("site"))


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
        [(student(f"key{at}", f"Name {at}", str(at)), result) for at, result in enumerate(results)],
    )
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("section").first.locator("h3").all_inner_texts() == ["relu", "softmax"]
    first, second = page.locator("#teach article").all_inner_texts()
    assert "3 not attempted" in first and "How many are" in first and "30730" in first
    assert "Subtract the maximum." in second and "Name 0" in second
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

"""The review page of a synthetic class, in a real browser."""

import base64
import io
import re
from urllib.parse import urlsplit

import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

from fenshu.review.live_gradebook import alias
from gradebooks import (
    OUTLINE,
    chromium,
    published,
    result_with,
    reviewing,
    rows,
    staff_marks,
    student,
    totals,
)
from marking import Marker, comments_on_lines, forwarded

HOSTILE = r"""$\frac{a}{b}$ <script>document.title='owned'</script> <svg onload="document.title='owned'"></svg>
[link](javascript:document.title='owned') ![x](/leak.png) <style>main{display:none}</style>
$\href{javascript:document.title='owned'}{x}$ $\text{<img src=/leak.png onerror=alert(1) }$ $\style{position:fixed}{y}$"""


def picture():
    data = io.BytesIO()
    Image.new("RGB", (900, 60), "teal").save(data, "PNG")
    return f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def out(tmp_path):
    svg = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"
    results = [
        (student("mei_1", "Mei Chen", "1"), result_with(HOSTILE, 1, (picture(), svg, "/leak.png"))),
        (student("lin_2", "Lin Wu", "2"), result_with("Second answer")),
        (student("ana_3", "Ana Lopez", "3"), result_with("Third answer")),
    ]
    published(tmp_path, OUTLINE, results)
    return tmp_path


def test_it_answers_only_on_loopback_and_only_with_the_token(out, browser):
    page = browser.new_page()
    with reviewing(out) as address:
        url = urlsplit(address)
        sockets = (
            connection
            for child in psutil.Process().children()
            if "review" in child.cmdline()
            for connection in child.net_connections()
        )
        assert {connection.laddr for connection in sockets} == {("127.0.0.1", url.port)}
        for path in ("/", "/wrong/", "/wrong/update", "/static/marking.js"):
            reply = page.request.get(f"http://{url.netloc}{path}")
            assert reply.status == 403 and url.path.strip("/") not in reply.text()
        assert page.request.get(address, headers={"Host": "elsewhere.invalid"}).status == 400
        assert page.request.get(address).status == 200


def test_a_question_is_marked_from_the_keyboard_with_names_hidden(out, browser):
    page = browser.new_page()
    with reviewing(out) as address:
        page.goto(address)
        page.get_by_role("link", name="Hide names").click()
        page.get_by_role("link", name="why").click()
        for done in range(3):
            expect(page.locator("#progress")).to_have_text(f"{done} of 3 marked")
            page.wait_for_load_state()
            assert not re.search(r"Mei|Lin Wu|Lopez|mei_1|lin_2|ana_3", page.content() + page.url)
            text = page.inner_text("article")
            page.keyboard.type("fcWell put" if "Second" in text else "0" if "Third" in text else "1")
            page.keyboard.press("Enter")
        expect(page.locator(".tiles")).to_contain_text("3 of 3 marked")
        assert staff_marks(out) == {
            ("mei_1", "why"): ("1.5", ""),
            ("lin_2", "why"): ("2", "Well put"),
            ("ana_3", "why"): ("0", ""),
        }
        assert set(totals(out).values()) == {"pending"}
    assert totals(out) == {"mei_1": "2.5", "lin_2": "5", "ana_3": "3"}
    page.goto((out / "submissions/mei_1/feedback.html").as_uri())
    assert page.locator("#why .staff .failed").inner_text().startswith("✗ names the cure")


def test_no_key_undoes_what_the_marker_has_done(out, browser):
    (out / "marks.csv").write_text("submission,question,score,comment\nana_3,why,1,An earlier one\n")
    page = browser.new_page()
    with reviewing(out) as address:
        page.goto(f"{address}question/why/{alias('lin_2')}")
        page.keyboard.type("1s1.75")
        page.locator("[name=comment]").fill("Mine")
        page.select_option("#comments", "An earlier one")
        expect(page.locator("[name=criterion]").first).to_be_checked()
        expect(page.locator("#behind")).to_be_visible()
        # Both keys arrive before the page can have moved on.
        with page.expect_navigation():
            page.evaluate(
                "['Enter', '0'].forEach(key => document.body.dispatchEvent("
                "new KeyboardEvent('keydown', {key, bubbles: true, cancelable: true})))"
            )
    assert staff_marks(out)["lin_2", "why"] == ("1.75", "Mine\nAn earlier one")


def test_a_students_markup_stays_inert_on_every_page(out, browser):
    page, requests = browser.new_page(viewport={"width": 340, "height": 700}), []
    page.on("request", lambda request: requests.append(request.url))
    with reviewing(out) as address:
        name = alias("mei_1")
        own = (out / "submissions/mei_1/feedback.html").as_uri()
        for url in (f"{address}question/why/{name}", f"{address}student/{name}", own):
            page.goto(url)
            answer = page.locator(".written")
            assert answer.locator("mfrac").count() == 1 and "<script>" in answer.inner_text()
            assert answer.locator("script, svg, style, a, [href], [style], [onerror]").count() == 0
            assert answer.locator("img").evaluate("image => image.naturalWidth") == 900
            assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert not [url for url in requests if "leak" in url]


def test_two_tabs_and_a_hand_edit_lose_nothing(out, browser):
    def save(tab, question, score, comment=""):
        form = tab.locator(f"#q-{question} form")
        form.locator("[name=comment]").fill(comment)
        form.locator("[name=score]").fill(score)
        form.get_by_role("button", name="Save").click()
        # Leaving the field sends the mark, and the click sends a refused one again.
        tab.evaluate("Promise.all(marks.map((mark) => mark.saving))")
        return form

    first, second = browser.new_page(), browser.new_page()
    with reviewing(out) as address:
        for tab in (first, second):
            tab.goto(address)
            tab.get_by_label("Find a student").fill("chen")
            tab.keyboard.press("Enter")
            expect(tab.locator(".list a")).to_have_count(1)
            tab.locator(".list a").click()
            tab.wait_for_url("**/student/*")
        assert "large inputs 0/2" in first.inner_text("#q-row_means .groups")
        (out / "marks.csv").write_text("submission;question;score;comment\nlin_2;why;0,5;by hand\n")
        expect(save(first, "row_means", "4")).to_contain_text("out of range")
        expect(save(first, "row_means", "2,5", "first").locator(".passed")).to_have_text("Saved")
        save(second, "why", "2")
        expect(second.locator("#total")).to_have_text("4.5")
        form = save(second, "row_means", "0", "second")
        expect(form).to_contain_text("changed elsewhere, to 2.5, “first”")
        form.get_by_role("button", name="Replace").click()
        expect(second.locator("#total")).to_have_text("2")
        with (out / "marks.csv").open("a") as file:
            file.write("nobody;why;1;\n")
        expect(save(first, "why", "1")).to_contain_text("line 5: there is no submission `nobody`")
        # An editor that still has the first hand edit open saves over everything since.
        (out / "marks.csv").write_text(
            "submission;question;score;comment\nlin_2;why;0,5;by hand\nana_3;why;1;\n"
        )
        second.goto(address)
        with second.expect_navigation():
            second.get_by_role("button", name="Put them back").click()
        with second.expect_navigation():
            second.get_by_role("button", name="Update the files").click()
        assert totals(out)["mei_1"] == "2" and second.locator(".notice").count() == 0
    assert totals(out) == {"mei_1": "2", "lin_2": "3.5", "ana_3": "4"}
    history = [
        (row["after"], row["comment"]) for row in rows(out / "history.csv") if row["question"] == "row_means"
    ]
    assert ("2.5", "first") in history and history[-1] == ("0", "second")


def test_two_markers_share_a_question_through_a_forwarded_port(out, browser):
    with reviewing(out) as address, forwarded(address) as far:
        first, second = Marker(browser, address, "First marker"), Marker(browser, far, "助教 <b>")
        assert second.page.url == far
        for marker in (first, second):
            marker.start("why")
        held = first.answer
        assert second.answer not in (held, None)
        second.give("1")
        assert second.answer not in (held, None)
        second.give("1")
        expect(second.page.locator("#taken")).to_contain_text("is with First marker")

        first.page.goto("about:blank")
        # The browser reports the closed page in its own time.
        for _ in range(50):
            second.page.reload()
            if second.answer:
                break
        assert second.answer == held

        first.page.go_back()
        expect(first.page.locator("#claim")).to_contain_text("助教 <b> has this answer open")
        second.give("2", "Theirs")
        first.page.keyboard.type("cMine")
        first.page.keyboard.press("Enter")
        expect(first.page.locator(".mark output")).to_contain_text("to 2, “Theirs”, by 助教 <b>")
        first.page.get_by_role("button", name="Replace").click()
        expect(first.page.locator(".marker")).to_have_text("Marked by First marker")
    history = [(row["comment"], row["marker"]) for row in rows(out / "history.csv") if row["comment"]]
    assert history[-2:] == [("Theirs", "助教 <b>"), ("Mine", "First marker")]


def test_the_student_reads_a_comment_below_its_line(out, browser):
    text = "<img src=x onerror=alert(1)> Which axis?\nSee the lesson."
    with reviewing(out) as address:
        marker = Marker(browser, address, "First marker")
        marker.open_student("mei_1")
        marker.comment_on("row_means", "def row_means", "Add a docstring")
        marker.comment_on("row_means", "X.mean", "A draft")
        marker.change_comment("A draft", text)
        marker.change_comment("Add a docstring", "")
        expect(marker.page.locator(".line-comment .text")).to_have_text([text])
    page = marker.page
    page.goto((out / "submissions/mei_1/feedback.html").as_uri())
    assert comments_on_lines(page) == [("return X.mean(axis=0)", f"From the course staff: {text}")]
    assert "First marker" not in page.content() and page.locator("button").count() == 0

"""One synthetic term from end to end, with the real commands and a real browser."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

import importers
from authoring import released
from gradebooks import chromium, reviewing, rows, totals
from mini import zipped
from running import fenshu

REFERENCE = 'import numpy as np\n\n\ndef double(x):\n    """Twice x."""\n    return 2 * x\n\n\nconcept_count = {count}\n'
CHECKS = """from fenshu.course import Array, Criterion, Number, Question, Written

double = Question(points=4, inputs={{"x": Array("N")}})
concept_count = Number(points={points})
why = Written({why})
"""
WHY = 'points=2, rubric={"scaling lowers the loss": 1, "cure": 1}'
REWEIGHTED = 'points=2, rubric={"cure": Criterion(1.5, "Names the cure"), "scaling lowers the loss": 0.5}'
LONGER = 'points=3, rubric={"is brief": 1, "cure": Criterion(1.5, "Names the cure"), "scaling lowers the loss": 0.5}'
# The run stops for good after its first result, so the kill cannot come too late.
HELD = """
import signal
from fenshu import cli
from fenshu.batch import run

keep = run.keep_result
run.keep_result = lambda *given: (keep(*given), print("held", flush=True), signal.pause())
cli.main()
"""


@contextmanager
def held_regrade(dist, out):
    command = [sys.executable, "-c", HELD, "grade", dist / "autograder.zip", "--out", out, "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as regrade:
        try:
            assert regrade.stdout.readline() == b"held\n"
            yield
        finally:
            regrade.kill()


def worked(handout, body, count, why, last=""):
    notebook = json.loads(handout)
    cells = notebook["cells"]
    for at, cell in enumerate(cells):
        text = "".join(cell["source"])
        if text.startswith("def double"):
            cell["source"] = f"def double(x):\n    {body}"
        elif text.startswith("concept_count ="):
            cell["source"] = f"concept_count = {count}\n{last}"
        elif text.startswith('grader.check("why")'):
            cells[at - 1]["source"] = why
    return json.dumps(notebook).encode()


def test_a_term(tmp_path):
    course, out, download = tmp_path / "course", tmp_path / "grades", tmp_path / "submissions.zip"
    dist = released(course, REFERENCE.format(count=7), CHECKS.format(points=1, why=WHY))
    handout = (dist / "student/en/lab.ipynb").read_bytes()
    files = {
        "ana_2001_90001_lab.ipynb": worked(
            handout, "return x + x", 8, r"Since $L(2W) < L(W)$, add a penalty."
        ),
        "lin_2002_90002_lab.ipynb": worked(handout, "return x.twice()", 7, "It lowers the loss."),
        "wu_2003_90003_lab.pdf": b"%PDF-1.7",
    }
    download.write_bytes(zipped(files))
    fenshu("grade", "lab", download, "--out", out, "--jobs", 1, cwd=course)
    download.unlink()
    assert totals(out) == {"ana_2001": "pending", "lin_2002": "pending", "wu_2003": "rejected"}
    assert importers.canvas_gradebook(out / "canvas.csv", "Lab") == {}

    late = tmp_path / "wu_LATE_2003_91000_lab.ipynb"
    late.write_bytes(worked(handout, "return x * 2", 8, "No idea."))
    fenshu("grade", "lab", late, "--out", out, "--jobs", 1, cwd=course)
    late.unlink()

    with chromium() as browser, reviewing(out, stop=signal.SIGKILL) as address:
        page = browser.new_page()
        page.goto(address)
        page.get_by_role("link", name="why").click()
        for done in range(3):
            expect(page.locator("#progress")).to_have_text(f"{done} of 3 marked")
            page.wait_for_load_state()
            text = page.inner_text("article")
            page.keyboard.type("12\n" if "penalty" in text else "1\n" if "lowers" in text else "0\n")

        # The key to concept_count was wrong, and it is worth more. The rubric gets other weights.
        # The regrade is held, and then killed.
        released(course, REFERENCE.format(count=8), CHECKS.format(points=2, why=REWEIGHTED))
        before, ledger = (out / "grades.csv").read_bytes(), (out / ".fenshu/ledger.json").read_bytes()
        page.get_by_role("link", name="lin", exact=True).click()
        expect(page.locator("#q-double .code")).to_contain_text("return x.twice()")
        expect(page.locator("#q-double .groups")).to_contain_text("public cases 0/0.4")
        with held_regrade(dist, out):
            page.locator("#q-double [name=comment]").fill("Arrays have no such method.")
            page.locator("#q-double [name=score]").fill("1.5")
            page.keyboard.press("Enter")
            expect(page.locator("#total")).to_have_text("3.5")
        assert ((out / "grades.csv").read_bytes(), (out / ".fenshu/ledger.json").read_bytes()) == (
            before,
            ledger,
        )

        fenshu("grade", "lab", "--out", out, "--jobs", 1, cwd=course)
        page.reload()
        expect(page.locator("#total")).to_have_text("2")
        expect(page.locator("#history")).to_contain_text("maximum 7 -> 8")

        # The rubric gains a criterion at its top, so every answer comes back with its ticks.
        released(course, REFERENCE.format(count=8), CHECKS.format(points=2, why=LONGER))
        fenshu("grade", "lab", "--out", out, "--jobs", 1, cwd=course)
        assert set(totals(out).values()) == {"pending"}
        page.goto(address)
        page.get_by_role("link", name="why").click()
        for done in range(3):
            expect(page.locator("#progress")).to_have_text(f"{done} of 3 marked")
            page.wait_for_load_state()
            assert "Write your answer" not in (text := page.inner_text("article"))
            page.keyboard.type("1\n" if "lowers" in text else "\n")
        expect(page.locator(".tiles")).to_contain_text("3 of 3 marked")
        with page.expect_navigation():
            page.get_by_role("button", name="Update the files").click()

    assert importers.canvas_gradebook(out / "canvas.csv", "Lab") == {"2001": 8, "2002": 3, "2003": 6}
    attachments = dict.fromkeys([("2001", "90001"), ("2002", "90002"), ("2003", "91000")], "lab.ipynb")
    comments = importers.canvas_comments(out / "feedback.zip", attachments)
    assert [b"no such method" in data for _, data in comments.values()] == [False, True, False]
    assert all(b"Names the cure" in data and b"is brief" not in data for _, data in comments.values())
    history = [
        (row["question"], row["after"], row["cause"])
        for row in rows(out / "history.csv")
        if row["submission"] == "lin_2002"
    ]
    assert {
        ("why", "1", "staff mark"),
        ("why", "0.5", "rubric changed"),
        ("why", "1.5", "staff mark"),
        ("double", "1.5", "staff mark"),
        ("concept_count", "0", "regrade"),
    } < {*history}
    assert "answer changed" not in (out / "report.html").read_text(encoding="utf-8")

"""Synthetic results in a real results folder, for what comes after grading."""

import csv
import io
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from playwright.sync_api import sync_playwright

from fenshu.batch.out_folder import OutFolder
from fenshu.batch.publish import publish
from fenshu.gradebook.records import KeptUpload, Ledger, Outline, StudentRecord
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import now
from fenshu.gradebook.store import VERSION, keep_result
from fenshu.grading.bundle import Listed
from fenshu.grading.result import Criterion, GroupResult, QuestionResult, Result, WrittenAnswer
from fenshu.intake.downloads.submission import Student
from fenshu.review.app import make_app
from fenshu.review.live_gradebook import LiveGradebook, alias
from fenshu_student.cases.finding import Finding
from running import BIN

OUTLINE = Outline(
    {"en": "Lab"}, {"row_means": Listed("row_means", 3), "why": Listed("why", 2, "Why regularise?")}
)


def student(key, name="", id="", system="canvas", **upload):
    uploads = [KeptUpload(1, f"files of {key}", key, now(), **upload)]
    return StudentRecord(key, key, system, (Student(name, id),) if system else (), uploads=uploads)


def published(out, outline, results, ignored=(), worksheet=None):
    """`results` pairs each record with the result of its newest upload."""
    out_paths = ResultPaths(out)
    with OutFolder.claimed(out_paths, "synthetic") as folder:
        for record, result in results:
            record.uploads[-1].scores = keep_result(out_paths, result)
        if worksheet:
            out_paths.worksheet.write_bytes(worksheet)
        records = sorted((record for record, _ in results), key=lambda record: record.key)
        return publish(folder, Ledger(VERSION, outline, records, list(ignored)))


def table(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def rows(path):
    header, *lines = table(path)
    return [dict(zip(header, line)) for line in lines]


def grades(out):
    return {row["submission"]: row for row in rows(out / "grades.csv")}


def totals(out):
    return {key: row["total"] or row["status"] for key, row in grades(out).items()}


@contextmanager
def chromium():
    path = shutil.which("chromium")
    if path is None:
        pytest.skip("needs Chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@contextmanager
def reviewing(out, stop=signal.SIGTERM):
    """Gives the address of a running `fenshu review`."""
    with subprocess.Popen([BIN / "fenshu", "review", out], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stdout if line.startswith("Review: ")).split()[1]
        finally:
            server.send_signal(stop)
            server.communicate()


RUBRIC = Criterion("says that scaling lowers the loss", 1.5), Criterion("cure", 0.5, "names the cure")


def result_with(
    text="Scaling lowers the loss.", score=3.0, pictures=(), language="en", rubric=RUBRIC, points=2
):
    """One function of 3 points, and a written question of 2, as in `OUTLINE`."""
    finding = (
        Finding("passed", "All cases pass.") if score == 3 else Finding("wrong", "You average the columns.")
    )
    groups = (
        GroupResult("public", "public cases", score > 0, 1),
        GroupResult("large", "large inputs", score == 3, 2),
    )
    code = f"def row_means(X):\n    return X.mean(axis={int(score == 3)})"
    pending = Finding("pending", "A person will mark this.")
    answer = WrittenAnswer(text, pictures, rubric, "The model answer is weight decay.")
    why = QuestionResult("why", None, points, pending, pending, written=answer)
    if not text:
        blank = Finding("unattempted", "Not attempted.")
        why = QuestionResult("why", 0, points, blank, blank, written=answer)
    return Result.of(
        [QuestionResult("row_means", score, 3, finding, finding, groups, code=code), why], language
    )


def staff_marks(out):
    return {
        (row["submission"], row["question"]): (row["score"], row["comment"])
        for row in rows(out / "marks.csv")
    }


def save_mark(app, key, question, score, comment="", criteria=None, marker=""):
    client, name, path = app.test_client(), alias(key), f"mark/{quote(question)}"
    client.post("/token/marker", data={"marker": marker})
    page = client.get(f"/token/student/{name}").text
    form = re.search(rf'/{path}"\s+data-version="(\w+)" data-answer="([^"]+)"', page)
    saved = {"score": score, "comment": comment, "criteria": criteria, "version": form[1], "answer": form[2]}
    return client.post(f"/token/student/{name}/{path}", json=saved).status_code


def review_of(out):
    return make_app(LiveGradebook(ResultPaths(out)), "token")


def publish_marked(out, records, unmarked=(), **options):
    """The first gets 4.5 of 5, the second 3.5, and so on."""
    out.mkdir(exist_ok=True)
    marks = (f"{record.key},why,1.5,for {record.key}\n" for record in records if record.key not in unmarked)
    (out / "marks.csv").write_text("submission,question,score,comment\n" + "".join(marks), encoding="utf-8")
    return published(
        out,
        OUTLINE,
        [(record, result_with(score=max(0, 3 - at))) for at, record in enumerate(records)],
        **options,
    )

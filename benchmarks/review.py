"""Times `fenshu review` in Chromium, on a synthetic class with 24 functions and one written question."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from fenshu.batch.out_folder import OutFolder
from fenshu.batch.publish import publish
from fenshu.gradebook.records import KeptUpload, Ledger, Outline, StudentRecord
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import now
from fenshu.gradebook.store import VERSION, keep_result
from fenshu.grading.bundle import Listed
from fenshu.grading.result import Criterion, QuestionResult, Result, WrittenAnswer
from fenshu_student.cases.finding import Finding


def synthetic_result(number: int) -> Result:
    right, pending = Finding("passed", "All cases pass."), Finding("pending", "A person will mark this.")
    functions = [QuestionResult(f"f{at}", 4, 4, right, right, code=f"f{at} = {number}") for at in range(24)]
    answer = WrittenAnswer(rf"Since $L(2W) < \frac{{L(W)}}{{{number}}}$.", (), (Criterion("says why", 4),))
    return Result.of([*functions, QuestionResult("why", None, 4, pending, pending, written=answer)], "en")


def write_gradebook(out: Path, students: int) -> None:
    """Half of the written answers have a mark already."""
    questions = {
        question.id: Listed(question.id, question.points) for question in synthetic_result(0).questions
    }
    with OutFolder.claimed(out_paths := ResultPaths(out), "synthetic") as folder, redirect_stdout(StringIO()):
        scores = (keep_result(out_paths, synthetic_result(number)) for number in range(students))
        records = [
            StudentRecord(f"s{at}", uploads=[KeptUpload(1, str(at), "", now(), scores=marks)])
            for at, marks in enumerate(scores)
        ]
        marks = (f"{record.key},why,2,Half right\n" for record in records[::2])
        out_paths.marks.write_text("submission,question,score,comment\n" + "".join(marks))
        start = time.perf_counter()
        publish(folder, Ledger(VERSION, Outline({"en": "Synthetic"}, questions), records))
    print(f"Writing every file: {time.perf_counter() - start:.1f} s")


@click.command(help=__doc__)
@click.option("--students", default=3000)
def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as out, sync_playwright() as playwright:
        write_gradebook(Path(out), students)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-m", "fenshu", "review", out], stdout=subprocess.PIPE
        ) as server:
            try:
                address = server.stdout.readline().decode().split()[1]
                print(f"Starting the command: {time.perf_counter() - start:.2f} s")
                start = time.perf_counter()
                page.goto(address)
                print(f"Opening the page: {time.perf_counter() - start:.2f} s")
                page.goto(f"{address}question/why")
                seconds = []
                for _ in range(30):
                    start = time.perf_counter()
                    with page.expect_navigation():
                        page.keyboard.type("1\n")
                    seconds.append(time.perf_counter() - start)
                print(
                    f"Saving a mark and showing the next answer: {statistics.median(seconds):.2f} s (median of 30)"
                )
            finally:
                server.kill()


if __name__ == "__main__":
    main()

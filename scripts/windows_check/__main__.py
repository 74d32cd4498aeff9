"""Takes one small assignment from `init` to `review` on Windows' own Python, and compares its marks with Linux's."""

import csv
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import assignment
from wine import HOME, INSIDE, PROJECT, CheckFailed, machine, run

WORK = HOME / "我的 文件"
COURSE, UPLOADS = WORK / "線性 代數", WORK / "上傳 檔案"
DIST = COURSE / "dist" / "demo"
QUESTIONS = ("center_columns", "concept_shift", "reading_sum")
MARKS = {"right": ["3", "1", "2"], "runaway": ["0", "1", "2"], "rows": ["0", "0", "0"]}
_WRONG = "def center_columns(X):\n    return X - X.mean(axis=1, keepdims=True)\n"
_STARTED = time.monotonic()


def step(text: str) -> None:
    print(f"[{time.monotonic() - _STARTED:3.0f} s] {text}", flush=True)


def author() -> None:
    step("init, new, verify and release")
    run("fenshu", "init", COURSE, "--empty")
    run("fenshu", "new", "demo", folder=COURSE)
    assignment.edit(COURSE)
    for command in ("verify", "release"):
        run("fenshu", command, folder=COURSE)
    for path in DIST.glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                data = archive.read(entry)
                is_script = entry.filename in ("setup.sh", "run_autograder")
                is_broken = is_script and (b"\r" in data or not entry.external_attr >> 16 & 0o100)
                if is_broken or "\\" in entry.filename:
                    raise CheckFailed(f"{entry.filename} in {path.name} would not work on Linux.")


def students() -> None:
    step("A student's checks and export, with an endless loop and a blocked cell")
    print(
        run("python", INSIDE / "student.py", DIST / "demo-zh-TW.zip", UPLOADS, PROJECT / "tests" / "support")
    )
    (UPLOADS / "rows.py").write_text(_WRONG, encoding="utf-8", newline="\r\n")


def staff() -> None:
    step("grade")
    grades = COURSE / "成績 一"
    run("fenshu", "grade", "demo", UPLOADS, "--out", grades, "--no-wall", folder=COURSE)
    compare("Windows", grades)
    step("review and grade, with the CSVs held open")
    print(run("python", INSIDE / "staff.py", grades, folder=COURSE))


def on_linux() -> None:
    step("The same uploads on Linux")
    with tempfile.TemporaryDirectory() as folder:
        course = Path(shutil.copytree(COURSE, f"{folder}/course", ignore=shutil.ignore_patterns("dist")))
        for system, bundle in (("Windows", DIST / "autograder.zip"), ("Linux", "demo")):
            words = [sys.executable, "-m", "fenshu", "grade", bundle, UPLOADS, "--out", system]
            done = subprocess.run(words, cwd=course, capture_output=True, encoding="utf-8")
            if done.returncode:
                raise CheckFailed(done.stdout + done.stderr)
            compare(f"Linux, with the bundle released on {system}", course / system)


def compare(where: str, grades: Path) -> None:
    with (grades / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        marks = {row["submission"]: [row[question] for question in QUESTIONS] for row in csv.DictReader(file)}
    if marks != MARKS:
        raise CheckFailed(f"On {where}, the marks are {marks}, not {MARKS}.")
    print(f"  On {where}, the marks are right.", flush=True)


def main() -> None:
    with machine():
        shutil.rmtree(WORK, ignore_errors=True)
        author()
        students()
        staff()
    on_linux()
    step("All passed.")


if __name__ == "__main__":
    try:
        main()
    except CheckFailed as failure:
        sys.exit(f"windows-check: {failure}")

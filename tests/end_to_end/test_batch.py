"""Grading a synthetic class through real job processes, and what happens when they are cut short."""

import errno
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

import fenshu
from fenshu.batch import pool
from fenshu.batch.amend import write_files
from fenshu.batch.run import grade_class
from fenshu.errors import UserError
from fenshu.gradebook.uploads import digest
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import has_landlock
from gradebooks import grades, rows
from mini import RIGHT, WRONG, notebook

ISOLATION = "landlock" if has_landlock() else "none"
GRADE = """
import signal, sys
from pathlib import Path
from fenshu.batch import pool
from fenshu.batch.run import grade_class

# A suite that is started in the background inherits SIGINT as ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
send, withheld = pool.Job.send, sys.argv[6]

def withhold(job, message):
    # No job gets the submission `withheld`, so the batch cannot end before the test has stepped in.
    if not (isinstance(message, pool.Order) and message.upload == withheld):
        send(job, message)

pool.Job.send = withhold
bundle, uploads, out = map(Path, sys.argv[1:4])
sys.exit(grade_class(bundle, [uploads], out, int(sys.argv[4]), sys.argv[5]))
"""


def kept_as(name, source):
    return digest([File(name, source.encode())])


def slow(source):
    """Keeps a worker busy, so that there is likely one to leave behind."""
    return f"{source}\nimport time\ntime.sleep(0.4)\n"


def visible_files(out):
    paths = (path for path in out.rglob("*") if path.is_file() and ".fenshu" not in path.parts)
    return {str(path.relative_to(out)): path.read_bytes() for path in paths}


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def new_child(earlier):
    """Gives the process of a batch's only job."""
    (job,) = set(psutil.Process().children()) - set(earlier)
    return job


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def temporary():
    """Workers under another user can enter this folder, unlike `tmp_path`."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o711)
        yield Path(folder)


def write_uploads(folder):
    folder.mkdir()
    (folder / "mei.py").write_text(RIGHT)
    (folder / "lin.py").write_text(WRONG)
    return folder


@pytest.fixture
def uploads(tmp_path):
    return write_uploads(tmp_path / "uploads")


@pytest.fixture(scope="module")
def first_run(mini_bundle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    assert grade_class(mini_bundle, [write_uploads(folder / "uploads")], folder / "out", 1, ISOLATION) == 0
    return folder / "out"


@pytest.fixture
def graded(first_run, out):
    """Leaves `out` as a first run on the uploads would."""
    shutil.copytree(first_run, out)


@pytest.fixture
def grade(mini_bundle, uploads, out):
    def run(paths=(uploads,), out=out, jobs=1, bundle=mini_bundle):
        return grade_class(bundle, paths, out, jobs, ISOLATION)

    return run


@pytest.fixture
def start(mini_bundle, uploads, out):
    """Starts a batch in a process of its own."""
    started = []

    def run(jobs=1, **environment):
        arguments = map(str, (mini_bundle, uploads, out, jobs, ISOLATION, kept_as("withheld.py", RIGHT)))
        command = [sys.executable, "-c", GRADE, *arguments]
        started.append(psutil.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield run
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()
        process.stdout.close()


def test_a_canvas_download_gives_the_same_files_with_any_number_of_jobs(grade, tmp_path, out, capsys):
    download = tmp_path / "submissions.zip"
    with zipfile.ZipFile(download, "w") as archive:
        archive.writestr("王小明_11_901_mini.ipynb", notebook(RIGHT))
        archive.writestr("chenmei_LATE_12_902_mini.ipynb", notebook(WRONG))
        archive.writestr("chenmei_13_903_mini.ipynb", notebook("from mine import *"))
        archive.writestr("chenmei_13_904_mine-1.py", RIGHT)
        archive.writestr("wu_14_905_mini.pdf", b"%PDF-1.7")
        archive.writestr(".DS_Store", b"")
    assert grade([download], jobs=3) == 0
    table = grades(out)
    full = table["王小明_11"]["max"]
    assert [table[key]["total"] for key in ("王小明_11", "chenmei_13", "wu_14")] == [full, full, ""]
    assert table["wu_14"]["status"] == "rejected"
    partial = table["chenmei_12"]["total"]
    assert 0 < float(partial) < float(full) and table["chenmei_12"]["late"] == "yes"
    canvas = {row["ID"]: list(row.values())[-1] for row in rows(out / "canvas.csv")}
    assert canvas == {"": full, "11": full, "12": partial, "13": full}
    assert json.loads((out / "submissions/chenmei_12/results.json").read_bytes())["score"] == float(partial)
    assert "chenmei" not in (out / "submissions/王小明_11/feedback.html").read_text(encoding="utf-8")
    assert [row["entry"] for row in rows(out / "ignored.csv")] == [str(download / ".DS_Store")]
    assert "PDF" in capsys.readouterr().out

    assert grade([download], out=tmp_path / "again", jobs=1) == 0
    assert visible_files(tmp_path / "again") == visible_files(out)


def test_a_regrade_redoes_and_reports_only_what_changed(grade, uploads, out, capsys):
    (uploads / "left.py").write_text(f"{RIGHT}\n# left")
    grade()
    assert not (out / "changes.csv").exists() and "cache" not in capsys.readouterr().out
    before = grades(out)["lin"]
    (uploads / "lin.py").write_text(RIGHT)
    (uploads / "left.py").unlink()
    grade()
    printed = capsys.readouterr().out
    assert "3 from the cache" in printed and f"lin: {before['total']} -> {before['max']}" in printed
    changes = {row["submission"]: row for row in rows(out / "changes.csv")}
    assert [(key, row["after"], row["cause"]) for key, row in changes.items()] == [
        ("lin", before["max"], "upload 2")
    ]
    assert changes["lin"]["questions"].split() == [
        question for question in list(before)[4:] if before[question] != grades(out)["lin"][question]
    ]
    assert grades(out)["left"]["total"] == before["max"] and (out / "submissions/left/feedback.html").exists()


def test_a_new_bundle_or_a_damaged_cache_means_grading_anew(
    graded, grade, mini_bundle, tmp_path, out, capsys
):
    first = grades(out)
    for path in (out / ".fenshu/cache").rglob("*.json"):
        path.write_bytes(path.read_bytes()[:40])
    grade()
    bundle = Path(shutil.copy(mini_bundle, tmp_path / "new.zip"))
    with zipfile.ZipFile(bundle, "a") as archive:
        archive.writestr("note.txt", "released again")
    grade(bundle=bundle)
    printed = capsys.readouterr().out
    assert "from the cache" not in printed and printed.count("No mark changed") == 2
    assert grades(out) == first


def test_a_new_grader_means_grading_anew(graded, start, tmp_path):
    copy = Path(shutil.copytree(fenshu.__path__[0], tmp_path / "source/fenshu"))

    def printed():
        return start(PYTHONPATH=str(copy.parent)).communicate()[0]

    assert "2 from the cache" in printed()
    with (copy / "grading/upload.py").open("a") as source:
        source.write("# upgraded\n")
    assert "2 graded." in printed()


def test_only_an_upload_without_a_sound_result_goes_to_a_job(graded, grade, uploads, out, monkeypatch):
    sent, send = [], pool.Job.send
    monkeypatch.setattr(pool.Job, "send", lambda job, message: (sent.append(message), send(job, message)))
    damaged = next(path for path in out.glob(".fenshu/results/*") if b"averages_columns" in path.read_bytes())
    damaged.write_bytes(b"{")
    (uploads / "wu.py").write_text(RIGHT)
    assert grade() == 0
    tasks = {message.upload for message in sent if isinstance(message, pool.Order)}
    assert tasks == {kept_as("lin.py", WRONG), kept_as("wu.py", RIGHT)}


def test_files_that_are_not_ours_are_kept(grade, out):
    out.mkdir()
    (out / "grades.csv").write_text("last year's")
    with pytest.raises(UserError, match="grades.csv"):
        grade()
    assert os.listdir(out) == ["grades.csv"]
    (out / "grades.csv").rename(out / "old.csv")
    grade()
    (out / "grades.csv").write_text("adjusted by hand")
    (out / "submissions/lin/feedback.html").write_text("a comment")
    write_files(out)
    assert (out / "submissions/lin/feedback-edited-1.html").read_text() == "a comment"
    assert (out / "old.csv").read_text() == "last year's"
    assert (out / "grades-edited-1.csv").read_text() == "adjusted by hand"
    assert list(grades(out)) == ["lin", "mei"]


def test_another_assignments_grades_are_not_replaced(graded, grade, out):
    state = out / ".fenshu/state.json"
    state.write_text(json.dumps(json.loads(state.read_text()) | {"assignment": "week1"}))
    with pytest.raises(UserError, match="grades of week1"):
        grade()


def test_results_and_bundle_among_the_uploads_are_ignored(grade, mini_bundle, uploads):
    bundle, out = Path(shutil.copy(mini_bundle, uploads)), uploads / "graded/first"
    for _ in range(2):
        grade(out=out, bundle=bundle)
    assert list(grades(out)) == ["lin", "mei"]
    assert {Path(row["entry"]).name for row in rows(out / "ignored.csv")} == {bundle.name, "graded"}


def test_results_are_never_written_into_uploads(grade, uploads, tmp_path):
    submissions = uploads.rename(tmp_path / "submissions")
    (submissions / "wu").mkdir()
    (submissions / "wu/work.py").write_text(RIGHT)
    for out in (tmp_path, submissions, submissions / "wu/out"):
        with pytest.raises(UserError, match="another --out"):
            grade([submissions], out=out)


def test_no_submission_is_an_error(grade, tmp_path, out):
    (tmp_path / "empty").mkdir()
    with pytest.raises(UserError, match="no submission"):
        grade([tmp_path / "empty"])
    assert not out.exists()


def test_nothing_is_written_if_the_sandbox_refuses(grade, mini_bundle, tmp_path, out):
    with zipfile.ZipFile(mini_bundle) as old, zipfile.ZipFile(tmp_path / "needy.zip", "w") as new:
        manifest = json.loads(old.read("bundle.json")) | {"format": 1, "packages": ["not_installed"]}
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "bundle.json" else old.read(name))
    with pytest.raises(UserError, match="not_installed"):
        grade(bundle=tmp_path / "needy.zip")
    assert not out.exists()


def test_a_job_imports_nothing_from_the_current_folder(grade, uploads, out, monkeypatch):
    (uploads / "pickle.py").write_text("raise SystemExit('imported outside the sandbox')")
    monkeypatch.chdir(uploads)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    assert grade() == 0
    assert grades(out)["pickle"]["status"] == "rejected"


@pytest.mark.parametrize("victim", ["job", "fork server"])
def test_a_process_that_dies_costs_one_submission_once(grade, out, victim, monkeypatch):
    send, earlier = pool.Job.send, psutil.Process().children()

    def kill_before_mei(job, message):
        if message == pool.Order(kept_as("mei.py", RIGHT)):
            process = new_child(earlier)
            doomed = process if victim == "job" else process.children()[0]
            doomed.kill()
            wait_for(lambda: not is_alive(doomed))
        send(job, message)

    with monkeypatch.context() as patch:
        patch.setattr(pool.Job, "send", kill_before_mei)
        assert grade() == 1
    [faulty] = [row for row in grades(out).values() if row["status"] != "graded"]
    assert (faulty["status"], faulty["total"]) == ("grader_fault", "")
    assert (out / "submissions" / faulty["submission"] / "feedback.html").exists()
    assert grade() == 0
    assert [(row["before"], row["after"]) for row in rows(out / "changes.csv")] == [
        ("grader_fault", faulty["max"])
    ]


def test_a_job_that_hangs_is_ended(grade, uploads, out, monkeypatch):
    send, earlier = pool.Job.send, psutil.Process().children()

    def freeze_on_lin(job, message):
        is_lin = message == pool.Order(kept_as("lin.py", WRONG))
        monkeypatch.setattr(pool, "MAX_SECONDS", 0.2 if is_lin else 600)
        if is_lin:
            new_child(earlier).suspend()
        send(job, message)

    monkeypatch.setattr(pool.Job, "send", freeze_on_lin)
    assert grade() == 1
    assert [row["status"] for row in grades(out).values()] == ["grader_fault", "graded"]
    assert "hung" in (out / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stopped_regrade_leaves_nothing_behind_and_carries_on(
    graded, start, grade, uploads, out, stop, capsys, temporary
):
    old_grades = (out / "grades.csv").read_bytes()
    (uploads / "lin.py").write_text(RIGHT)
    for number in range(3):
        (uploads / f"slow{number}.py").write_text(slow(RIGHT))
    (uploads / "withheld.py").write_text(RIGHT)
    batch = start(jobs=2, TMPDIR=str(temporary))
    wait_for(lambda: any(out.glob(f".fenshu/cache/*/{kept_as('slow0.py', slow(RIGHT))}.json")))
    family = batch.children(recursive=True)
    assert len(family) > 2 and os.listdir(temporary)
    batch.send_signal(stop)
    assert batch.wait() == (-stop if stop == signal.SIGKILL else 130)
    wait_for(lambda: not any(map(is_alive, family)))
    assert not os.listdir(temporary)
    assert (out / "grades.csv").read_bytes() == old_grades

    capsys.readouterr()
    assert grade(jobs=2) == 0
    assert "from the cache" in capsys.readouterr().out
    assert {row["total"] for row in grades(out).values()} == {grades(out)["mei"]["max"]}
    assert [row["submission"] for row in rows(out / "changes.csv")] == [
        "lin",
        *(f"slow{n}" for n in range(3)),
        "withheld",
    ]


def test_two_runs_cannot_share_a_folder(start, grade, uploads, out):
    (uploads / "withheld.py").write_text(RIGHT)
    batch = start()
    wait_for((out / ".fenshu/ledger.json").exists)
    with pytest.raises(UserError, match="Another fenshu grade"):
        grade()
    batch.kill()
    batch.wait()
    assert grade() == 0


def test_a_full_disk_is_called_that(grade, out, monkeypatch):
    real_open = os.open

    def open_on_full_disk(path, flags, *rest, **options):
        if flags & os.O_CREAT and Path(path).is_relative_to(out):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))
        return real_open(path, flags, *rest, **options)

    monkeypatch.setattr(os, "open", open_on_full_disk)
    with pytest.raises(UserError, match="No space left on device"):
        grade()


def test_a_folder_that_was_locked_with_sqlite_still_opens(graded, out):
    (out / ".fenshu/lock").unlink(missing_ok=True)
    with closing(sqlite3.connect(out / ".fenshu/lock")) as lock:
        lock.execute("BEGIN EXCLUSIVE")
    (out / "grades.csv").unlink()
    write_files(out)
    assert list(grades(out)) == ["lin", "mei"]

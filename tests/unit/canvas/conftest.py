from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from canvas_server import TOKEN, serving_canvas
from fenshu.batch.out_folder import OutFolder
from fenshu.cli import main
from fenshu.gradebook.admission import admit
from fenshu.gradebook.records import Ledger
from fenshu.gradebook.result_paths import ResultPaths
from fenshu.gradebook.staff import now
from fenshu.gradebook.store import VERSION, keep_result, load_ledger, save_ledger
from fenshu.gradebook.uploads import keep_upload, kept_files
from fenshu.grading.result import Result
from fenshu.intake.downloads.find import find_submissions
from fenshu.intake.downloads.reading import files_of
from fenshu.lms.canvas_link import link_to_canvas
from gradebooks import OUTLINE, result_with


@pytest.fixture
def canvas(tmp_path, monkeypatch):
    """Gives a course of three. Every test also shows that the token went only to Canvas, and into no file."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("fenshu.canvas.transport.sleep", lambda seconds: None)
    with serving_canvas() as canvas:
        for user, name in {101: "Chen, Mei", 102: "López, Ana", 103: "Wu, Li"}.items():
            canvas.enrol(user, name)
        yield canvas
    assert not [url for _, url, token in canvas.requests if token and not url.startswith(f"{canvas.origin}/")]
    assert not [
        path for path in tmp_path.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()
    ]


@pytest.fixture
def command(caplog):
    """Runs `fenshu canvas`, and gives all that it printed."""

    def run(*arguments, code=0, input=None, token=TOKEN):
        with caplog.at_level("DEBUG"):
            done = CliRunner().invoke(
                main, ["canvas", *arguments], input, {"CANVAS_TOKEN": token}, catch_exceptions=False
            )
        assert done.exit_code == code, done.output
        assert (
            TOKEN[-6:] not in done.output and f"*{TOKEN[-4:]}" not in caplog.text and TOKEN not in caplog.text
        )
        return done.output

    return run


def result_of(files):
    if not files:
        return Result("rejected", "en", OUTLINE.points, message="The upload is empty.")
    score, _, text = files[0].data.decode().partition(" ")
    return result_with(text, float(score))


@pytest.fixture
def grade():
    """Adds a download to `grades` without running it. An upload's first file holds its score out of 3.

    The other 2 points are for a written answer, which is blank unless the score is followed by one.
    """

    def add(path="pulled", late=None):
        out_paths, paths = ResultPaths(Path("grades")), [Path(path)]
        with OutFolder.claimed(out_paths, "lab"):
            link_to_canvas(out_paths, paths)
            ledger = load_ledger(out_paths) or Ledger(VERSION, OUTLINE)
            ledger.outline = msgspec.structs.replace(OUTLINE, late=late)
            given = {
                found: keep_upload(out_paths, list(files_of(found))) for found in find_submissions(paths)[0]
            }
            admit(ledger.records, given, now())
            for record in ledger.records:
                for upload in record.uploads:
                    upload.scores = keep_result(
                        out_paths, result_of(list(kept_files(out_paths, upload.files)))
                    )
            save_ledger(out_paths, ledger)
        return {record.key: record for record in ledger.records}

    return add

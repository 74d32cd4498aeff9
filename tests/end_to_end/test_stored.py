"""What users have stored keeps opening. Each archive is synthetic, and its bundle lacks only `grader/`."""

import csv
import zipfile

import pytest

from fenshu.grading.bundle import FORMAT
from running import ROOT, fenshu

STORED = ROOT / "tests" / "support" / "stored"


def grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["submission"]: row["total"] for row in csv.DictReader(file)}


@pytest.mark.parametrize("archive", sorted(STORED.glob("format-*.zip")), ids=lambda path: path.stem)
def test_a_stored_course_bundle_upload_and_results_folder_still_work(archive, tmp_path):
    zipfile.ZipFile(archive).extractall(tmp_path)
    before = grades(tmp_path / "grades")
    assert before == {"right": "10", "wrong": "7.5"}
    for bundle in (tmp_path / "autograder.zip", "mini"):
        fenshu("grade", bundle, tmp_path / "uploads", "--out", tmp_path / "grades", cwd=tmp_path / "course")
        assert grades(tmp_path / "grades") == before
        assert "averages_columns" in (tmp_path / "grades" / "findings.csv").read_text(encoding="utf-8-sig")


def test_the_current_format_is_stored():
    assert (STORED / f"format-{FORMAT}.zip").is_file(), "Run scripts/stored_archive.py."


def test_under_a_bundle_of_format_2_a_wrong_first_answer_costs_only_itself(tmp_path):
    """Later answers call `centre`, whose reference has a private helper, and a value is made from `long_waits`."""
    zipfile.ZipFile(STORED / "chained-format-2.zip").extractall(tmp_path)
    fenshu("grade", "autograder.zip", "uploads", "--out", "again", cwd=tmp_path)
    assert grades(tmp_path / "again") == grades(tmp_path / "grades")
    with (tmp_path / "again" / "findings.csv").open(encoding="utf-8-sig") as file:
        lost = [
            (row["submission"], row["question"]) for row in csv.DictReader(file) if row["score"] != row["max"]
        ]
    assert lost == [("wrong_function", "centre"), ("wrong_value", "long_waits")]

"""What users have stored keeps opening. Each archive is synthetic, and its bundle lacks only `grader/`."""

import csv
import zipfile

import pytest

from running import ROOT, fenshu

STORED = sorted((ROOT / "tests" / "support" / "stored").glob("format-*.zip"))


def grades(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["submission"]: row["total"] for row in csv.DictReader(file)}


@pytest.mark.parametrize("archive", STORED, ids=lambda path: path.stem)
def test_a_stored_course_bundle_upload_and_results_folder_still_work(archive, tmp_path):
    zipfile.ZipFile(archive).extractall(tmp_path)
    before = grades(tmp_path / "grades")
    assert before == {"right": "10", "wrong": "7.5"}
    for bundle in (tmp_path / "autograder.zip", "mini"):
        fenshu("grade", bundle, tmp_path / "uploads", "--out", tmp_path / "grades", cwd=tmp_path / "course")
        assert grades(tmp_path / "grades") == before
        assert "averages_columns" in (tmp_path / "grades" / "findings.csv").read_text(encoding="utf-8-sig")

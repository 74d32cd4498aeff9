"""Telling a zip of several people's work from one student's. Every name here is synthetic."""

import pytest

from fenshu.intake.downloads.several_people import one_file_of_each_person, possible_uploads
from fenshu.intake.files import File
from fenshu.intake.upload import Asked
from mini import ANSWERS, POINTS, RIGHT, WRONG, notebook, zipped

WORK, PDF = notebook(RIGHT), b"%PDF-1.7"
EXPORT = zipped({"mini.ipynb": WORK})


def lone_zip(files):
    return [File("upload.zip", zipped(files))]


@pytest.mark.parametrize(
    "files",
    [
        {"mini-submission.zip": EXPORT, "mini.py": WRONG, "report.pdf": PDF},
        {"mei.zip": EXPORT, "scratch.py": WRONG, "report.pdf": PDF},
        {"mei.ipynb": WORK, "colab.py": RIGHT, "script.py": RIGHT},
    ],
)
def test_one_students_files_are_not_taken_for_several_people(files):
    assert len(one_file_of_each_person(lone_zip(files), Asked("mini", tuple(POINTS)))) < 2


@pytest.mark.parametrize("names", [("1.zip", "2.py", "3.pdf"), ("alice.zip", "bob.py", "carol.PDF")])
def test_a_zip_a_script_and_a_pdf_may_each_be_an_upload(names):
    files = dict(zip(names, (EXPORT, ANSWERS["row_means"], PDF)))
    assert possible_uploads(lone_zip(files)) == [f"{names[0]}/mini.ipynb", *names[1:]]


def test_data_is_no_upload():
    assert possible_uploads(lone_zip({"mini.ipynb": WORK, "x.csv": "1"})) == ["mini.ipynb"]

"""Moodle's download. Every name here is synthetic."""

from class_downloads import contents, found
from fenshu.intake.downloads.submission import Student


def test_moodle(download):
    files = {
        "Mei Chen_11_assignsubmission_file/pixels.ipynb": "a",
        "Mei Chen_11_assignsubmission_file/lib/helper.py": "b",
        "Mei Chen_12_assignsubmission_file_/pixels.ipynb": "c",
        "Mei Chen_12_assignsubmission_onlinetext/onlinetext.html": "",
        "王小明_013_assignsubmission_file_my_1_work.ipynb": "d",
        "王小明_013_assignsubmission_file_helper.py": "e",
        "Group 3_7_assignsubmission_file/pixels.ipynb": "f",
        "Default group_assignsubmission_file/pixels.ipynb": "g",
        "Typist_14_assignsubmission_onlinetext/onlinetext.html": "h",
    }
    submissions, ignored = found(download(files))
    assert contents(submissions) == {
        "Mei Chen_11": {"pixels.ipynb": "a", "lib/helper.py": "b"},
        "Mei Chen_12": {"pixels.ipynb": "c"},
        "王小明_013": {"my_1_work.ipynb": "d", "helper.py": "e"},
        "Group 3_7": {"pixels.ipynb": "f"},
        "Default group": {"pixels.ipynb": "g"},
        "Typist_14": {"onlinetext.html": "h"},
    }
    assert submissions["王小明_013"].students == (Student("王小明", "013"),)
    assert list(ignored) == ["Mei Chen_12_assignsubmission_onlinetext"]

"""The listing of JupyterLite's drive."""

import json

import pytest

from fenshu.release.site.drive import drive_files, needs_exact_copy


def test_every_folder_is_listed_down_to_each_file():
    site = drive_files({"en/lab.ipynb": b"{}", "en/data/deep/名字.txt": b"1"})

    def listed(folder):
        return {
            model["path"]: model["type"]
            for model in json.loads(site[f"api/contents/{folder}all.json"])["content"]
        }

    assert listed("") == {"en": "directory"}
    assert listed("en/") == {"en/lab.ipynb": "notebook", "en/data": "directory"}
    assert listed("en/data/deep/") == {"en/data/deep/名字.txt": "file"}
    assert site["files/en/data/deep/名字.txt"] == b"1"


@pytest.mark.parametrize(
    ("name", "data", "is_altered"),
    [
        ("a.csv", "分數\r\n".encode(), False),
        ("a.csv", "分數".encode("big5"), True),
        ("a.csv", "1".encode("utf-8-sig"), True),
        ("a.json", b"1.0", True),
        ("a.jsonl", b"1\n2", True),
        ("json/a.txt", b"1", False),
        ("a.py", "1".encode("utf-8-sig"), False),
    ],
)
def test_data_that_the_drive_would_alter_gets_an_exact_copy(name, data, is_altered):
    assert needs_exact_copy(name, data) == is_altered

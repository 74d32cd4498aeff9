"""Which archives of an upload are opened, and under which names."""

import gzip
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fenshu.intake.documents import read_document
from fenshu.intake.files import File
from mini import zipped
from upload_files import WORK, opened, tarred


@given(st.lists(st.sampled_from(["/", "\\", "..", ".", "C:", "\0", "a", "a.py"])).map("".join))
def test_no_name_leads_outside(name):
    for upload in ({name: b"x"}, {name: zipped({f".{name}": "x"})}, {"up": tarred({name: b"x"})}):
        for found in opened(upload):
            assert "\0" not in found and "\\" not in found
            assert all(part not in ("", ".", "..") and not part.startswith("C:") for part in found.split("/"))
            assert not PureWindowsPath(found).anchor


DATA = {
    "x.npz": zipped({"x.npy": "1"}),
    "x.csv.gz": gzip.compress(b"1,2\n" * 500),
    "script.pt": zipped({"model/code/__torch__.py": "class Net: pass"}),
    "table.xlsx": zipped({"xl/workbook.xml": ""}),
    "model.unknown": zipped({"weights": "1"}),
    "photos.zip": zipped({f"{n}.png": "" for n in range(5001)}),
    "split.zip": zipped({"train.zip": zipped({"x.csv": "1"})}),
    "x.tar.gz": tarred({"x.csv": b"1"}),
}


@pytest.mark.parametrize("name", DATA)
def test_data_beside_the_work_stays_whole(name):
    files = {"a.ipynb": WORK, name: DATA[name]}
    assert opened(files) == files
    assert opened({"up.zip": zipped(files)}) == {f"up.zip/{key}": data for key, data in files.items()}
    assert opened({"up.zip": zipped({"a.py": "x"}), name: DATA[name]})[name] == DATA[name]
    assert read_document(File(name, DATA[name]), alone=False) is None


def test_work_in_an_archive_is_found_beside_other_work():
    upload = {"blank.ipynb": WORK, "a.zip": zipped({"b.tgz": tarred({"mine.py": b"x"})})}
    assert opened(upload) == {"blank.ipynb": WORK, "a.zip/b.tgz/mine.py": b"x"}
